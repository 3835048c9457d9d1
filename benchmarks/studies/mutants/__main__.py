import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import yaml

import jdebench
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError

from .oracle import DATA_SETS, Oracle
from .rewriting import Mutant, harmless_rewrites, mutants

#: The values that the oracle gives to each parameter of a plugin.
CHOICES = yaml.safe_load(Path(__file__).with_name("parameters.yaml").read_text())
OTHER_BLAS_KERNELS = ("Prescott", "Sandybridge")
#: CPU time after which a mutant counts as hung, and so as caught. All run in this process, for speed.
HANG_SECONDS = 20


class Hang(BaseException):
    pass


class Verdict(NamedTuple):
    mutant: Mutant
    #: Whether it gives an error on plain data, so that any test at all would catch it.
    crashes: bool
    caught: bool
    #: Whether the three cases that format 1 recorded are enough.
    caught_by_three_cases: bool
    #: Of the oracle's data sets. They are counted in full only for a survivor.
    differing: int


@contextmanager
def time_limit() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise Hang

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def declared(source: str, name: str) -> Method:
    exec(source, namespace := {"__name__": name})
    return namespace[name]


def passes(method: Method, baseline: Path) -> bool:
    try:
        return bool(jdebench.check_baseline(method, baseline, in_process=True))
    except JdebenchError:
        return False


def part_of(baseline: Path, cases: list[str] | None) -> Path:
    """A copy without the power scenarios, which take most of the time, and perhaps with only some cases."""
    content = yaml.safe_load(baseline.read_text()) | {"scenarios": []}
    content["scores"] = {name: content["scores"][name] for name in cases or content["scores"]}
    (part := baseline.with_stem(f"{baseline.stem}-{len(content['scores'])}")).write_text(
        yaml.safe_dump(content)
    )
    return part


def judged(mutant: Mutant, name: str, baselines: list[Path], oracle: Oracle) -> Verdict:
    """`baselines` grow from three cases to the whole file; a mutant that fails a part fails the whole."""
    try:
        with time_limit():
            try:
                method = declared(mutant.source, name)
                runs = jdebench.check(method, only="runs", in_process=True)
            except Exception:
                runs = False
            if not runs:
                return Verdict(mutant, True, True, True, 1)
            failed = next((part for part in baselines if not passes(method, part)), None)
            differing = oracle.differing(method, all_trials=not failed)
            return Verdict(mutant, False, bool(failed), failed == baselines[0], differing)
    except Hang:
        return Verdict(mutant, True, True, True, 1)


def flagged_rewrites(plugin: Path, baseline: Path) -> dict[str, bool]:
    flagged = {
        rewrite: not passes(declared(source, plugin.stem), baseline)
        for rewrite, source in harmless_rewrites(plugin.read_text())
    }
    for kernel in OTHER_BLAS_KERNELS:
        command = ["check", f"{plugin}:{plugin.stem}", "--baseline", str(baseline), "--in-process"]
        done = subprocess.run(
            [sys.executable, "-m", "jdebench", *command],
            env=os.environ | {"OPENBLAS_CORETYPE": kernel},
            capture_output=True,
        )
        flagged[kernel] = done.returncode != 0
    return flagged


def summary(name: str, verdicts: list[Verdict]) -> str:
    running = [each for each in verdicts if not each.crashes]
    changing = [each for each in running if each.differing]
    caught, by_three = (
        sum(getattr(each, key) for each in changing) for key in ("caught", "caught_by_three_cases")
    )
    return (
        f"{name}: {len(verdicts)} mutants, {len(verdicts) - len(running)} fail on plain data, "
        f"{len(running) - len(changing)} change no result. Of the other {len(changing)}, {caught} are caught "
        f"({caught / len(changing):.1%}); three cases catch {by_three} ({by_three / len(changing):.1%})."
    )


def study(plugin: Path, folder: Path) -> tuple[list[Verdict], dict[str, bool]]:
    source, name, baseline = plugin.read_text(), plugin.stem, folder / f"{plugin.stem}.yaml"
    method = declared(source, name)
    jdebench.assert_sound(method, in_process=True)
    jdebench.check_baseline(method, baseline, update=True, in_process=True)
    baselines = [part_of(baseline, ["ordinary", "ties", "separation"]), part_of(baseline, None), baseline]
    oracle = Oracle(method, CHOICES[name], many_genes="pair_score" not in source)
    assert all(passes(method, part) for part in baselines)
    assert not oracle.differing(method)
    verdicts = [judged(mutant, name, baselines, oracle) for mutant in mutants(source)]
    print(summary(name, verdicts), f"The baseline has {baseline.stat().st_size / 1000:.0f} kB.")
    for mutant, _, caught, _, differing in verdicts:
        if differing and not caught:
            print(f"  survives, and differs in {differing} of {DATA_SETS} data sets: {mutant.change}")
        elif caught and not differing:
            print(f"  caught, though the oracle sees no change: {mutant.change}")
    flagged = flagged_rewrites(plugin, baseline)
    print(
        f"  {len(flagged)} harmless rewrites; flagged: {[key for key in flagged if flagged[key]]}", flush=True
    )
    return verdicts, flagged


def main(group: str = "held_out", *names: str) -> None:
    plugins = sorted(Path(__file__).with_name(group).glob("*.py"))
    with tempfile.TemporaryDirectory() as folder:
        found = [study(plugin, Path(folder)) for plugin in plugins if not names or plugin.stem in names]
    verdicts = [verdict for each, _ in found for verdict in each]
    flagged = [value for _, each in found for value in each.values()]
    print(summary("All", verdicts))
    print(
        "Survivors:",
        dict(Counter(each.mutant.kind for each in verdicts if each.differing and not each.caught)),
    )
    print(
        f"{sum(flagged)} of {len(flagged)} harmless rewrites are flagged. {time.process_time():.0f} s of CPU."
    )


main(*sys.argv[1:])
