"""Every private API of Hydra and OmegaConf that jdebench uses.

They hold for hydra-core>=1.3.2,<1.4, the bound in pyproject.toml, and for the omegaconf<2.4 that it requires.
Hydra's public API will not do, since it works on one global state, which may be the calling program's.
"""

import itertools
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from hydra import version
from hydra._internal.callbacks import Callbacks
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, IntervalSweep, RangeSweep, Transformer
from hydra.core.plugins import Plugins
from hydra.core.singleton import Singleton
from hydra.core.utils import JobReturn, JobRuntime, JobStatus, setup_globals
from hydra.plugins.launcher import Launcher
from hydra.types import HydraContext, RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.basecontainer import BaseContainer

from jdebench.core.errors import JdebenchError

#: The singletons that describe one program. The others list the installed plugins, and are shared.
_PROGRAM_STATE: tuple[type, ...] = (GlobalHydra, HydraConfig, JobRuntime, version.VersionBase)


@contextmanager
def own_hydra_state() -> Iterator[None]:
    """Set the calling program's Hydra state and resolvers aside, and put them back afterwards."""
    singletons, resolvers = Singleton._instances, BaseContainer._resolvers
    set_aside = {kind: singletons.pop(kind) for kind in _PROGRAM_STATE if kind in singletons}
    BaseContainer._resolvers = dict(resolvers)
    try:
        version.setbase("1.3")
        setup_globals()
        JobRuntime().set("name", "jdebench")
        yield
    finally:
        for kind in _PROGRAM_STATE:
            singletons.pop(kind, None)
        singletons.update(set_aside)
        # A launcher that runs a job in this process replaces both dicts.
        Singleton._instances, BaseContainer._resolvers = singletons, resolvers


def _make_decimal(span: RangeSweep, text: str) -> None:
    """Hydra adds up binary fractions, so that range(0.1,0.4,0.1) would hold 0.30000000000000004 and 0.4."""
    numbers: list[Any] = [span.start, span.stop, span.step]
    if not span.step or not all(isinstance(number, int) or math.isfinite(number) for number in numbers):
        raise JdebenchError(f"{text}: range(START,STOP,STEP) needs finite numbers, and a step other than 0.")
    if not all(isinstance(number, int) for number in numbers):
        numbers = [Decimal(f"{number:.15g}") for number in numbers]
    # A shuffle would list even an endless range, and no result depends on the order.
    span.start, span.stop, span.step, span.shuffle = *numbers, False


def _near_the_ends(span: IntervalSweep, text: str) -> list[Any]:
    low, high = span.start, span.end
    assert low is not None and high is not None
    if not -math.inf < low < high < math.inf or ("log" in span.tags and low <= 0):
        raise JdebenchError(f"{text}: interval(LOW,HIGH) needs LOW below HIGH, and above 0 on a log scale.")
    if isinstance(low, int) and isinstance(high, int):
        return [low, high]
    return [low + (high - low) * 1e-6, high - (high - low) * 1e-6]


@own_hydra_state()
def override_values(
    text: str, limit: int, names: Callable[[], list[str]] | None = None, *, interval: bool = False
) -> list[Any]:
    """The value of an override, or up to `limit` values of a sweep.

    glob() chooses among `names`. If `interval` allows one, it gives a value near each of its ends.
    """
    override = OverridesParser.create().parse_override(text)
    if not override.is_sweep_override():
        return [override.value()]
    if isinstance(pattern := override.value(), Glob):
        if not names:
            raise JdebenchError(f"{text}: glob() applies to simulator, methods and add_methods.")
        if not (found := pattern.filter(names())):
            raise JdebenchError(f"{text} matches none of {', '.join(names())}.")
        return found
    if isinstance(between := override.value(), IntervalSweep):
        if not interval:
            raise JdebenchError(
                f"Cannot read {text!r}: interval() is for tuning a method's parameter, params.NAME.KEY, "
                "with a sweeper such as hydra/sweeper=optuna. For a grid, write range(START,STOP,STEP)."
            )
        return _near_the_ends(between, text)
    if isinstance(span := override.value(), RangeSweep):
        _make_decimal(span, text)
    swept = itertools.islice(override.sweep_iterator(Transformer.identity), limit)
    return [override._convert_value(element) for element in swept]


def _loader(folders: Sequence[Path] = ()) -> ConfigLoaderImpl:
    search_path = create_config_search_path(None)
    for folder in reversed(folders):
        search_path.prepend("main", f"file://{folder}")
    return ConfigLoaderImpl(search_path)


@own_hydra_state()
def compose(name: str | None, folders: Sequence[Path], overrides: list[str]) -> Any:
    """The unresolved content of the file `name` with its defaults list, and with the `hydra` node."""
    return OmegaConf.to_container(_loader(folders).load_configuration(name, overrides, RunMode.RUN))


