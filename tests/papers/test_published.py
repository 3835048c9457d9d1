import pytest

from jdebench import JdebenchError
from jdebench.papers.published import against_study
from jdebench.study.record import StudyRecord, table


@pytest.fixture
def record():
    """Replicates vary widely, but method b is always 0.01 above a, and each effect adds itself."""
    settings = {"s1": (0.1, 20), "s2": (0.2, 20), "s3": (0.2, 40)}
    scenarios = [
        {
            "scenario": key,
            "simulator": "gap",
            "mode": "listed",
            "truth": "pair",
            "seed": 0,
            "settings": {"effect": e, "n0": n0},
        }
        for key, (e, n0) in settings.items()
    ]
    results = [
        (key, method, replicate, level, "listed", "auroc", base + effect + bonus + (level == "gene"))
        for key, (effect, _) in settings.items()
        for method, bonus in (("a", 0), ("b", 0.01))
        for replicate, base in enumerate([0.4, 0.5, 0.6] * 3)
        for level in ("pair", "gene")
    ]
    methods = [{"variant": name, "method": name, "settings": {}} for name in "ab"]
    return StudyRecord(
        table("scenarios", scenarios), table("methods", methods), results=table("results", results)
    )


def judged(record, **keys):
    common = {"simulator": "gap", "metric": "auroc", "method": "a", "decimals": 2}
    return against_study(record, title="T", common=common, **keys)[0].tables[0].frame


def test_lists_run_in_step_at_the_level_of_the_truth(record):
    frame = judged(record, values=[{"n0": 20, "effect": [0.1, 0.2, 0.3], "value": [0.6, 0.9, 1]}])
    assert frame["verdict"].tolist() == ["agrees", "differs", "not run"]
    assert frame["ours"][:2].tolist() == pytest.approx([0.6, 0.7])


def test_each_match_of_a_wider_sweep_gets_its_own_row(record):
    frame = judged(record, values=[{"effect": 0.2, "value": 0.7, "label": "at {effect}"}])
    assert frame["quantity"].tolist() == [
        "at 0.2 [gap (effect=0.2)]",
        "at 0.2 [gap (effect=0.2, n0=40)]",
    ]


def test_a_difference_is_paired_only_on_the_same_data(record):
    claims = [
        {"says": "b wins", "effect": 0.1, "method": "b", "minus": {"method": "a"}, "at_least": 0},
        {"says": "rises", "effect": 0.2, "n0": 20, "minus": {"effect": 0.1}, "at_least": 0},
    ]
    frame = judged(record, claims=claims)
    assert frame["ours"].tolist() == pytest.approx([0.01, 0.1])
    assert frame["verdict"].tolist() == ["holds", "undecided"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"efect": 0.1, "value": 1}, "Did you mean 'effect'"),
        ({"effect": [0.1, 0.2], "value": [1]}, "one length"),
        ({"effect": 0.1}, "needs `value`"),
        ({"effect": 0.1, "value": 1, "label": "at {rho}"}, "rho"),
    ],
)
def test_a_faulty_entry_is_refused(record, entry, message):
    with pytest.raises(JdebenchError, match=message):
        judged(record, values=[entry])
