"""Arevalillo and Navarro 2011, Figures 9 to 13 and Table 2: the block search and its rivals on real data.

The forest and the folds are random, so the analysis is repeated. Figures and Table 2 show the first run.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.contracts.simulator import InputFile
from jdebench.core.errors import JdebenchError
from jdebench.core.estimates import Estimate
from jdebench.core.names import first_few
from jdebench.core.progress import progress_bar
from jdebench.core.seeds import derive_seed
from jdebench.engine.pair_run import PairRun
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.papers.running import options_of
from jdebench.papers.verdict import Verdict, claim, compare, verdict_section
from jdebench.preprocess import Transform
from jdebench.preprocess.expression import Expression
from jdebench.preprocess.load import load_expression
from jdebench.preprocess.prepare import Prepared, prepare
from jdebench.report import style
from jdebench.report.section import Plot, Section, Table
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .common import block_search, heat_matrices, pair_errors, union_of

NamedPair = tuple[str, str]

_KEYS = {key: key for key in ("samples", "class_column", "contrast", "transform")}


def preprocess(data: str, samples: str | None, outliers: list[str], **reading: Any) -> Expression:
    """Log, standardise the arrays, drop the outlying samples, standardise the genes, and drop copies."""
    with errors_as_keys(_KEYS):
        loaded = load_expression(data, samples, standardize="arrays", **reading)
    if absent := [name for name in outliers if name not in loaded.X.index]:
        raise JdebenchError(
            f"The data has no sample named {first_few(absent)}. For other data, set 'outliers=[]'."
        )
    assert loaded.y is not None and loaded.labels is not None
    kept = ~loaded.X.index.isin(outliers)
    X = loaded.X[kept]
    copies = X.T.duplicated().to_numpy()
    X = X.loc[:, ~copies]
    notes = [as_keys(note, _KEYS) for note in loaded.notes]
    if outliers:
        notes.append(f"Dropped the samples {', '.join(outliers)}.")
    if copies.any():
        notes.append(f"Dropped the copies of earlier genes: {first_few(loaded.X.columns[copies])}.")
    notes.append("Standardised each gene.")
    standardised = (X - X.mean()) / X.std().replace(0, 1)
    matrix = loaded.matrix.with_samples(kept).with_genes(~copies).adjusted(standardised.to_numpy())
    return replace(loaded, matrix=matrix, y=loaded.y[kept], labels=loaded.labels[kept], notes=notes)


@dataclass(frozen=True)
class _Run:
    """One forest and one set of folds."""

    data: Prepared
    #: The block search, on all genes.
    search: PairRun
    #: The genes that the forest left, and the other methods on those.
    left: Prepared
    rivals: dict[str, PairRun]
    gene_rivals: dict[str, engine.Run]

    @classmethod
    def of(
        cls, loaded: Expression, search: PairMethod, rivals: dict[str, Method], options: engine.Options
    ) -> "_Run":
        data = left = prepare(loaded, unit="none")
        found = engine.run(search, data.cohort, options)
        if forest := found.details.get("forest"):
            left = prepare(
                loaded, unit="none", genes=data.genes[np.sort(forest["gene"][~forest["set_aside"]])].tolist()
            )
        runs: dict[str, dict[str, Any]] = {"pair": {}, "gene": {}}
        for name, method in rivals.items():
            runs[method.level][name] = engine.run(method, left.cohort, options)
        return cls(data, found, left, runs["pair"], runs["gene"])

    def _names(self, scan: PairRun) -> pd.Index:
        return self.data.genes if scan is self.search else self.left.genes

    def best(self, scan: PairRun, count: int) -> list[NamedPair]:
        names = self._names(scan)
        return [(names[a], names[b]) for a, b in scan.top(count).candidates]

    def standing(self, scan: PairRun, pairs: list[NamedPair]) -> tuple[np.ndarray, np.ndarray]:
        """Scores and ranks; NaN for a pair with a gene that is set aside, or is not in the data."""
        present = np.array([set(pair) <= set(self.left.genes) for pair in pairs], bool)
        names = self._names(scan)
        columns = np.array([names.get_indexer(pair) for pair in pairs], np.intp).reshape(-1, 2)[present]
        scores, ranks = np.full((2, len(pairs)), np.nan)
        scores[present], ranks[present] = scan.score(columns), scan.ranks(columns)
        return scores, ranks


def _scree_figure(forest: dict[str, np.ndarray]) -> Plot:
    with style.new_figure() as (figure, axes):
        axes[0, 0].plot(np.arange(1, len(forest["gene"]) + 1), forest["importance"])
        axes[0, 0].axvline(forest["set_aside"].sum(), **style.GUIDE)
        axes[0, 0].set(xlabel="Rank of gene", ylabel="Mean decrease in Gini impurity")
    return Plot("figure_9_forest", figure, "Figure 9. The forest's genes left of the line are set aside.")


def _scatter_figure(data: Prepared, name: str, pairs: list[NamedPair], caption: str) -> Plot:
    from jdebench.report.scan.figures import pair_scatters

    columns = np.array([data.genes.get_indexer(pair) for pair in pairs])
    figure = pair_scatters(
        data.cohort.X, data.cohort.y, columns, data.genes, data.class_names, columns=4, principal_axes=False
    )
    return Plot(name, figure, caption)


def _first_run(run: _Run, search: str, published: dict[str, list[NamedPair]], shown: int) -> Section:
    details, names = run.search.details, run.data.genes
    figures = [_scree_figure(details["forest"])] if "forest" in details else []
    places = range(min(run.search.method.settings["keep"], len(details["block_pairs"]["rank"]), 12))
    unions = [union_of(run.search, place) for place in places or [0]]
    panels = [(f"Rank {k + 1}", list(names[u]), pair_errors(run.search, u)) for k, u in enumerate(unions)]
    figures.append(
        heat_matrices("figure_10_blocks", panels, "Figure 10. QDA's errors in the best pairs of blocks.")
    )

    selections = {name: run.best(scan, shown) for name, scan in ({search: run.search} | run.rivals).items()}
    if theirs := [pair for pair in published.get(search, []) if set(pair) <= set(names)]:
        caption = "Figure 11. The pairs that the paper's search found."
        figures.append(_scatter_figure(run.data, "figure_11_published", theirs, caption))
    for k, (name, pairs) in enumerate(selections.items()):
        if pairs:
            caption = f"After Figures 11 to 13. The best pairs of {name} here."
            figures.append(_scatter_figure(run.data, f"best_pairs_{k + 1}", pairs, caption))

    selections |= {f"{name} in the paper": pairs for name, pairs in published.items()}
    rows = [(name, *pair) for name, pairs in selections.items() for pair in pairs if set(pair) <= set(names)]
    table = pd.DataFrame(rows, columns=["selected by", "gene_a", "gene_b"])
    for name, scan in run.rivals.items():
        table[name], table[f"{name} rank"] = run.standing(scan, [row[1:] for row in rows])
    formats = dict.fromkeys(run.rivals, ".3f") | {f"{name} rank": ",.1f" for name in run.rivals}
    caption = "Table 2. Each selection under every score; n/a where the forest set a gene aside"
    tables = [Table("table_2_selections", table, caption, formats=formats)]
    if "forest" in details:
        forest = pd.DataFrame(details["forest"]).query("set_aside").drop(columns="set_aside")
        forest["gene"] = names[forest["gene"]]
        tables.append(Table("table_1_set_aside", forest, "Table 1. The genes set aside", max_rows=10))
    text = " ".join(run.data.all_notes)
    return Section("Figures 9 to 13 and Table 2", text, tables, figures)


def _best_genes(run: _Run, shown: int) -> list[Section]:
    """A gene method has no pairs to show."""
    rows = []
    for name, rival in run.gene_rivals.items():
        genes, scores = rival.top(shown)
        rows += [(name, *best) for best in zip(run.left.genes[genes[:, 0]], scores, strict=True)]
    table = Table(
        "best_genes", pd.DataFrame(rows, columns=["method", "gene", "score"]), "Among the genes left"
    )
    return [Section("Best genes", tables=[table])] if rows else []


def _published_ranks(run: _Run, search: str, published: dict[str, list[NamedPair]]) -> pd.DataFrame:
    """Every published pair under every method, in one run."""
    chosen = pd.DataFrame(
        [(name, len(pairs), " and ".join(pair)) for name, pairs in published.items() for pair in pairs],
        columns=["selected by", "listed", "pair"],
    )
    pairs, parts = [pair for listed in published.values() for pair in listed], []
    chosen["in data"] = [set(pair) <= set(run.data.genes) for pair in pairs]
    for name, scan in ({search: run.search} | run.rivals).items():
        score, rank = run.standing(scan, pairs)
        parts.append(chosen.assign(method=name, score=score, rank=rank))
    return pd.concat(parts)


def _against_the_paper(ranks: pd.DataFrame, search: str, genes_left: Verdict) -> Section:
    verdicts = [genes_left]
    own = ranks[(ranks["method"] == ranks["selected by"]) & (ranks["method"] != search)]
    for (name, listed, pair), rows in own.groupby(["method", "listed", "pair"], sort=False):
        says = f"{pair} is among the best {listed} of {name}: its rank"
        verdicts.append(claim(says, Estimate.mean_of(rows["rank"].dropna()), at_most=listed))
    theirs = ranks[ranks["selected by"] == search]
    for pair, rows in theirs[theirs["method"] == search].groupby("pair", sort=False):
        says = f"{pair} lies in the best pairs of blocks: share of runs"
        # The standard error is that of a share of one half: the runs' own is 0 whenever they all agree.
        found = Estimate((rows["score"] > 0).mean(), 0.5 / np.sqrt(len(rows)))
        verdicts.append(claim(says, found if rows["in data"].all() else np.nan, at_least=0.5))
    text = (
        "Our text of the paper lacks Table 2, so we test what its prose and captions say. A rank "
        "is the mean over the runs whose forest left both genes. The paper's own search was one run, which "
        "hangs on its forest and folds; we read it as a claim that its pairs are found more often than not."
    )
    section = verdict_section("published_colon", "The colon analysis against the paper", verdicts, text)
    summary = (
        ranks[ranks["method"] != search]
        .groupby(["selected by", "pair", "method"], sort=False)
        .agg(
            runs=("rank", "count"),
            score=("score", "mean"),
            best_rank=("rank", "min"),
            median_rank=("rank", "median"),
            worst_rank=("rank", "max"),
        )
    )
    caption = "Where the paper's pairs rank among all pairs, over the runs whose forest left both genes"
    return replace(
        section, tables=[*section.tables, Table("published_pairs", summary.reset_index(), caption)]
    )


def analyse(
    record: StudyRecord,
    *,
    data: InputFile,
    samples: InputFile | None,
    class_column: str | None,
    contrast: tuple[Any, Any] | None,
    transform: Transform,
    outliers: list[str],
    search: str,
    shown: Annotated[int, Field(ge=1, le=12)],
    published_pairs: dict[str, list[NamedPair]],
    published_genes_left: int,
) -> list[Section]:
    """`search` names the block search; the other `methods` get the genes that its forest leaves."""
    config = record.config
    loaded = preprocess(
        data, samples, outliers, class_column=class_column, contrast=contrast, transform=transform
    )
    method = block_search(config, search)
    rivals = {name: rival for name, rival in configured_methods(config).items() if name != search}
    is_papers_data = any(
        set(pair) <= set(loaded.X.columns) for pairs in published_pairs.values() for pair in pairs
    )
    sections, ranks = [], []
    runs = config["replicates"] if is_papers_data else 1
    with progress_bar(runs, "Forests and searches", unit="run") as bar:
        for number in range(runs):
            run = _Run.of(
                loaded, method, rivals, options_of(record, seed=derive_seed(config["seed"], number))
            )
            if number == 0:
                sections += [_first_run(run, search, published_pairs, shown), *_best_genes(run, shown)]
            ranks.append(_published_ranks(run, search, published_pairs))
            bar.update()
    if is_papers_data:
        genes_left = compare("Genes left for the search", published_genes_left, len(run.left.genes))
        sections.append(_against_the_paper(pd.concat(ranks), search, genes_left))
    return sections
