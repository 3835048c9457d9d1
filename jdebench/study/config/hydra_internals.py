"""Every private API of Hydra and OmegaConf that jdebench uses.

They hold for hydra-core>=1.3.2,<1.4, the bound in pyproject.toml, and for the omegaconf<2.4 that it requires.
Hydra's public API will not do, since it works on one global state, which may be the calling program's.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
from hydra.core.override_parser.types import RangeSweep, Transformer
from hydra.core.plugins import Plugins
from hydra.core.singleton import Singleton
from hydra.core.utils import JobRuntime, setup_globals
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


@own_hydra_state()
def override_values(text: str, limit: int) -> list[Any]:
    """The value of an override, or up to `limit` values of a sweep."""
    override = OverridesParser.create().parse_override(text)
    if not override.is_sweep_override():
        return [override.value()]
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


def _run_job(job: Callable[[int], None], config: DictConfig) -> None:
    job(config.job)


@own_hydra_state()
def launch_jobs(job: Callable[[int], None], count: int, folder: Path, settings: dict[str, Any]) -> None:
    """Call `job(0)` to `job(count - 1)` through a launcher, which keeps its files in `folder`."""
    overrides = ["hydra/job_logging=none", "hydra/hydra_logging=none", "hydra.output_subdir=null"]
    overrides += ["hydra.job.chdir=false", "hydra.sweep.subdir=."]
    loader = _loader()
    config = loader.load_configuration(None, overrides, RunMode.MULTIRUN)
    OmegaConf.set_struct(config, False)
    config.hydra.launcher, config.hydra.sweep.dir = settings, str(folder)
    context = HydraContext(loader, Callbacks(config))
    launcher = Plugins.instance().instantiate_launcher(context, partial(_run_job, job), config)
    for finished in launcher.launch([[f"+job={number}"] for number in range(count)], 0):
        if isinstance(error := finished._return_value, BaseException):
            raise error
