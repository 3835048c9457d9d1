"""How each method is drawn: the highlighted ones solid, heavier and on top of their rivals."""

from typing import Any, NamedTuple

from jdebench.report import style
from jdebench.report.study.view import StudyView


class Pen(NamedTuple):
    label: str
    #: Keyword arguments for `plot`.
    look: dict[str, Any]


def pens_for(view: StudyView, lines: dict[str, str], labels: dict[str, str]) -> dict[str, Pen]:
    """`lines` maps the name of each line to its method. A line is a variant, or joins several of them."""
    settings, shown = view.settings, set(view.record.methods["variant"])
    styles = style.method_styles(lines, lines)
    for name, colors in settings.colors.items():
        named = [line for line, method in lines.items() if name in (line, method)]
        shades = colors if len(colors) >= len(named) else style.shades(colors[0], len(named))
        styles |= {
            line: styles[line]._replace(color=color) for line, color in zip(named, shades, strict=False)
        }
    weight = (0.75 if len(shown) > 7 else 1) * settings.font_size / 7
    variants = dict(zip(view.whole.methods["variant"], view.whole.methods["method"], strict=True))
    highlighted_methods = {variants[variant] for variant in view.highlighted}
    heavy = (1.7 if len(view.highlighted) == 1 else 1.35) * settings.font_size / 7
    pens, solid = {}, set()
    for line, method in lines.items():
        look = styles[line].line | {
            "linewidth": 0.95 * weight,
            "markersize": 3.2 * weight,
            "markeredgewidth": 0,
        }
        if line in view.highlighted or (line not in variants and method in highlighted_methods):
            look |= {"linewidth": heavy, "markersize": 4.2 * weight, "zorder": 3}
            look |= {} if method in solid else {"linestyle": "-"}
            solid.add(method)
        pens[line] = Pen(labels[line], look)
    return pens


def variant_pens(view: StudyView) -> dict[str, Pen]:
    """In the order in which the methods are shown. Leaving some out changes the look of no other."""
    methods = view.whole.methods
    pens = pens_for(view, dict(zip(methods["variant"], methods["method"], strict=True)), view.names.variants)
    return {variant: pens[variant] for variant in view.variants}
