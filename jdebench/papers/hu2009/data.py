"""Hu et al. 2009 on a given data set: differentially correlated (DC) against expressed (DE) genes."""

from typing import Annotated, cast

import numpy as np
import pandas as pd
from pydantic import Field

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.contracts.gene import GeneMethod
from jdebench.core.errors import JdebenchError
from jdebench.engine.gene_inference import sampled_null
from jdebench.engine.gene_run import GeneRun
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.papers.running import options_of
from jdebench.papers.verdict import claim, verdict_section
from jdebench.preprocess import Transform
from jdebench.preprocess.load import load_expression
from jdebench.preprocess.prepare import Prepared, prepare
from jdebench.report import style
from jdebench.report.section import Plot, Section, Table
from jdebench.study.config.settings import PointSettings, typed
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .partners import partner_section

UNADJUSTED, PFERS = 0.05, (0.05, 0.5, 1.0)
_KEYS = {key: key for key in ("samples", "class_column", "contrast", "transform")}
#: Permutations behind each gene's null mean, and behind the two densities of Figure 1.
_FOR_MEANS, _FOR_DENSITIES = 50, 10_000


def _significant(found: engine.Inference) -> np.ndarray:
    """Levels x genes."""
    return found.p_value <= np.array([UNADJUSTED, *np.divide(PFERS, len(found.score))])[:, None]


def table_6(dc: np.ndarray, de: np.ndarray) -> pd.DataFrame:
    kinds = {"DC": dc, "DE": de, "DC and DE": dc & de, "DC, not DE": dc & ~de, "DE, not DC": de & ~dc}
    levels = [f"p <= {UNADJUSTED}", *(f"pfer {pfer:g}" for pfer in PFERS)]
    return pd.DataFrame({kind: genes.sum(axis=1) for kind, genes in kinds.items()}, levels).T


def _counts_section(
    name: str,
    data: Prepared,
    run: GeneRun,
    found: engine.Inference,
    univariate: engine.Inference,
    published: dict[str, list[int]],
) -> Section:
    dc, de = _significant(found), _significant(univariate)
    counts = table_6(dc, de)
    beside = counts.join(pd.DataFrame(published, counts.columns).T.add_prefix("paper, "))
    genes = pd.DataFrame(
        {"gene": data.genes, "score": found.score, "z": found.ranking, "p_value": found.p_value}
    )
    genes = genes.assign(DC=dc[-1], de_p_value=univariate.p_value, DE=de[-1])
    tables = [
        Table(f"table_6_{name}", beside.reset_index(names="genes"), "Numbers of genes."),
        Table(f"genes_{name}", genes.sort_values("z", ascending=False), "All genes, at pfer 1.", max_rows=15),
    ]
    text = (
        "The paper's counts are of 7,084 genes in 79 + 79 samples, a matrix that we could not obtain. "
        "They stand here for reference; the verdicts below are on what its prose claims. The first count "
        "rests on the coarse p-values of genes that stopped early, unless exact_unadjusted is set."
    )
    tied = [f"Left out for too many ties in a class: {len(run.tied_genes)}."] if len(run.tied_genes) else []
    return Section(f"Table 6, {name}", "\n\n".join([text, *tied, *found.notes]), tables)


def _figure_1(
    name: str, data: Prepared, found: engine.Inference, pair: np.ndarray, null: np.ndarray, means: np.ndarray
) -> Plot:
    selected = _significant(found)[-1]
    with style.new_figure(1, 2, size=(style.PAGE_WIDTH, 2.8)) as (figure, axes):
        left, right = axes[0]
        for gene, scores, color in zip(pair, null.T, style.COLORS, strict=False):
            label = f"{data.genes[gene]} ({'DC' if selected[gene] else 'not DC'})"
            left.hist(
                scores[np.isfinite(scores)], 50, density=True, histtype="step", color=color, label=label
            )
            left.axvline(found.score[gene], color=color, linestyle="--")
        left.set(xlabel=f"{name} score (dashed: observed)", ylabel="Null density")
        left.legend()
        for genes, label, color in (
            (~selected, "not DC", style.COLORS[1]),
            (selected, "DC", style.COLORS[0]),
        ):
            right.scatter(means[genes], found.score[genes], s=4, color=color, label=label, rasterized=True)
        right.set(xlabel="Mean of the gene's null", ylabel="Observed score")
        right.legend(markerscale=2)
    return Plot(f"figure_1_{name}", figure, "Null densities of the strongest and of the median gene (left).")


