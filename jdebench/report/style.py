"""The look of every figure: journal sizes, plain text, and one colour, marker and line per method."""

import colorsys
import io
import itertools
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from jdebench.contracts import catalog

from .fonts import plain_fonts

#: Inches across a journal's page and one of its two columns.
PAGE_WIDTH, COLUMN_WIDTH = 7.0, 3.4
DOTS_PER_INCH = 200

#: Okabe and Ito's colour-blind safe set, for whatever is not a method.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
CLASS_COLORS = COLORS[:2]
#: For reference lines, such as chance or the nominal level.
GUIDE: dict[str, Any] = {"color": "#888888", "linewidth": 0.6, "linestyle": (0, (3, 2)), "zorder": 0}

#: Red and black are kept for users' methods. A built-in has the `_style_` of its entry in conf/.
OWN_COLORS = ("#d7191c", "#000000", "#ff6e3a", "#800020", "#e0219c")
#: For a built-in that declares no style.
_SPARE_COLORS = ("#223388", "#00b0b0", "#bbaa00", "#8899bb", "#336600", "#bb88cc", "#aa9988", "#336677")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*")
_LINES = ("-", "--", "-.", ":")

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titley": 1.0,  # A fixed position saves measuring every tick label again.
    "axes.titlepad": 4,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.use_mathtext": False,
    "axes.prop_cycle": cycler(color=COLORS),
    "figure.labelsize": 8,
    "figure.titlesize": 9,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.fonttype": "none",  # Text stays text, which a drawing program can edit.
    "svg.hashsalt": "jdebench",
    "savefig.bbox": "standard",
}


class MethodStyle(NamedTuple):
    color: str
    marker: str
    linestyle: str

    @property
    def line(self) -> dict[str, Any]:
        """Keyword arguments for `plot` and `errorbar`."""
        return self._asdict()


@cache
def _built_in_styles() -> dict[str, MethodStyle]:
    declared = {name: catalog.entry("method", name).get("_style_") for name in catalog.names("method")}
    styles = {name: MethodStyle(*one) for name, one in declared.items() if one}
    # Colour is never the only difference.
    taken = {one[1:] for one in styles.values()}
    free = ((marker, line) for line in _LINES[:3] for marker in _MARKERS[1:] if (marker, line) not in taken)
    for name, color, rest in zip(
        sorted(declared.keys() - styles), itertools.cycle(_SPARE_COLORS), itertools.cycle(free)
    ):
        styles[name] = MethodStyle(color, *rest)
    return styles


def shades(color: str, count: int) -> list[str]:
    """From light to dark, and turning a little in hue, so that variants differ but look related."""
    if count == 1:
        return [color]
    hue, _, saturation = colorsys.rgb_to_hls(*to_rgb(color))
    steps = [step / (count - 1) for step in range(count)]
    return [
        to_hex(colorsys.hls_to_rgb((hue + 0.06 - 0.13 * step) % 1, 0.58 - 0.36 * step, saturation))
        for step in steps
    ]


def method_styles(names: Iterable[str], methods: Mapping[str, str] | None = None) -> dict[str, MethodStyle]:
    """Choose a different style for each name. A built-in method has the same one in every figure.

    Args:
        names: The methods, or variants of methods.
        methods: Each variant's method. The variants of one method get shades of its colour.

    Returns:
        For each name, its `color`, `marker` and `linestyle`; `line` has all three as keywords for `plot`.

    Examples:
        >>> sorted(method_styles(["synergy", "mine"])["mine"].line)
        ['color', 'linestyle', 'marker']
    """
    method_of = {name: (methods or {}).get(name, name) for name in names}
    base = dict(_built_in_styles())
    for place, method in enumerate(dict.fromkeys(m for m in method_of.values() if m not in base)):
        line = _LINES[0] if place == 0 else _LINES[-1]
        base[method] = MethodStyle(OWN_COLORS[place % len(OWN_COLORS)], _MARKERS[place % len(_MARKERS)], line)
    styles = {}
    for method in set(method_of.values()):
        variants = [name for name in method_of if method_of[name] == method]
        color, marker, line = base[method]
        for place, (name, shade) in enumerate(zip(variants, shades(color, len(variants)), strict=True)):
            styles[name] = MethodStyle(
                shade,
                _MARKERS[(_MARKERS.index(marker) + place) % len(_MARKERS)],
                _LINES[(_LINES.index(line) + place) % len(_LINES)],
            )
    return {name: styles[name] for name in method_of}


def method_style(name: str) -> MethodStyle:
    return method_styles([name])[name]


@contextmanager
def styled(changes: Mapping[Any, Any] | None = None) -> Iterator[None]:
    with matplotlib.rc_context(_SETTINGS | dict(changes or {})), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes; the tables still hold it.
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        yield


