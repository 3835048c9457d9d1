"""The analysis of `experiment=leaderboard`: one figure and one table, which lead its report."""

from collections.abc import Iterator

import pandas as pd

from jdebench.report.formatting import format_value
from jdebench.report.section import Plot, Section, Table
from jdebench.study.record import StudyRecord

from .estimates import Leaderboard, Measure
from .figure import leaderboard_figure

BY_CONDITION, BY_SIMULATOR = ("condition",), ("simulator",)
_NULL_PAIRS = Measure("", "no signal", "pair", "any_selected", BY_CONDITION, "all", "error share")
_NULL_GENES = Measure("", "no signal", "gene", "selected", BY_CONDITION, "all", "error count")
_PATTERNS = Measure("Power", "patterns", "pair", "power")
_NEEDLES = Measure("Needles", "needles", "pair", "recall")
_MODULES = Measure("Modules", "modules", "gene", "power")


def _clean(measure: Measure, title: str) -> Measure:
    return measure._replace(title=title, across=BY_SIMULATOR, conditions="clean")


def _by_condition(measure: Measure, title: str) -> Measure:
    return measure._replace(title=title, across=BY_CONDITION)


#: The figure's rows of panels. Within each level, errors come first.
PANELS = {
    "Pairs: errors, then power on listed pairs": [
        _NULL_PAIRS._replace(title="Null data with a hit"),
        Measure("Decoys", "decoys", "pair", "decoy_.*", ("metric",), "all", "error share"),
        _clean(_PATTERNS, "Power, clean"),
        _by_condition(_PATTERNS, "Mean of patterns"),
    ],
    "Pairs: beyond the margins, and recall of planted pairs among all pairs": [
        _clean(_PATTERNS._replace(grid="margins"), "Power against margins"),
        _clean(_NEEDLES, "Recall, clean"),
        _by_condition(_NEEDLES, "Recall, mean of patterns"),
    ],
    "Genes: selections": [
        _NULL_GENES._replace(title="False genes, null data"),
        _NULL_GENES._replace(title="False genes, mean of modules", grid="modules", metric="false_positives"),
        _clean(_MODULES._replace(metric="selected_recall"), "Selected, clean"),
    ],
    "Genes: power, with each gene's best pair for a pair method": [
        _clean(_MODULES, "Modules, clean"),
        _by_condition(_MODULES, "Mean of modules"),
        _clean(_NEEDLES._replace(level="gene"), "Recall of planted genes, clean"),
    ],
}
#: The table's columns. Two measures of one title share a column.
COLUMNS = [
    *(
        null._replace(title="False alarms", across=(), conditions="valid")
        for null in (_NULL_PAIRS, _NULL_GENES)
    ),
    _PATTERNS,
    _PATTERNS._replace(title="Worst pattern", across=BY_SIMULATOR),
    _NEEDLES,
    _MODULES,
    Measure("Seconds", "time", None, "seconds", kind="time"),
]
#: A method's largest loss is looked for in the first of these that it runs in, at its own level.
CONTESTS = [
    measure._replace(title="Largest loss", across=("simulator", "condition"))
    for measure in (_PATTERNS, _NEEDLES, _MODULES)
]

FIGURE_CAPTION = (
    "Numbers are percentages, but for counts of false genes. Nominal rates are 5%, and pfer genes. An error "
    "rate is bold where it is shown to be above nominal; in the column 'batch' the batch is confounded with "
    "the class and ignored. A power is bold for the best of its column, and where paired differences do not "
    "show it to be worse. SE is a panel's largest standard error. Blank: the method does not run there."
)
TABLE_CAPTION = (
    "Means over simulators and conditions, with standard errors; leaderboard.csv adds the figure's cells and "
    "95% intervals. False alarms, on null data but for the unadjusted batch: the share of data sets with a "
    "pair at FDR 0.05, or the number of genes selected; ! marks one above nominal. Power: listed pairs. "
    "Needles: the share of planted pairs that top the list of all pairs. Modules: power at gene level. "
    "Seconds: one pass, without permutations. Largest loss: where the method is furthest behind the best. "
    "Bold: the best, or not shown to be worse."
)


def _largest_losses(board: Leaderboard) -> pd.DataFrame:
    levels, found = board.methods.groupby("method")["level"].first(), []
    for measure in CONTESTS:
        if len(rows := board.estimates(measure)):
            rows = rows[rows["method"].map(levels) == measure.level].dropna(subset="behind")
            found.append(rows.sort_values("behind", ascending=False, kind="stable"))
    return pd.concat(found).drop_duplicates("method") if found else pd.DataFrame()


