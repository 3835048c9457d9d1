"""Study records with chosen numbers, so that reports are tested without running any method."""

import itertools
from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from jdebench.evaluation.curves import GRIDS
from jdebench.study.record import ROC_GRID, StudyRecord, table

STRENGTHS = {"corscor_gap": 4.0, "synergy": 6.0, "logistic_gap": 6.0}


def scenario_row(scenario, simulator="gap", **settings):
    settings = {"effect": 0.3, "n0": 22, "n1": 40, "genes": 400, "mode": "listed"} | settings
    facts = {"truth": "pair", "seed": 0, "grid": "", "source": simulator, "code": "c", "notes": []}
    facts |= {"planted_pairs": 100, "planted_genes": 200}
    facts["null"] = "matched null pairs"
    return {"scenario": scenario, "simulator": simulator, "settings": settings} | facts | settings


def method_row(variant, method=None, level="pair", **settings):
    names = {"variant": variant, "method": method or variant, "source": variant}
    return names | {"level": level, "settings": settings, "code": "c"}


def grid(simulators=("gap",), **keys):
    """Scenario rows for every combination of the keys' values."""
    combinations = itertools.product(simulators, *keys.values())
    return [
        scenario_row(f"s{i}", simulator, **dict(zip(keys, values, strict=True)))
        for i, (simulator, *values) in enumerate(combinations)
    ]


def make_record(
    scenarios=None, strengths=STRENGTHS, *, methods=None, replicates=8, lost=None, extra=None, seed=0
):
    """Binormal scores with separation strength x effect.

    `lost(scenario, variant, replicate)` may give (status, cause); `extra(variant, rng)` more metrics.
    """
    rng = np.random.default_rng(seed)
    scenarios = scenarios or grid()
    cells, results, roc, failures = [], [], [], []
    for scenario, (variant, strength) in itertools.product(scenarios, strengths.items()):
        key = scenario["scenario"], variant
        cells.append((*key, replicates, 0, False, 0.05, True))
        for replicate in range(replicates):
            if lost and (outcome := lost(*key, replicate)):
                failures.append((*key, replicate, *outcome))
                continue
            shift = strength * scenario["effect"] * np.sqrt(scenario["n0"] / 22) + rng.normal(0, 0.12)
            tpr = ndtr(ndtri(ROC_GRID) + shift)
            place = (*key, replicate, "pair", scenario["mode"])
            metrics = {
                "power": ndtr(ndtri(0.05) + shift),
                "auroc": ndtr(shift / np.sqrt(2)),
                "seconds": rng.uniform(1e-3, 2e-3),
            }
            results += [
                (*place, *item) for item in (metrics | (extra(variant, rng) if extra else {})).items()
            ]
            roc.append((*place, tpr, 100, 100))
    return StudyRecord(
        scenarios=table("scenarios", scenarios),
        methods=table("methods", methods or [method_row(name) for name in strengths]),
        cells=table("cells", cells),
        results=table("results", results),
        roc=table("roc", roc),
        failures=table("failures", failures),
        command="jdebench run seed=0",
        created="2027-01-02T10:00:00",
        config={"seed": 0, "replicates": replicates},
        environment={"cpu": "Some CPU", "cores": 2, "versions": {"jdebench": "0.1.0", "numpy": "2.4"}},
        timed_on="Some CPU, 1 thread",
    )


def with_selections(record, fdr=lambda variant, nominal: 0.8 * nominal):
    """Add what a permuted scan of two million pairs records. Discoveries follow each replicate's power."""
    results, curves = [], []
    for *place, _, power in record.results.query("metric == 'power'").itertuples(index=False):
        found, achieved, rates = power**2, fdr(place[1], 0.05), GRIDS["roc_all"]
        metrics = {"selected_recall": found, "recall": power**3, "fdr": achieved, "null_fdr": 0.04}
        metrics |= {"rank": 1 / power**4, "permutations": 10 + 20 * place[2]}
        results += [(*place, *item) for item in metrics.items()]
        values = {
            "precision_recall": power * (1 - GRIDS["precision_recall"] ** 3),
            "roc_all": np.where(rates >= 5e-7, ndtr(ndtri(rates) + 4 * power), np.nan),
            "fdr": np.array([fdr(place[1], nominal) for nominal in GRIDS["fdr"]]),
            "tpr": found ** (0.05 / GRIDS["fdr"]),
        }
        curves += [(*place, *item) for item in values.items()]
    return replace(
        record,
        results=table("results", [*record.results.itertuples(index=False, name=None), *results]),
        curves=table("curves", curves),
        cells=record.cells.assign(permutations="auto"),
    )
