"""The methods paragraph: what this study did, in sentences that a journal would print.

Citations stand in it as `[@key]`, and `render.citations` writes them out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from jdebench import __version__
from jdebench.contracts.description import Description, cited_keys, conf_file
from jdebench.core.names import counted
from jdebench.engine.gene_inference import LEAST_EXCEEDANCES
from jdebench.engine.stopping import full_permutations
from jdebench.report.render.citations import CitedText
from jdebench.simulation.conditions import Conditions
from jdebench.study.record import StudyRecord

from .definitions import alternatives, counted_alternatives, definition, sizes_phrase
from .names import CONDITIONS, listed, lowered, value_text
from .view import StudyView

Settings = Sequence[Mapping[str, Any]]
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
#: Parameters that the framework's own sentences cover.
_OF_THE_DESIGN = frozenset({"n0", "n1", "genes", "mode", "planted", "nulls", "null"})
_OF_THE_TEST = frozenset({"pfer", "permutations", "strata", "fdr"})
_PROPER_NAMES = {"pearson": "Pearson", "spearman": "Spearman"}


def _filled(template: str, label: str, settings: Settings) -> str:
    def value(found: re.Match[str]) -> str:
        if found[1] == "label":
            return label
        values = [one[found[1]] for one in settings if found[1] in one]
        return alternatives(_PROPER_NAMES.get(str(one), one) for one in values) if values else found[0]

    return _PLACEHOLDER.sub(value, template)


def _holds(condition: str, settings: Mapping[str, Any]) -> bool:
    key, equals, wanted = condition.partition("=")
    if not equals:
        return bool(settings.get(key))
    value = settings.get(key)
    return key in settings and wanted.lower() == ("null" if value is None else str(value).lower())


def _details(details: Mapping[str, str], label: str, settings: Settings, noun: str) -> Iterator[str]:
    for condition, template in details.items():
        if matching := [one for one in settings if _holds(condition, one)]:
            sentence = _filled(template, label, matching)
            is_named = template.startswith("{")
            yield (
                sentence
                if len(matching) == len(settings)
                else f"In some {noun}s, {sentence if is_named else lowered(sentence)}"
            )


def _mentioned(description: str, details: Mapping[str, str]) -> set[str]:
    placeholders = _PLACEHOLDER.findall(" ".join([description, *details.values()]))
    return {*placeholders, *(condition.partition("=")[0] for condition in details)}


def _described(
    view: StudyView, one: Description, settings: Settings, noun: str, covered: set[str]
) -> list[str]:
    """Its own sentences, and then any setting that those leave out and that a reader would need."""
    if one.description:
        opening = _filled(one.description, one.label, settings)
    else:
        role = "The method" if noun == "variant" else "The simulation model"
        said = (
            f"is defined as follows: {lowered(one.docstring).rstrip('.')}"
            if one.docstring
            else "is user-defined"
        )
        opening = f"{role} {one.label} {said}."
    covered = covered | _mentioned(one.description, one.details)
    others = []
    for key in dict.fromkeys(key for values in settings for key in values if key not in covered):
        values = [found.get(key, one.defaults.get(key)) for found in settings]
        is_changed = any(value_text(value) != value_text(one.defaults.get(key)) for value in values)
        if is_changed or (not one.is_built_in and key in one.own_parameters):
            others.append(f"{view.names.parameter(key, one)} = {alternatives(values)}")
    further = [f"It was run with {listed(others)}."] if others else []
    return [opening, *_details(one.details, one.label, settings, noun), *further]


def _design(scenarios: pd.DataFrame) -> Iterator[str]:
    """The size, layout and conditions of one simulator's data sets."""
    if sizes := sizes_phrase(scenarios):
        yield f"Data sets had {sizes}."
    for (truth, mode), part in scenarios[scenarios["n0"] > 0].groupby(["truth", "mode"], sort=False):
        planted = counted_alternatives(part[f"planted_{truth}s"], f"planted {truth}")
        opening = "Each held" if scenarios["mode"].nunique() == 1 else "Some held"
        if mode == "listed":
            yield f"{opening} {planted}, and only these and the null pairs were scored."
        else:
            yield f"{opening} {planted}, and all {truth}s were ranked."
    absent = vars(Conditions())
    yield from _details(
        conf_file(CONDITIONS)["_details_"], "", [absent | one for one in scenarios["settings"]], "scenario"
    )