@own_hydra_state()
def resolve(config: dict[str, Any], value: Any) -> Any:
    """The value with each `${...}` replaced. `config["hydra"]` is from `hydra_node.context`."""
    whole = OmegaConf.create({**config, "_chosen_": value}, flags={"allow_objects": True})
    started = datetime.fromtimestamp(config["hydra"]["_started_"])

    def of_hydra(key: str) -> Any:
        if (found := OmegaConf.select(whole.hydra, key, default=whole)) is whole:
            raise JdebenchError(
                f"Hydra's {key} is not known here. There are runtime.cwd, runtime.choices.GROUP, job.name, "
                "job.override_dirname and, if you name the folder, runtime.output_dir"
            )
        return found

    OmegaConf.register_new_resolver("now", lambda pattern: started.strftime(pattern), replace=True)
    OmegaConf.register_new_resolver("hydra", of_hydra, replace=True)
    return OmegaConf.to_container(whole["_chosen_"], resolve=True, throw_on_missing=True)


def _run_job(job: Callable[[int], None], config: DictConfig) -> None:
    job(config.job)


@own_hydra_state()
def launch_jobs(job: Callable[[int], None], count: int, folder: Path, settings: dict[str, Any]) -> None:
    """Call `job(0)` to `job(count - 1)` through a launcher, which keeps its files in `folder`."""
    overrides = ["hydra/job_logging=none", "hydra/hydra_logging=none", "hydra.output_subdir=null"]
    # Each job composes these again, and would create Hydra's default folder, multirun/.
    overrides += ["hydra.job.chdir=false", "hydra.sweep.dir=.", "hydra.sweep.subdir=."]
    loader = _loader()
    config = loader.load_configuration(None, overrides, RunMode.MULTIRUN)
    OmegaConf.set_struct(config, False)
    config.hydra.launcher, config.hydra.sweep.dir = settings, str(folder)
    context = HydraContext(loader, Callbacks(config))
    launcher = Plugins.instance().instantiate_launcher(context, partial(_run_job, job), config)
    for finished in launcher.launch([[f"+job={number}"] for number in range(count)], 0):
        if isinstance(error := finished._return_value, BaseException):
            raise error


#: Takes a batch of trials, each a list of overrides. Returns each one's objective, or its error.
RunTrials = Callable[[list[list[str]]], Sequence[float | Exception]]
#: Hydra takes only launchers whose name starts like this.
_TRIAL_LAUNCHER = "hydra_plugins.jdebench.TrialLauncher"


class _TrialLauncher(Launcher):
    """Hands a sweeper's whole batch to one function, in place of a job for each trial."""

    def setup(self, *, hydra_context: HydraContext, task_function: Any, config: DictConfig) -> None:
        self._run_trials: RunTrials = task_function

    def launch(self, job_overrides: Sequence[Sequence[str]], initial_job_idx: int) -> list[JobReturn]:
        values = self._run_trials([list(trial) for trial in job_overrides])
        return [
            JobReturn(
                overrides=trial,
                status=JobStatus.FAILED if isinstance(value, Exception) else JobStatus.COMPLETED,
                _return_value=value,
            )
            for trial, value in zip(job_overrides, values, strict=True)
        ]


@contextmanager
def _silenced(*names: str) -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@own_hydra_state()
def run_sweeper(
    settings: dict[str, Any], space: list[str], run_trials: RunTrials, folder: Path, study: dict[str, Any]
) -> None:
    """Let a sweeper plugin search `space`. It keeps its files in `folder`, and may read `study`."""
    loader, plugins = _loader(), Plugins.instance()
    config = loader.load_configuration(None, [], RunMode.MULTIRUN)
    OmegaConf.set_struct(config, False)
    config.merge_with(study)
    config.hydra.sweeper, config.hydra.launcher = settings, {"_target_": _TRIAL_LAUNCHER}
    config.hydra.sweep.dir = str(folder).replace("${", "\\${")
    # A sweeper may have Hydra check its trials, but their keys are for us to check.
    loader.load_sweep_config = lambda master_config, sweep_overrides: master_config  # type: ignore[method-assign]
    plugins.class_name_to_class[_TRIAL_LAUNCHER] = _TrialLauncher
    try:
        context = HydraContext(loader, Callbacks(config))
        sweeper = plugins.instantiate_sweeper(hydra_context=context, task_function=run_trials, config=config)
        with _silenced("optuna", "hydra_plugins"):
            sweeper.sweep(space)
    finally:
        plugins.class_name_to_class.pop(_TRIAL_LAUNCHER, None)