def _null_sections(
    name: str, run: GeneRun, data: Prepared, found: engine.Inference, de: np.ndarray
) -> list[Section]:
    dc = _significant(found)[-1]
    verdicts = [
        claim("Some DC genes are not DE: their number", float((dc & ~de).sum()), at_least=1),
        claim("Fewer genes are DC than DE: the difference", float(de.sum() - dc.sum()), at_least=1),
        claim("Most DC genes are DE: their share", de[dc].mean() if dc.any() else np.nan, at_least=0.5),
    ]
    sections, scored = [], np.flatnonzero(np.isfinite(found.score))
    if found.permutations and len(scored) > 1:
        pair = scored[np.argsort(-found.ranking[scored])][[0, len(scored) // 2]]
        every, two = (
            sampled_null(run, genes, min(count, found.permutations))
            for genes, count in ((np.arange(run.n_candidates), _FOR_MEANS), (pair, _FOR_DENSITIES))
        )
        means = pd.DataFrame(every).mean()
        shift = means[~dc].median() - means[dc].median()
        verdicts.append(claim("DC genes' nulls lie to the left: gap in median null mean", shift, at_least=0))
        figure = _figure_1(name, data, found, pair, two, means.to_numpy())
        sections.append(Section(f"Figure 1, {name}", "Each gene needs a null of its own.", figures=[figure]))
    return [*sections, verdict_section(f"published_{name}", f"The paper's claims, {name}", verdicts)]


def analyse(
    record: StudyRecord,
    *,
    data: str,
    samples: str | None,
    class_column: str | None,
    contrast: tuple[str | int, str | int] | None,
    transform: Transform,
    gene: str | int | None,
    comparator: str,
    exact_unadjusted: bool,
    group_size: Annotated[int, Field(ge=4)],
    partner_pfer: Annotated[float, Field(gt=0)],
    published: dict[str, list[int]],
) -> list[Section]:
    config = record.config
    methods, permutations = configured_methods(config), typed(PointSettings, config).permutations_at("gene")
    test = cast(GeneMethod, load_method(comparator))
    for name, method in {**methods, comparator: test}.items():
        if method.level != "gene":
            raise JdebenchError(f"{name} scores pairs, and Table 6 counts genes. Add only gene methods here.")
    if permutations == 0:
        raise JdebenchError("Table 6 needs p-values. Set permutations to 10000, or to auto.")
    with errors_as_keys(_KEYS):
        expression = load_expression(
            data,
            samples,
            class_column=class_column,
            contrast=contrast,
            transform=transform,
            standardize="none",
        )
        prepared = prepare(expression, unit="none")
    if gene is not None and str(gene) not in prepared.genes:
        raise JdebenchError(f"{data} has no usable gene {gene!r}. Its first is {prepared.genes[0]!r}.")

    def scan(method: GeneMethod) -> tuple[GeneRun, engine.Inference]:
        # Early stopping keeps every count exact up to the level that pfer sets.
        pfer = max(*PFERS, UNADJUSTED * prepared.cohort.n_genes) if exact_unadjusted else max(PFERS)
        run = engine.run(method.configure(pfer=pfer), prepared.cohort, options_of(record, progress=True))
        found = run.test(run.all_candidates(), None if permutations == "auto" else permutations)
        assert found is not None
        return run, found

    _, univariate = scan(test)
    de, followed = _significant(univariate)[-1], [] if gene is None else [prepared.genes.get_loc(str(gene))]
    sections = [Section("Data", as_keys(" ".join(prepared.all_notes), _KEYS))]
    for name, method in cast(dict[str, GeneMethod], methods).items():
        run, found = scan(method)
        sections.append(_counts_section(name, prepared, run, found, univariate, published))
        sections += _null_sections(name, run, prepared, found, de)
        dc = _significant(found)[-1]
        if not followed and dc.any():
            followed.append(np.lexsort([-found.ranking, de, ~dc])[0])
    if not followed:
        return [*sections, Section("Partners", "No gene was selected. Name one to follow with gene=NAME.")]
    return [*sections, partner_section(prepared, followed[0], test.configure(pfer=partner_pfer), group_size)]