def _simulations(view: StudyView) -> list[str]:
    record = view.record
    version = record.environment.get("versions", {}).get("jdebench", __version__)
    count = record.methods["method"].nunique()
    sentences = [
        f"We {'compared' if count > 1 else 'evaluated'} {counted(count, 'method')} in "
        f"{counted(len(record.scenarios), 'simulation scenario')}, using jdebench {version} [@jdebench]."
    ]
    groups = dict(list(record.scenarios.groupby("simulator", sort=False)))
    designs = {name: list(_design(group)) for name, group in groups.items()}
    # A design that all simulators share is given once.
    shared = designs[next(iter(designs))] if len(set(map(tuple, designs.values()))) == 1 else []
    covered = {*_OF_THE_DESIGN, *_mentioned("", conf_file(CONDITIONS)["_details_"])}
    for name, group in groups.items():
        sentences += _described(
            view, view.names.simulators[name], list(group["settings"]), "scenario", covered
        )
        sentences += [] if shared else designs[name]
    seeds = listed(map(str, record.scenarios["seed"]), "or")
    data_sets = counted_alternatives(record.cells["replicates"], "independent data set")
    same = ", and all methods scored the same ones" if len(view.variants) > 1 else ""
    return [*sentences, *shared, f"We drew {data_sets} for each scenario (seed {seeds}){same}."]


def _normal_scores(view: StudyView, groups: Mapping[str, Settings]) -> Iterator[str]:
    uses: dict[str, list[str]] = {"always": [], "sometimes": [], "never": []}
    for name, settings in groups.items():
        one = view.names.methods[name]
        robust = [bool(found.get("robust")) and "robust" not in one.own_parameters for found in settings]
        uses["always" if all(robust) else "sometimes" if any(robust) else "never"].append(one.label)
    scores = "the rank-based normal scores of each gene, taken over all samples without regard to class"
    if always := uses["always"]:
        rest = (
            "; the other methods used the values themselves"
            if uses["never"] and not uses["sometimes"]
            else ""
        )
        yield f"{listed(always)} {'were' if len(always) > 1 else 'was'} computed on {scores}{rest}."
    if both := uses["sometimes"]:
        yield (
            f"{listed(both)} {'were' if len(both) > 1 else 'was'} computed both on the values themselves "
            f"and on {scores}."
        )


def _permutations(view: StudyView) -> Iterator[str]:
    record = view.record
    cells = record.cells.merge(record.methods[["variant", "level", "settings"]])
    used = record.results[record.results["metric"] == "permutations"]
    for level, part in cells[cells["permutations"].astype(bool)].groupby("level", sort=False):
        counts = [count for count in part["permutations"] if count != "auto"]
        ran = used.merge(part.loc[part["permutations"] == "auto", ["scenario", "variant"]])["value"]
        amounts = [alternatives(counts)] if counts else []
        if len(ran):
            ends = dict.fromkeys(f"{end:,.0f}" for end in (ran.min(), ran.max()))
            amounts.append(" to ".join(ends))
        elif len(counts) < len(part):
            amounts.append("the default number of")
        opening = "The" if len(part) == (cells["level"] == level).sum() else "In some scenarios, the"
        within = (
            ""
            if not part["strata"].any()
            else " within batches"
            if part["strata"].all()
            else ", in some within batches"
        )
        permuted = f"{opening} class labels were permuted {listed(amounts, 'or')} times{within}"
        if level == "pair":
            yield (
                f"{permuted}, and pairs were selected at a false discovery rate (FDR) of "
                f"{alternatives(part['fdr'])}, "
                "estimated from the pooled permuted scores of all candidate pairs."
            )
            if len(ran) and ran.min() < full_permutations(part["fdr"].max()):
                yield (
                    "Permuting stopped early once the counts so far showed that no pair could be selected, "
                    "or that "
                    "the number selected was stable."
                )
        else:
            yield (
                f"{permuted} to test each gene against its own null distribution. Permuting stopped for a "
                "gene once "
                f"it could no longer be selected and at least {LEAST_EXCEEDANCES} permuted scores had "
                "reached its own "
                "[@besag1991]."
            )
    selecting = record.results.loc[record.results["metric"] == "true_positives", "variant"].unique()
    genes = record.methods[(record.methods["level"] == "gene") & record.methods["variant"].isin(selecting)]
    if rates := [one["pfer"] for one in genes["settings"] if "pfer" in one]:
        yield (
            "Genes were selected at a per-family error rate (expected number of false genes) of "
            f"{alternatives(rates)}."
        )


