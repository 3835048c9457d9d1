from types import SimpleNamespace

import numpy as np
import pytest

from jdebench.core import progress
from jdebench.study.execution.replicate import Cell, Task
from jdebench.study.execution.tasks import in_rounds, scoring_bar


def estimates(pace, durations):
    """After each step that has an estimate: the step, and the estimated over the true total time."""
    found, total = [], sum(durations)
    for step, now in enumerate(np.cumsum(durations), 1):
        pace.advance(1, now)
        if pace.seconds is not None:
            found.append((step, (now + pace.seconds * (len(durations) - step)) / total))
    return np.array(found).T


@pytest.mark.parametrize("pauses", [{}, {0: 30}, {0: 5, 2: 3}, {0: 5, 15: 4}, {0: 5, 60: 8}])
def test_start_up_and_compilation_do_not_enter_an_estimate(pauses):
    durations = np.random.default_rng(0).uniform(0.05, 0.15, 1000)
    durations[list(pauses)] = list(pauses.values())
    steps, ratios = estimates(progress.Pace(), durations)
    assert steps[0] < 50
    assert ratios.min() > 0.7 and ratios.max() < 1.3


def test_a_few_long_steps_get_an_estimate():
    steps, ratios = estimates(progress.Pace(), [100, 60, 60, 60, 60])
    assert steps[0] == 3 and ratios == pytest.approx(1)


@pytest.mark.parametrize(("scenarios", "replicates"), [(12, 20), (3, 500), (200, 1)])
def test_a_study_is_estimated_within_a_factor_of_two(scenarios, replicates):
    """Its scenarios grow a hundredfold in cost, and each of ten methods first compiles for 3 seconds."""
    cost = np.geomspace(0.005, 0.5, scenarios)
    cells = [
        tuple(
            Cell(f"{place} {method}", place, method, replicates, 0, False, 0.05, True) for method in range(10)
        )
        for place in range(scenarios)
    ]
    tasks = [Task(replicate, own, {}) for own in cells for replicate in range(replicates)]
    assert sorted(in_rounds(tasks)) == sorted(tasks)
    durations = np.array([cost[cell.scenario] for task in in_rounds(tasks) for cell in task.cells])
    durations[:10] += 3
    steps, ratios = estimates(scoring_bar(tasks, quiet=True).pace, durations)
    assert steps[0] < 0.3 * len(durations)
    assert ratios.min() > 0.5 and ratios.max() < 2


@pytest.mark.parametrize(
    ("total", "done", "said"),
    [(100, 0, "Much work: about 3 min left.\n"), (100, 80, "Much work: about 34 s left.\n"), (4, 0, "")],
)
def test_long_work_gets_one_time_estimate(total, done, said, monkeypatch, capsys):
    clock = iter([600, 602, 604, 606])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with progress.progress_bar(total, "Working", work="Much work", done=done) as bar:
        for _ in range(4):
            bar.update()
    assert capsys.readouterr().err == said