def _table_rows(board: Leaderboard) -> Iterator[pd.DataFrame]:
    for measure in COLUMNS:
        if len(rows := board.estimates(measure)):
            # Of several columns the lowest is kept, if the method has them all. It is then no contest.
            rows = rows[rows.groupby("method")["column"].transform("size") == rows["column"].nunique()]
            rows = rows.sort_values("estimate", kind="stable").drop_duplicates("method")
            yield rows.assign(marked=False) if measure.across else rows
    yield _largest_losses(board)


def _cell(row: pd.Series) -> str:
    if row["measure"] == "Largest loss":
        return f"{row['behind']:.2f} to {row['best']} ({row['column']})"
    if row["measure"] == "Seconds":
        return f"{row['estimate']:.2g}" + (f" ({row['mcse']:.1g})" if row["mcse"] >= 0 else "")
    text = f"{row['estimate']:.3f}" + (f" ({row['mcse']:.3f})" if row["mcse"] >= 0 else "")
    mark = "!" if row["measure"] == "False alarms" and row["marked"] else ""
    return f"{text} {row['column']}".strip() + mark


def _ranked(board: Leaderboard, rows: pd.DataFrame) -> list[str]:
    """Pair methods, then gene methods; within each, those that hold their error rate, and then by power."""
    methods = board.methods.drop_duplicates("method").set_index("method")
    power = rows.pivot(index="method", columns="measure", values="estimate")
    power = power.reindex(index=methods.index, columns=["Power", "Modules"])
    alarmed = rows.loc[(rows["measure"] == "False alarms") & rows["marked"], "method"]
    keys = pd.DataFrame({"gene": methods["level"] == "gene", "alarmed": methods.index.isin(alarmed)})
    keys["weakness"] = -power["Modules"].where(keys["gene"], power["Power"])
    return list(keys.sort_values(list(keys)).index)


def _table(rows: pd.DataFrame, cells: pd.DataFrame, methods: list[str]) -> Table:
    texts = rows.assign(text=rows.apply(_cell, axis=1)).pivot(
        index="method", columns="measure", values="text"
    )
    shown = texts.reindex(index=methods, columns=rows["measure"].unique()).fillna("").reset_index()
    best = rows[rows["marked"] & rows["measure"].isin(["Power", "Needles", "Modules"])]
    bold = zip(map(methods.index, best["method"]), map(list(shown).index, best["measure"]), strict=True)
    everything = pd.concat([rows, cells], ignore_index=True)
    return Table("leaderboard", everything, TABLE_CAPTION, shown=shown, bold=frozenset(bold))


def _findings(board: Leaderboard, rows: pd.DataFrame) -> str:
    def marked(measure: str) -> pd.DataFrame:
        return rows[(rows["measure"] == measure) & rows["marked"]].sort_values("estimate", ascending=False)

    alarmed = ", ".join(marked("False alarms")["method"])
    if not (rows["measure"] == "False alarms").any():
        found = ["Error rates were not measured: that takes permutations, and effect 0."]
    elif alarmed:
        found = [f"Above the nominal error rate on null data, and so ranked last: {alarmed}."]
    else:
        found = [
            "On null data, no method is shown to be above its nominal error rate, unless a batch is ignored."
        ]
    leads = {"Power": "on listed pairs", "Needles": "among all pairs", "Modules": "at gene level"}
    for measure, where in leads.items():
        if len(best := marked(measure)):
            names = ", ".join(f"{row.method} ({format_value(row.estimate)})" for row in best.itertuples())
            found.append(f"Best {where}: {names}.")
    if board.record.timed_on:
        found.append(f"Timed on {board.record.timed_on}.")
    return " ".join(found)


def leaderboard(record: StudyRecord) -> list[Section]:
    """Reads the grids named no signal, patterns, margins, decoys, needles, modules and time."""
    board = Leaderboard(record)
    parts = [part for part in _table_rows(board) if len(part)]
    if not parts:
        return [Section("Leaderboard", "No scenario of the leaderboard has a result.", warning=True)]
    rows = pd.concat(parts, ignore_index=True)
    methods = _ranked(board, rows)
    panels = {
        title: {measure: found for measure in measures if len(found := board.estimates(measure))}
        for title, measures in PANELS.items()
    }
    panels = {title: row for title, row in panels.items() if row}
    cells = pd.concat([pd.DataFrame(), *(found for row in panels.values() for found in row.values())])
    figures = [Plot("leaderboard", leaderboard_figure(panels, methods), FIGURE_CAPTION)] if panels else []
    return [
        Section("Leaderboard", _findings(board, rows), [_table(rows, cells, methods)], figures, leads=True)
    ]
