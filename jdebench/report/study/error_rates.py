"""Achieved against nominal error rates, beside power."""

from jdebench.report.section import Section, Table
from jdebench.study.calibration import NULL_POWER
from jdebench.study.summary import CONTEST

from .view import StudyView


def error_rates_section(view: StudyView) -> Section:
    rates = view.shown_rates
    if not len(rates):
        text = (
            "None was measured. Add effect 0 to the sweep (simulator.effect=0,...) to check power's level, "
            "and set permutations to get the type I error of p-values and the achieved false discovery "
            "rate."
        )
        return Section("Error rates", text)
    keys = [*CONTEST, "variant"]
    power = view.summary[view.summary["metric"] == "power"].set_index(keys)[["estimate", "mcse"]]
    rows = rates.join(power.set_axis(["power", "power_mcse"], axis=1), on=keys)
    rows = view.named(rows).rename(columns={"estimate": "achieved", "exceeded": "above nominal"})
    rows = rows.sort_values("above nominal", ascending=False, kind="stable")
    columns = ["scenario", "level", "mode", "method", "rate", "nominal", "achieved", "mcse", "low", "high"]
    table = Table(
        "error_rates",
        rows[[*columns, "above nominal", "power", "power_mcse", "replicates", "failed"]],
        "Achieved and nominal error rates beside power, with standard errors and pointwise 95% intervals.",
        errors={"achieved": "mcse", "power": "power_mcse"},
        formats={"low": ".3f", "high": ".3f"},
    )
    text = " ".join(view.exceeded_rates or ["No rate is shown to be above its nominal level."])
    text += " That judgement allows for the number of scenarios in which a method's rate was measured."
    if (rates["rate"] == NULL_POWER).any():
        text += " At effect 0 nothing is planted, so power there is a false positive rate."
    return Section("Error rates", text, [table])
