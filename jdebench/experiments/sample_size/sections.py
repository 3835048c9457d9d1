"""The sentences, the tables and the figure."""

import math
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import pandas as pd

from jdebench.contracts.description import conf_file, describe
from jdebench.core.names import counted
from jdebench.report.section import Plot, Section, Table
from jdebench.report.settings import ReportSettings

from .power import Shortcut
from .question import Question
from .search import Answer

_SAID_OTHERWISE = {"genes", "planted", "mode", "nulls", "null"}


def _percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def _settings_text(question: Question) -> str:
    simulator, described = question.simulator, describe("simulator", question.simulator)
    labels = conf_file("simulator/_conditions.yaml")["_parameter_labels_"] | described.parameter_labels
    own = {key: simulator.resolved[key] for key in described.own_parameters if key not in ("n0", "n1")}
    parts = [f"{described.label} model"]
    for key, value in (own | question.conditions.changed()).items():
        if value is not None and key not in _SAID_OTHERWISE:
            label = labels.get(key, key)
            text = (
                PurePath(value).name
                if key == "plant_into"
                else f"{value:g}"
                if type(value) is float
                else value
            )
            parts.append(f"{label[0].lower()}{label[1:]} = {text}")
    return ", ".join(parts)


def _aim(question: Question, planted: int, genes: int) -> str:
    pairs = "one planted pair" if planted == 1 else f"any given one of {planted:,} planted pairs"
    like = f" modelled on {len(question.pilot.ordered):,} pilot samples" if question.pilot else ""
    return (
        f"to discover {pairs} ({_settings_text(question)}) among the {math.comb(genes, 2):,} pairs of "
        f"{genes:,} genes{like}, at a false discovery rate of {_percent(question.fdr)}"
    )


def _sentence(answer: Answer, label: str, aim: str, target: float) -> str:
    if math.isnan(answer.n):
        among = f", even among only {answer.fewer_genes:,} genes" if answer.fewer_genes else ""
        return (
            f"{label} does not reach {_percent(target)} power {aim}. With {max(answer.curve):,} samples per "
            f"class, the most that were tried, its power is {answer.nearest.power.value:.0%}{among}."
        )
    if answer.n == answer.high and math.isnan(answer.low):
        interval = "the fewest that were tried"
    elif math.isnan(answer.low):
        interval = "too uncertain for an interval; raise replicates"
    else:
        interval = f"95% Monte Carlo interval {answer.low:,.0f} to {answer.high:,.0f}"
    return (
        f"In simulations, {answer.n:,.0f} samples per class ({interval}) give {label} {_percent(target)} "
        f"power {aim}."
    )


def _cautions(name: str, answer: Answer, planted: int, fdr: float) -> list[str]:
    cautions, others = [], answer.nearest.others
    if answer.reason:
        cautions.append(f"{name} was measured by full scans, since {answer.reason}.")
    # Well beyond the few that the FDR allows.
    if not math.isnan(answer.n) and others > 1 + 3 * fdr / (1 - fdr) * planted:
        least = "at least " if answer.estimator == Shortcut.name else ""
        cautions.append(
            f"Beside the planted pairs, {name} discovers {least}{counted(round(others), 'other pair')}, such "
            "as those of a shifted gene or a batch. The planted pairs may be hard to tell from them."
        )
    return cautions


def _tables(answers: Mapping[str, Answer], facts: dict[str, Any]) -> list[Table]:
    sizes = pd.DataFrame(
        {"method": name, "n_per_class": one.n, "low": one.low, "high": one.high}
        | {"reached": not math.isnan(one.n), "other_pairs": one.nearest.others, "estimator": one.estimator}
        | facts
        for name, one in answers.items()
    ).astype(dict.fromkeys(("n_per_class", "low", "high"), "Int64"))
    curves = pd.DataFrame(
        {"method": name, "genes": one.fewer_genes or facts["genes"], "n_per_class": n}
        | {"power": power.value, "mcse": power.error, "replicates": power.replicates, "other_pairs": others}
        for name, one in answers.items()
        for n, (power, others) in sorted(one.curve.items())
    )
    shown = sizes[["method", "n_per_class", "low", "high"]]
    caption = f"Samples per class for {_percent(facts['power'])} power, with a 95% Monte Carlo interval."
    return [
        Table("sample_size", sizes, caption, shown=shown.astype(object).where(shown.notna(), None)),
        Table("power_curve", curves, "Power at each size.", errors={"power": "mcse"}, printed=False),
    ]


def answer_section(
    question: Question,
    answers: Mapping[str, Answer],
    labels: Mapping[str, str],
    *,
    target: float,
    planted: int,
    genes: int,
    settings: ReportSettings,
) -> Section:
    aim, paragraphs, figures = _aim(question, planted, genes), [], []
    for name, answer in answers.items():
        paragraphs += [
            _sentence(answer, labels[name], aim, target),
            *_cautions(name, answer, planted, question.fdr),
        ]
    drawn = {name: answer for name, answer in answers.items() if not answer.fewer_genes}
    if drawn and settings.figures:
        from .figure import power_figure

        caption = (
            f"Power {aim}. Points are simulated estimates with one standard error. Dotted lines mark the "
            f"samples per class (n) that give {_percent(target)} power."
        )
        if left_out := [labels[name] for name in answers if name not in drawn]:
            caption += f" Not drawn, for lack of power at any size that was tried: {', '.join(left_out)}."
        figures.append(Plot("sample_size", power_figure(drawn, labels, target, settings), caption))
    tables = _tables(answers, {"power": target, "fdr": question.fdr, "genes": genes, "planted": planted})
    return Section("Sample size", "\n\n".join(paragraphs), tables, figures, leads=True)
