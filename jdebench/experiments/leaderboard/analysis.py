"""The analysis of `experiment=leaderboard`: one figure and one table, which lead its report."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from pydantic import DirectoryPath

from jdebench.report.formatting import MISSING, format_value
from jdebench.report.section import Plot, Section, Table
from jdebench.study.record import StudyRecord

from .estimates import BATCH, DECOYS, MOST_FDR, NORMAL, Leaderboard, Measure
from .figure import leaderboard_figure
from .replicated import replication_estimates

_MARGINAL = "simulator in ['circular', 'vshape']"
_JOINT_NORMAL = f"condition == '{NORMAL}' and not {_MARGINAL}"
_PLAIN = f"(real or condition == '{NORMAL}') and simulator in ['gap', 'onoff']"
_VALID = f"not condition.str.contains('{BATCH}')"


def _discovered(title: str, where: str, column: str = "") -> Measure:
    return Measure(title, "planted", "pair", "selected_recall", where, column)


def _fdr(where: str, column: str) -> Measure:
    return Measure("FDR with signal", "planted", "pair", "fdr", where, column, "error share")


_NULL_PAIRS = Measure("Null: a hit", "no signal", "pair", "any_selected", _VALID, "no signal", "error share")
_FALSE_GENES = Measure("False genes", "no signal", "gene", "selected", _VALID, "no signal", "error count")
_GENE_RECALL = Measure("Among the best k", "genes", "gene", "recall", column="{simulator}")
_F1 = Measure("F1", "recorded", "pair", "f1", column="recorded")

#: The figure's rows of panels. Measures of one title share a panel.
PANELS = {
    f"Planted pairs discovered at FDR 0.05 (%); orange where the achieved FDR is over {MOST_FDR:.0%}": [
        _discovered("Joint signal", _JOINT_NORMAL, "{simulator}"),
        _discovered("Marginal", _MARGINAL, "{simulator}"),
        _discovered(
            "Gap, distorted and real genes", f"simulator == 'gap' and condition != '{NORMAL}'", "{condition}"
        ),
        _discovered("On/off, the same", f"simulator == 'onoff' and condition != '{NORMAL}'", "{condition}"),
    ],
    "Errors (%), replication of each method's best pairs in real cohorts, and a known truth": [
        _NULL_PAIRS,
        _NULL_PAIRS._replace(where=f"not ({_VALID})", column=BATCH),
        _fdr(_PLAIN, "{simulator}"),
        _fdr(_MARGINAL, "marginal"),
        _fdr(f"condition == '{DECOYS}'", "{simulator}, decoys"),
        Measure("Replicated, joint (%)", "replication", "pair", "replicated_joint"),
        Measure("AUC gain (x 100)", "replication", "pair", "auc_gain", kind="gain"),
        _F1,
    ],
    "Changed genes found (%), and false selections (counts)": [
        _GENE_RECALL,
        _GENE_RECALL._replace(title="Selected", metric="selected_recall"),
        _FALSE_GENES,
        _FALSE_GENES._replace(grid="genes", metric="false_positives", where="", column="with signal"),
    ],
}
#: The table's columns.
NULL_HITS = _NULL_PAIRS._replace(title="Null data with a hit", column="")
NULL_GENES = _FALSE_GENES._replace(title="False genes in null data", column="")
CONTESTS = [
    _discovered("Gap, real genes", "real and simulator == 'gap'"),
    _discovered("On/off, real genes", "real and simulator == 'onoff'"),
    _discovered("Joint, normal genes", _JOINT_NORMAL),
    _discovered("Marginal, normal genes", _MARGINAL),
    _GENE_RECALL._replace(title="Genes among the best k", column=""),
]

FIGURE_CAPTION = (
    "Joint and marginal patterns are planted among independent normal genes; the other columns of the first "
    "row add outlying arrays or decoys, or plant among the genes of a real matrix. A pair is false unless "
    "it was planted, and a gene unless it was changed. Nominal rates are 5%, and pfer genes; one that is "
    "shown to be above nominal is bold. AUC gain is the pair's held-out AUC less that of its better gene. A "
    "pair method gives each gene its best pair's score, and k is the number of changed genes. SE is a "
    "panel's largest standard error. A dash marks a cell that was not run, or that failed."
)
TABLE_CAPTION = (
    "Means over data sets, with standard errors; leaderboard.csv adds the figure's cells, their numbers of "
    "data sets, and 95% intervals. Null data leave out the ignored batch, and ! marks a rate above nominal. "
    "The pair columns are the shares of the planted pairs that were discovered at FDR 0.05. Bold: the best, "
    "or not shown to be worse. A method has no mean unless it ran in every scenario of the column. "
    f"A share discovered has ! where the achieved FDR is over {MOST_FDR:g}, and is then never the best."
)


def _stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    parts = [part for part in parts if len(part)]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["measure", "method"])


def _ranked(board: Leaderboard, rows: pd.DataFrame) -> list[str]:
    """Pair methods, then gene methods; within each, those that hold their error rate, then by discovery."""
    methods = board.methods.drop_duplicates("method").set_index("method")
    shares = rows[rows["inflated"].ne(True)].pivot(index="method", columns="measure", values="estimate")
    shares = shares.reindex(index=methods.index, columns=[contest.title for contest in CONTESTS]).fillna(0)
    alarmed = rows.loc[rows["measure"].isin([NULL_HITS.title, NULL_GENES.title]) & rows["marked"], "method"]
    keys = pd.DataFrame({"gene": methods["level"] == "gene", "alarmed": methods.index.isin(alarmed)})
    joint, genes = shares.iloc[:, :3].sum(axis=1), shares.iloc[:, -1]
    keys["weakness"] = -genes.where(keys["gene"], joint)
    return list(keys.sort_values(list(keys)).index)


def _cell(row: pd.Series) -> str:
    text = f"{row['estimate']:.3f}" + (f" ({row['mcse']:.3f})" if row["mcse"] >= 0 else "")
    is_error = row["measure"] in (NULL_HITS.title, NULL_GENES.title)
    return f"{text}!" if row["marked" if is_error else "inflated"] else text


def _table(rows: pd.DataFrame, cells: pd.DataFrame, methods: list[str]) -> Table:
    texts = rows.assign(text=rows.apply(_cell, axis=1)).pivot(
        index="method", columns="measure", values="text"
    )
    shown = texts.reindex(index=methods, columns=rows["measure"].unique()).fillna(MISSING).reset_index()
    best = rows[rows["marked"] & rows["measure"].isin([contest.title for contest in CONTESTS])]
    bold = zip(map(methods.index, best["method"]), map(list(shown).index, best["measure"]), strict=True)
    return Table("leaderboard", _stacked([rows, cells]), TABLE_CAPTION, shown=shown, bold=frozenset(bold))


def _findings(rows: pd.DataFrame) -> str:
    null = rows[rows["measure"].isin([NULL_HITS.title, NULL_GENES.title])]
    if null.empty:
        found = ["Error rates on null data were not measured: that takes permutations, and effect 0."]
    elif null["marked"].any():
        alarmed = ", ".join(null.loc[null["marked"], "method"])
        found = [f"Above the nominal error rate on null data, and so ranked last: {alarmed}."]
    else:
        found = [
            "On null data, no method is shown to be above its nominal error rate, unless a batch is ignored."
        ]
    for contest in CONTESTS:
        part = rows[rows["measure"] == contest.title]
        part = part[part["marked"]]
        if len(part) and part["estimate"].max() > 0:
            best = part.loc[part["estimate"].idxmax()]
            close = ", ".join(part.loc[part["method"] != best["method"], "method"])
            found.append(
                f"{contest.title}: {best['method']} leads with {format_value(best['estimate'])}"
                + (f"; not shown to be worse: {close}." if close else ".")
            )
    return " ".join(found)


def _panels(estimates: Callable[[Measure], pd.DataFrame]) -> dict[str, dict[Measure, pd.DataFrame]]:
    """Under each heading, the cells of each panel that has any, by the panel's first measure."""
    rows = {}
    for heading, measures in PANELS.items():
        first = {measure.title: measure for measure in reversed(measures)}
        panels = {
            first[title]: _stacked([estimates(measure) for measure in measures if measure.title == title])
            for title in dict.fromkeys(measure.title for measure in measures)
        }
        rows[heading] = {measure: cells for measure, cells in panels.items() if len(cells)}
    return {heading: panels for heading, panels in rows.items() if panels}


def leaderboard(
    record: StudyRecord, replication: list[DirectoryPath] | DirectoryPath | None = None
) -> list[Section]:
    """Reads the grids named no signal, planted, genes and recorded, and replication's folders."""
    board = Leaderboard(record)
    folders = list(map(Path, replication if isinstance(replication, list) else filter(None, [replication])))

    def estimates(measure: Measure) -> pd.DataFrame:
        if measure.grid == "replication":
            found = replication_estimates(folders, measure)
            return found[found["method"].isin(board.methods["method"])] if folders else found
        return board.pooled_f1(measure) if measure.metric == "f1" else board.estimates(measure)

    rows = _stacked([estimates(measure) for measure in (NULL_HITS, NULL_GENES, *CONTESTS)])
    if rows.empty:
        return [Section("Leaderboard", "No scenario of the leaderboard has a result.", warning=True)]
    rows["inflated"] = rows.get("inflated", False)
    methods, panels = _ranked(board, rows), _panels(estimates)
    cells = _stacked([found for row in panels.values() for found in row.values()])
    figure = Plot("leaderboard", leaderboard_figure(panels, methods), FIGURE_CAPTION)
    return [Section("Leaderboard", _findings(rows), [_table(rows, cells, methods)], [figure], leads=True)]
