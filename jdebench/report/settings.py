"""The `report.*` keys as typed values. None of them changes a result."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.study.config.settings import typed
from jdebench.study.config.sweep import assigned
from jdebench.study.record import StudyRecord

_UNITS_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.27}
#: The narrowest figure, in multiples of the text size, and the widest, in millimetres.
_LEAST_EMS, _MOST_MILLIMETRES = 22, 500


def _inches(length: object) -> float | None:
    if length is None:
        return None
    found = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(mm|cm|in|pt)\s*", str(length).lower())
    if not found:
        raise PydanticCustomError("no_length", "should be a length in mm, cm, in or pt, such as 86mm")
    return float(found[1]) / _UNITS_PER_INCH[found[2]]


def _listed(value: Any) -> Any:
    return value if value is None or isinstance(value, list | tuple) else [value]


def _formats(value: Any) -> list[str]:
    return [str(one).lower() for one in _listed(value) or ()]


def _selection(value: Any) -> Any:
    """A list is short for {"name": list}."""
    return value if value is None or isinstance(value, Mapping) else {"name": value}


_Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
_SomeNames = Annotated[tuple[str, ...], Field(min_length=1), BeforeValidator(_listed)]
_Label = Annotated[str, Field(min_length=1, max_length=120)]
_Labels = Annotated[tuple[_Label, ...], BeforeValidator(_listed)]
_Values = Annotated[tuple[Any, ...], BeforeValidator(lambda value: _listed(value) or [value])]


class ReportSettings(NamedTuple):
    """conf/config.yaml says what each key does."""

    figures: bool = True
    mlflow: bool = True
    #: In inches.
    width: Annotated[float | None, BeforeValidator(_inches)] = None
    font_size: Annotated[float, Field(ge=5, le=36)] = 7
    font: str = "DejaVu Sans"
    format: Annotated[tuple[Literal["pdf", "svg", "png"], ...], BeforeValidator(_formats)] = ("pdf",)
    dpi: Annotated[int, Field(ge=50, le=1200)] = 200
    metric: _SomeNames | None = None
    against: _SomeNames | None = None
    roc_axis: Literal["auto", "log", "linear"] = "auto"
    methods: _SomeNames | None = None
    scenarios: Annotated[dict[str, _Values] | None, BeforeValidator(_selection)] = None
    highlight: _Names | None = None
    labels: Mapping[str, _Labels] = {}
    colors: Mapping[str, _Names] = {}

    @property
    def names_something(self) -> bool:
        """Whether a key names a method, a scenario, a metric or a parameter."""
        return any(
            (
                self.metric,
                self.against,
                self.methods,
                self.scenarios,
                self.highlight,
                self.labels,
                self.colors,
            )
        )


def _check_look(settings: ReportSettings) -> None:
    least = _LEAST_EMS * settings.font_size / 72 * 25.4
    if settings.width is not None and not least <= settings.width * 25.4 <= _MOST_MILLIMETRES:
        raise JdebenchError(
            f"report.width is {settings.width * 25.4:g}mm, but with text of {settings.font_size:g} pt it "
            "must "
            f"be from {least + 0.5:.0f}mm to {_MOST_MILLIMETRES}mm. Change it, or report.font_size."
        )
    if settings.font != ReportSettings().font:
        from matplotlib.font_manager import get_font_names

        if settings.font not in get_font_names():
            raise unknown_name("report.font", settings.font, get_font_names())
    for name, colors in settings.colors.items():
        from matplotlib.colors import is_color_like

        if not all(map(is_color_like, colors)):
            raise JdebenchError(
                f"report.colors.{name} is {', '.join(colors)}. Give a name such as navy, or #rrggbb."
            )


def report_settings(keys: Mapping[str, Any]) -> ReportSettings:
    """Checks each key by itself. `study.selection` checks the names in them against a study."""
    for key in keys:
        if key not in ReportSettings._fields:
            raise unknown_name("key of report", key, ReportSettings._fields)
    settings = typed(ReportSettings, ReportSettings()._asdict() | dict(keys), "report.")
    _check_look(settings)
    return settings


def settings_for(records: Sequence[StudyRecord], keys: Mapping[str, Any]) -> ReportSettings:
    """The keys, on top of the look that a study was run with. Studies that are joined start afresh."""
    earlier = records[0].config.get("report") if len(records) == 1 else None
    look = (
        {key: value for key, value in earlier.items() if key not in ("figures", "mlflow")}
        if isinstance(earlier, Mapping)
        else {}
    )
    for key, value in keys.items():
        look = assigned(look, key, value)
    return report_settings(look)
