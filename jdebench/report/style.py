"""The look of every figure: journal sizes, plain text, and one colour, marker and line per method."""

import io
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from jdebench.contracts import catalog

#: Inches across a journal's page and one of its two columns.
PAGE_WIDTH, COLUMN_WIDTH = 7.0, 3.4
DOTS_PER_INCH = 200

#: Okabe and Ito's colour-blind safe set, for whatever is not a method.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
CLASS_COLORS = COLORS[:2]
#: For reference lines, such as chance or the nominal level.
GUIDE: dict[str, Any] = {"color": "#888888", "linewidth": 0.6, "linestyle": (0, (3, 2)), "zorder": 0}

#: That set, 13 chosen to lie furthest apart under normal vision and each kind of dichromacy, and 4 more.
METHOD_COLORS = (
    *("#0072b2", "#d55e00", "#bbcc88", "#ddbbdd", "#552277", "#553311", "#009e73", "#e69f00"),
    *("#5544bb", "#000000", "#994400", "#56b4e9", "#ee3355", "#cc79a7", "#557744", "#ccaa55"),
    *("#004444", "#aa77ff", "#994477", "#99ccaa", "#777777", "#880022", "#0000ee", "#22ddee"),
)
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


def _style_in(slot: int) -> MethodStyle:
    # A marker that comes round again gets another line, so that colour is never the only difference.
    turn, marker = divmod(slot, len(_MARKERS))
    return MethodStyle(
        METHOD_COLORS[slot % len(METHOD_COLORS)], _MARKERS[marker], _LINES[(marker // 3 + turn) % 3]
    )


def method_styles(names: Iterable[str], methods: Mapping[str, str] | None = None) -> dict[str, MethodStyle]:
    """A different style for each name; a built-in method has the same one in every figure of every run.

    `methods` maps a name to its method where names are variants of one: those share its colour.
    """
    method_of = {name: (methods or {}).get(name, name) for name in names}
    slots = {name: slot for slot, name in enumerate(catalog.names("method"))}
    spare = list(range(len(slots), len(METHOD_COLORS)))
    for method in sorted(set(method_of.values()) - set(slots)):
        # By its name, so that a user's method too mostly keeps its colour from one study to the next.
        slots[method] = spare.pop(zlib.crc32(method.encode()) % len(spare)) if spare else len(slots)
    styles: dict[str, MethodStyle] = {}
    for name, method in method_of.items():
        earlier = sum(method_of[other] == method for other in styles)
        color, marker, line = _style_in(slots[method])
        styles[name] = MethodStyle(
            color,
            _MARKERS[(_MARKERS.index(marker) + earlier) % len(_MARKERS)],
            _LINES[(_LINES.index(line) + earlier) % len(_LINES)],
        )
    return styles


def method_style(name: str) -> MethodStyle:
    return method_styles([name])[name]


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes; the tables still hold it.
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        yield


class _StyledFigure(Figure):
    """Keeps the style when saved later (ticks are made late), and shows itself in a notebook."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with _styled():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=130)
        return png.getvalue()


@contextmanager
def new_figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **subplots: Any
) -> Iterator[tuple[Figure, Any]]:
    """Yield a figure and its (rows, columns) array of axes. Draw inside the block: the style ends with it."""
    default = (min(PAGE_WIDTH, COLUMN_WIDTH * columns), 0.7 + (1.9 if columns < 4 else 1.5) * rows)
    with _styled():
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


def save_figure(figure: Figure, stem: Path) -> None:
    """Write `stem`.png and `stem`.pdf."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    with _styled():
        # Lay out once, and not again for each format.
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)
        figure.savefig(f"{stem}.png", dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        figure.savefig(f"{stem}.pdf", dpi=300, metadata={"CreationDate": None})
