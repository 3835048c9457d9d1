"""The analysis of one two-class data set in Dettling et al. 2005: Tables 1-3 and Figures 2-6."""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from jdebench import engine
from jdebench.contracts.simulator import InputFile
from jdebench.core.errors import JdebenchError, Unsuitable
from jdebench.papers.running import options_of
from jdebench.papers.verdict import HOW_TO_READ, verdict_table
from jdebench.preprocess.prepare import Prepared
from jdebench.report.scan import figures as scan_figures
from jdebench.report.section import Plot, Section, Table
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .figures import permutation_tails, score_densities
from .findings import SHARES, Agreement, Finding, agreements_with_rivals, find, pair_method, verdicts_on
from .sources import read_source


def _best_pairs_section(found: Finding, data: Prepared) -> Section:
    (pairs, score), genes = found.best, found.leading_genes
    names = data.genes.to_numpy()
    tail = [found.null.scores_exceeding(value).value / found.null.n_pairs for value in score]
    columns = {"gene_a": names[pairs[:, 0]], "gene_b": names[pairs[:, 1]], **found.correlations(pairs)}
    table = Table(
        f"dettling_best_pairs_{found.name}",
        pd.DataFrame(columns | {"score": score, "tail_p": tail}),
        f"Tables 1-2: the best pairs by {found.name}; tail_p is the share of the null that scores higher.",
        formats={"r": ".3f", "r0": ".3f", "r1": ".3f", "score": ".4f"},
    )
    titles = [f"pair {place}, score {value:.3g}" for place, value in enumerate(score, 1)]
    scatters = scan_figures.pair_scatters(
        data.cohort.X, data.cohort.y, pairs, list(names), data.class_names, titles=titles
    )
    matrix, (rows, others) = np.zeros((len(genes),) * 2), np.triu_indices(len(genes), 1)
    matrix[rows, others] = matrix[others, rows] = found.scan.score(genes[np.column_stack([rows, others])])
    figures = [
        Plot(
            f"dettling_pairs_{found.name}",
            scatters,
            "Figures 2 and 4: the best pairs, with each gene alone along the edges and each class's first "
            "principal component.",
        ),
        Plot(
            f"dettling_heat_map_{found.name}",
            scan_figures.heat_map(matrix, list(names[genes]), found.name),
            f"Figure 3: scores among the first {len(genes)} genes of the best pairs, clustered.",
        ),
    ]
    return Section(f"Best pairs by {found.name}", tables=[table], figures=figures)


def _permutation_section(findings: list[Finding]) -> Section:
    rows = []
    for found in findings:
        for share, count in zip(SHARES, found.exceeding, strict=True):
            expected = share * found.null.n_pairs or np.nan
            rows.append((found.name, share, int(count.value), count.error, count.value / expected))
    frame = pd.DataFrame(rows, columns=["method", "quantile", "pairs", "mcse", "observed/expected"])
    caption = "Table 3: pairs that exceed an upper quantile of the null; 0 is its maximum."
    tails = permutation_tails({found.name: (found.null.tail, found.best.score) for found in findings})
    return Section(
        "Permutation analysis",
        f"The null is the mean within rank of the scores under {findings[0].null.permutations} permutations "
        "of the labels. Standard errors follow from the spread of those permutations.",
        [Table("dettling_table_3", frame, caption, formats={"mcse": ".1f"})],
        [
            Plot(
                "dettling_figure_5",
                tails,
                "Figure 5: the null's upper tail. Dashed lines are the best pairs.",
            )
        ],
    )


def _agreement_section(agreements: dict[tuple[str, str], Agreement]) -> Section:
    rows = [(*names, found.correlation, found.pairs) for names, found in agreements.items()]
    frame = pd.DataFrame(rows, columns=["method", "against", "correlation", "pairs"])
    figure = score_densities({names: (found.counts, found.extent) for names, found in agreements.items()})
    return Section(
        "Comparison with predictive modelling",
        tables=[
            Table("dettling_figure_6", frame, "Figure 6: Pearson correlation between two scores of a pair.")
        ],
        figures=[Plot("dettling_figure_6", figure, "Figure 6: darker cells hold more pairs.")],
    )


def analyse(
    record: StudyRecord,
    *,
    data: InputFile,
    samples: InputFile | None,
    dataset: str,
    annotation: InputFile | None,
    reading: dict[str, Any],
    permutations: Annotated[int, Field(ge=2, le=100_000)],
    rivals: dict[str, str] | None,
    most_compared_pairs: Annotated[int, Field(ge=100, le=50_000_000)],
    known: dict[str, dict[str, Any]],
) -> list[Section]:
    prepared, published = read_source(
        data, samples, dataset=dataset, known=known, annotation=annotation, reading=reading
    )
    classes = [
        f"{name} ({size})"
        for name, size in zip(prepared.class_names, prepared.cohort.class_sizes, strict=True)
    ]
    notes = [*prepared.all_notes, "Class 0 is {}, and class 1 is {}.".format(*classes)]
    options, findings, declined = options_of(record, progress=True), [], []
    for name, method in configured_methods(record.config).items():
        try:
            scan = engine.run(pair_method(method), prepared.cohort, options)
            findings.append(find(name, scan, permutations))
        except Unsuitable as reason:
            declined.append(str(reason))
            continue
        if tied := len(scan.scorer.tied_genes):
            notes.append(f"{name} leaves {tied:,} genes unranked: they have too many ties in a class.")
    if not findings:
        raise JdebenchError(" ".join(["No method can analyse this data.", *declined]))
    sections = [Section("Data", " ".join(notes))]
    if declined:
        sections.append(Section("Methods left out", " ".join(declined), warning=True))
    sections += [_best_pairs_section(found, prepared) for found in findings]
    sections.append(_permutation_section(findings))
    agreements = agreements_with_rivals(findings, rivals or {}, most_compared_pairs, options)
    if agreements:
        sections.append(_agreement_section(agreements))
    tables = [
        verdict_table(
            f"published_{found.name}",
            list(verdicts_on(found, prepared.genes, agreements, published[found.name])),
            found.name,
        )
        for found in findings
        if found.name in published
    ]
    if tables:
        sections.append(Section("Against the paper", f"{published['remarks']}\n\n{HOW_TO_READ}", tables))
    return sections
