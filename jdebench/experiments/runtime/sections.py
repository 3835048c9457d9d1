"""The figures and tables of `experiment=runtime`."""

import pandas as pd

from jdebench.core.estimates import estimates_by_group
from jdebench.core.names import counted
from jdebench.report import style
from jdebench.report.formatting import format_estimate, format_value, spread
from jdebench.report.section import Plot, Section, Table

_PLACE = ["method", "level", "against", "genes", "samples"]
_QUANTITIES = {"seconds": "Seconds", "megabytes": "Peak memory (MB)"}
_OTHER = {"genes": "samples", "samples": "genes"}


def _figure(level: str, means: pd.DataFrame, names: list[str]) -> Plot:
    styles = {name: look for name, look in style.method_styles(names).items() if name in set(means["method"])}
    with style.new_figure(2, 2, size=(style.PAGE_WIDTH, 4.8), sharex="col") as (figure, axes):
        for column, (against, part) in enumerate(means.groupby("against")):
            for panel, (quantity, label) in zip(axes[:, column], _QUANTITIES.items(), strict=True):
                for name, line in part.groupby("method", sort=False):
                    panel.plot(line[against], line[quantity], **styles[name].line)
                style.log_scale(panel, "x")
                style.log_scale(panel, "y")
                panel.set_ylabel(label)
            axes[0, column].set_title(f"{part[_OTHER[against]].iloc[0]:,} {_OTHER[against]}")
            axes[1, column].set_xlabel(against.capitalize())
        style.method_legend(figure, styles)
    return Plot(f"growth_{level}", figure, f"Time and peak memory of {level} methods, on logarithmic axes.")


def _size_tables(means: pd.DataFrame) -> list[Table]:
    tables = []
    for against, part in means.groupby("against"):
        texts = {
            "seconds": map(format_estimate, part["seconds"], part["seconds_se"]),
            "megabytes": map(format_value, part["megabytes"]),
        }
        part = part.assign(size=[f"{size:,} {against}" for size in part[against]])
        for quantity, label in _QUANTITIES.items():
            cells = part["status"].where(part["status"] != "done", list(texts[quantity]))
            shown = spread(part, cells, ["method"], "size").reset_index()
            caption = f"{label} at {part[_OTHER[against]].iloc[0]:,} {_OTHER[against]}."
            if quantity == "seconds":
                caption += " Standard errors are in parentheses."
            name, printed = f"{quantity}_by_{against}", (quantity, against) == ("seconds", "genes")
            tables.append(Table(name, part.drop(columns="size"), caption, shown=shown, printed=printed))
    return tables


def _exponent_table(exponents: pd.DataFrame) -> Table:
    shown = pd.DataFrame(index=pd.Index(exponents["method"].unique(), name="method"))
    for against, part in exponents.set_index("method").groupby("against"):
        for quantity in ("time", "memory"):
            shown[f"{quantity} by {against}"] = part[quantity].combine(
                part[f"{quantity}_se"], format_estimate
            )
        shown[f"{against} fitted"] = part["fitted from"]
    caption = (
        "Growth exponents: slopes of log time and log memory on log size, with standard errors. "
        "An exponent of 2 means four times the cost at twice the size."
    )
    return Table("growth_exponents", exponents, caption, shown=shown.reset_index())


def growth_sections(
    measured: pd.DataFrame, exponents: pd.DataFrame, *, top: int, timed_on: str
) -> list[Section]:
    sizes = measured.groupby([*_PLACE, "status"], sort=False)
    means = estimates_by_group(sizes["seconds"])[["estimate", "mcse"]].set_axis(
        ["seconds", "seconds_se"], axis=1
    )
    means = means.assign(megabytes=sizes["megabytes"].first()).reset_index()
    names, done = list(measured["method"].unique()), means[means["status"] == "done"]
    text = (
        f"Timed on {timed_on}. Each method scores normal noise, compiled and without permutations: a pair "
        f"method finds its best {top:,} of all pairs, and a gene method scores every gene. Memory is the "
        "peak that the job allocates through Python, NumPy and Numba, beyond the data, plus that of any "
        "program that it starts."
    )
    figures = [_figure(level, part, names) for level, part in reversed(list(done.groupby("level")))]
    sections = [
        Section(
            "Growth of time and memory", text, [_exponent_table(exponents), *_size_tables(means)], figures
        )
    ]
    lost = measured.loc[measured["status"] != "done", ["method", "genes", "samples", "status", "cause"]]
    if len(lost):
        failed = bool((lost["status"] == "failed").any())
        lost = lost.sort_values("status", kind="stable")
        table = Table("sizes_not_run", lost, "Each size and its cause.", printed=failed)
        text = f"{counted(len(lost), 'size')} gave no timing. To run slower ones, raise max_seconds."
        sections.append(Section("Sizes not run", text, [table], failed=failed))
    return sections
