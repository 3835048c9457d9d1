"""Bringing a record of version 0.1.0 to today's format."""

from typing import Any

import pandas as pd

from jdebench.evaluation.metrics import selection_metrics

TABLES = ("results", "roc", "failures")
_PLACE = ["scenario", "variant", "replicate", "level", "mode"]
_COUNTS = ["true_positives", "false_positives", "partial_positives"]


def _null_units(scenario: dict[str, Any]) -> str:
    if scenario["source"] in ("simu1", "simu2", "simu3", "hub_loss"):
        return "the unchanged genes, or their pairs"
    return {
        "matched": "matched null pairs, drawn from the same model at effect 0",
        "margins": "planted pairs with one gene shuffled within each class",
    }.get(str(scenario["settings"].get("null")), "the simulator's null pairs or, without those, all others")


def _recounted(results: pd.DataFrame, scenarios: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """Version 0.1.0 did not count a planted gene with a wrong partner as false."""
    counts = results[results["metric"].isin(_COUNTS)].set_index([*_PLACE, "metric"])["value"]
    rows = []
    for place, true, false, partial in counts.unstack().reindex(columns=_COUNTS).itertuples(name=None):
        scenario, level, mode = scenarios[place[0]], place[3], place[4]
        planted = scenario[f"planted_{level}s"]
        if level == "gene" or mode == "listed":
            found = selection_metrics(true=true, false=false, planted=planted)
            found |= {"null_fdr": found["fdr"]} if level == "pair" else {}
        elif not planted or (scenario["source"] == "simu3" and scenario["effect"] > 0):
            found = selection_metrics(
                true=true, false=false, side_effects=partial, partial=0, planted=planted
            )
        else:
            found = selection_metrics(true=true, false=false + partial, partial=partial, planted=planted)
        rows += [(*place, *item) for item in found.items()]
    if not rows:
        return results
    results = pd.concat([results, pd.DataFrame(rows, columns=[*_PLACE, "metric", "value"])])
    return results.drop_duplicates([*_PLACE, "metric"], keep="last", ignore_index=True)


def migrate(manifest: dict[str, Any], tables: dict[str, pd.DataFrame]) -> None:
    """Change both in place. The settings gain the values that make a replay repeat what 0.1.0 did."""
    manifest["descriptions"] = {}
    for scenario in manifest["scenarios"]:
        # Its seeds came from all of a scenario's settings.
        scenario["seed_coordinates"] = scenario["settings"]
        if scenario["settings"].get("plant_into"):
            scenario["settings"] = scenario["settings"] | {"plant_max_tied": 1.0}
        scenario["null"] = _null_units(scenario)
    for method in manifest["methods"]:
        method["settings"].setdefault("robust", False)
    pair_methods = {method["variant"] for method in manifest["methods"] if method["level"] == "pair"}
    for cell in manifest["cells"]:
        cell["fdr"], cell["unit"] = 0.05, True
        if cell["permutations"] == "auto" and cell["variant"] in pair_methods:
            cell["permutations"] = 199
    tables["results"] = _recounted(tables["results"], {one["scenario"]: one for one in manifest["scenarios"]})