def _methods(view: StudyView) -> list[str]:
    methods = view.record.methods
    groups = {name: list(rows) for name, rows in methods.groupby("method", sort=False)["settings"]}
    sentences = []
    for name, settings in groups.items():
        one = view.names.methods[name]
        covered = {*_OF_THE_TEST, *(() if "robust" in one.own_parameters else ("robust",))}
        sentences += _described(view, one, settings, "variant", covered)
    sentences += _normal_scores(view, groups)
    levels = view.leading.merge(methods[["variant", "level"]], on="variant", suffixes=("", "_of_method"))
    if (levels["level"] != levels["level_of_method"]).any():
        sentences.append(
            "To rank genes, a method that scores pairs gave each gene the score of its best pair."
        )
    return [*sentences, *_permutations(view)]


def _nulls(view: StudyView) -> Iterator[str]:
    scenarios = view.record.scenarios
    kinds = scenarios[scenarios["null"].astype(bool)].groupby("null", sort=False)["simulator"].unique()
    for null, simulators in kinds.items():
        where = listed(view.names.simulators[name].label for name in simulators)
        yield f"{f'For {where}, the' if len(kinds) > 1 else 'The'} null scores were those of {null}."


def _failures(record: StudyRecord) -> Iterator[str]:
    runs = counted(int(record.cells["replicates"].sum()), "run")
    verbs = {"failed": "failed", "skipped": "did not apply to the data"}
    counts = Counter(record.failures["status"])
    if lost := [f"{counts[status]:,} {verb}" for status, verb in verbs.items() if counts[status]]:
        yield (
            f"Of {runs} of a method on a data set, {listed(lost)}; these were left out, and no data set was "
            "redrawn."
        )


def _evaluation(view: StudyView) -> list[str]:
    record, measured = view.record, view.leading.dropna(subset="estimate")
    shown = [
        metric
        for contest in view.contests
        for metric in (contest.metric, *view.plotted_metrics(*contest[:2]))
    ]
    sentences = []
    for metric in dict.fromkeys([*shown, "fdr"]):
        if levels := list(measured.loc[measured["metric"] == metric, "level"].unique()):
            sentences.append(definition(metric, " or ".join(levels), record.cells))
            if metric in ("power", "auroc"):
                sentences += _nulls(view)
    if record.cells["replicates"].max() > 1:
        sentences.append(
            "We report means over data sets with their Monte Carlo standard errors. Confidence intervals for "
            "proportions are pointwise 95% Agresti\N{EN DASH}Coull intervals [@agresti1998] at the "
            "effective sample size."
        )
        if len(view.variants) > 1:
            sentences.append(
                "Methods were compared by their paired differences on the same data sets, using t "
                "intervals with a "
                "lower bound on the variance and a Bonferroni correction over all pairs of methods in a "
                "scenario."
            )
    return [*dict.fromkeys(filter(None, sentences)), *_failures(record)]


def _references(view: StudyView) -> dict[str, Mapping[str, Any]]:
    version = view.record.environment.get("versions", {}).get("jdebench", __version__)
    ours = conf_file("references.yaml")
    software = ours["jdebench"] | {"year": view.record.created[:4], "note": f"Version {version}"}
    described = [*view.names.simulators.values(), *view.names.methods.values()]
    return (
        ours
        | {"jdebench": software}
        | {key: work for one in described for key, work in one.references.items()}
    )


def methods_text(view: StudyView) -> CitedText:
    """Three paragraphs: the data, the methods, and how they were judged."""
    text = "\n\n".join(filter(None, (" ".join(part(view)) for part in (_simulations, _methods, _evaluation))))
    known = _references(view)
    return CitedText(text, {key: known[key] for key in cited_keys(text) if key in known})