class _StyledFigure(Figure):
    """Keeps the style when saved later (ticks are made late), and shows itself in a notebook."""

    changes: Mapping[str, Any] | None = None
    #: Of a study's figure: a caption for a paper.
    caption = ""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with styled(self.changes):
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=130)
        return png.getvalue()


@contextmanager
def blank_figure(width: float, font: str, size: float) -> Iterator[Figure]:
    """A figure without axes or layout, whose text is all of one size."""
    sized = ("font.size", "axes.titlesize", "legend.fontsize", "xtick.labelsize", "ytick.labelsize")
    changes = dict.fromkeys(sized, size) | {"font.family": font, "xtick.major.pad": 2, "ytick.major.pad": 2}
    with styled(changes):
        figure = _StyledFigure(figsize=(width, 1), dpi=DOTS_PER_INCH)
        figure.set_layout_engine("none")
        figure.changes = changes
        FigureCanvasAgg(figure)
        yield figure


@contextmanager
def new_figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **subplots: Any
) -> Iterator[tuple[Figure, Any]]:
    """Start a figure in the report's style. Draw inside the `with` block, since the style ends with it.

    Args:
        rows: Rows of panels.
        columns: Columns of panels.
        size: Width and height, in inches.
        **subplots: Options of Matplotlib's `Figure.subplots`.

    Yields:
        The figure, and its (rows, columns) array of axes.

    Examples:
        >>> with new_figure(1, 2) as (figure, axes):
        ...     lines = axes[0, 1].plot([0, 1], [0, 1])
    """
    default = (min(PAGE_WIDTH, COLUMN_WIDTH * columns), 0.7 + (1.9 if columns < 4 else 1.5) * rows)
    with styled():
        figure = _StyledFigure(figsize=size or default, dpi=DOTS_PER_INCH, layout="constrained")
        FigureCanvasAgg(figure)
        yield figure, figure.subplots(rows, columns, squeeze=False, **subplots)


@contextmanager
def new_panels(
    count: int, columns: int, *, each: tuple[float, float] | None = None, margin: float = 0, **subplots: Any
) -> Iterator[tuple[Figure, list[Any]]]:
    """Like `new_figure`, for a list of `count` axes. `each` is one's size, and `margin` adds to the width."""
    columns = min(columns, count)
    rows = -(-count // columns)
    size = (min(PAGE_WIDTH, margin + each[0] * columns), each[1] * rows) if each else None
    with new_figure(rows, columns, size=size, **subplots) as (figure, grid):
        for unused in grid.flat[count:]:
            unused.remove()
        yield figure, list(grid.flat[:count])


def method_legend(figure: Figure, styles: Mapping[str, MethodStyle]) -> None:
    """One legend under the panels. The figure grows by its height, so the panels keep theirs."""
    width, height = figure.get_size_inches()
    longest = max(map(len, styles), default=0)
    columns = max(1, min(len(styles), int(width / (0.55 + 0.058 * longest))))
    handles = [Line2D([], [], **style.line) for style in styles.values()]
    legend = figure.legend(
        handles, ["."] * len(styles), loc="outside lower center", ncols=columns, handlelength=2.8
    )
    # Set afterwards, since matplotlib may drop a label that starts with an underscore.
    for text, name in zip(legend.get_texts(), styles, strict=True):
        text.set_text(name)
    figure.set_size_inches(width, height + 0.15 * -(-len(styles) // columns))


def log_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """A logarithmic axis with plain numbers (matplotlib's own labels need mathtext). Call after plotting."""
    getattr(axes, f"set_{which}scale")("log")
    axis = getattr(axes, f"{which}axis")
    low, high = sorted(axis.get_view_interval())
    steps = (1,) if high > 300 * low else (1, 2, 5) if high > 4 * low else range(1, 10)
    axis.set_major_locator(LogLocator(subs=steps, numticks=9))
    axis.set_major_formatter(FuncFormatter(lambda v, _: f"{v:,.0f}" if 1 <= v < 1e7 else f"{v:g}"))
    axis.set_minor_locator(NullLocator())


def save_figure(
    figure: Figure, stem: Path, formats: Iterable[str] = ("pdf",), dpi: int = DOTS_PER_INCH
) -> None:
    """Write `stem`.png, and `stem` in each other format."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    with styled():
        # Lay out once, and not again for each format.
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(f"{stem}.png", dpi=dpi, pil_kwargs={"compress_level": 3})
        if "svg" in formats:
            figure.savefig(f"{stem}.svg", dpi=max(dpi, 300), metadata={"Date": None})
        if "pdf" in formats:
            with plain_fonts(figure):
                figure.savefig(f"{stem}.pdf", dpi=max(dpi, 300), metadata={"CreationDate": None})
