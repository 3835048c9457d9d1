"""Text and tables as LaTeX that pdflatex compiles, given the booktabs and graphicx packages."""

import unicodedata

from .tables import Table, holds_numbers

ROWS_PER_PAGE = 40

_ESCAPES = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # Braces keep these from joining a preceding line break or forming a ligature.
    **{character: "{" + character + "}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MINUS SIGN}": "$-$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
    "\N{MICRO SIGN}": r"$\mu$",
    "\N{EN DASH}": r"\textendash{}",
    "\N{EM DASH}": r"\textemdash{}",
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi".split()  # noqa: SIM905
_GREEK += "mathit{o} pi rho varsigma sigma tau upsilon phi chi psi omega".split()  # noqa: SIM905
_ESCAPES |= {chr(0x3B1 + position): f"$\\{name}$" for position, name in enumerate(_GREEK)}
#: Grave, acute, circumflex, tilde, macron, breve, dot, diaeresis, ring, double acute, caron, cedilla.
_ACCENTS = {chr(0x300 + offset) for offset in (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 0x27)}


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace():
        return " "
    accented = ord(character) < 0x180 and set(unicodedata.normalize("NFD", character)) & _ACCENTS
    if " " <= character <= "~" or accented or character in "ßæÆøØłŁœŒ°":
        return character
    # pdflatex stops at a character that it has no font for.
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("--", "-{}-")


def table_source(table: Table) -> str:
    """One float per page of rows, shrunk to the line's width if wider."""
    cells = table.cells()
    alignment = "".join("r" if right else "l" for right in holds_numbers(cells)) or "l"
    lines = [
        " & ".join(
            rf"\textbf{{{escape(cell)}}}" if (i, j) in table.bold else escape(cell)
            for j, cell in enumerate(row)
        )
        + r" \\"
        for i, row in enumerate(cells.to_numpy())
    ]
    floats = []
    for start in range(0, max(len(lines), 1), ROWS_PER_PAGE):
        caption = "Continued." if start else escape(table.full_caption)
        parts = [
            r"\begin{table}[htbp]\centering\small",
            rf"\caption{{{caption}}}" + ("" if start else rf"\label{{tab:{table.name}}}"),
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            " & ".join(map(escape, cells.columns)) + r" \\",
            r"\midrule",
            *lines[start : start + ROWS_PER_PAGE],
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
        floats.append("\n".join(parts) + "\n")
    return "% Needs \\usepackage{booktabs,graphicx}.\n" + "\\clearpage\n".join(floats)


def document(table_names: list[str]) -> str:
    """A whole document that inputs each table's file."""
    inputs = "".join(f"\\input{{{name}.tex}}\n\\clearpage\n" for name in table_names)
    return (
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,graphicx}\n"
        f"\\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
