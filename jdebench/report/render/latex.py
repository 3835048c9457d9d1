"""Text and tables as LaTeX that pdflatex compiles, given the booktabs and graphicx packages."""

import unicodedata

from jdebench.report.section import Plot, Table

from .tables import column_blocks, holds_numbers

LINES_PER_PAGE = 40
#: In characters: beyond these a table is split, a column wraps, and a cell is cut.
TABLE_WIDTH, COLUMN_WIDTH, LONGEST_CELL = 160, 45, 900
#: A table of this many characters an inch is shrunk to no less than 7 pt.
_CHARACTERS_PER_INCH = 22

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
_CAPITALS = ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
_ESCAPES |= {chr(0x391 + _GREEK.index(name.lower())): f"$\\{name}$" for name in _CAPITALS}
_ESCAPES |= {"\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{DAGGER}": r"\dag{}", "\N{NO-BREAK SPACE}": "~"}
#: Grave, acute, circumflex, tilde, macron, breve, dot, diaeresis, ring, double acute, caron, cedilla.
_ACCENTS = {chr(0x300 + offset) for offset in (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 0x27)}


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isspace():
        return " "
    kind, _, plain = unicodedata.decomposition(character).partition(" ")
    if kind in ("<super>", "<sub>") and " " not in plain:
        return rf"\text{kind[1:-1]}script{{{_character(chr(int(plain, 16)))}}}"
    accented = ord(character) < 0x180 and set(unicodedata.normalize("NFD", character)) & _ACCENTS
    if " " <= character <= "~" or accented or character in "ßæÆøØłŁœŒ°":
        return character
    # pdflatex stops at a character that it has no font for.
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("--", "-{}-")


def _pages(line_counts: list[int]) -> list[list[int]]:
    pages: list[list[int]] = [[]]
    used = 0
    for row, lines in enumerate(line_counts):
        if pages[-1] and used + lines > LINES_PER_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def table_source(table: Table, width: float | None = None) -> str:
    """Floats of a page each. Columns beyond `width` inches continue in a block below.

    A block is shrunk to the line's width if wider.
    """

    def printed(text: str) -> str:
        return table.labels.get(text, text)

    cells = table.cells().map(printed).rename(columns=printed)
    texts = cells.to_numpy()
    alignments = [
        "p{7cm}" if max(map(len, column), default=0) > COLUMN_WIDTH else "r" if numeric else "l"
        for column, numeric in zip(texts.T, holds_numbers(cells), strict=True)
    ]

    def cell(i: int, j: int) -> str:
        text = escape(texts[i, j][:LONGEST_CELL])
        if len(texts[i, j]) > LONGEST_CELL:
            text += r" \dots"
        return rf"\textbf{{{text}}}" if (i, j) in table.bold else text

    def tabular(rows: list[int], block: list[int]) -> str:
        parts = [
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{@{{}}{''.join(alignments[j] for j in block) or 'l'}@{{}}}}",
            r"\toprule",
            " & ".join(escape(cells.columns[j]) for j in block) + r" \\",
            r"\midrule",
            *(" & ".join(cell(i, j) for j in block) + r" \\" for i in rows),
            r"\bottomrule",
            r"\end{tabular}}",
        ]
        return "\n".join(parts)

    pieces, sizes = [], []
    room = int(_CHARACTERS_PER_INCH * width) if width else TABLE_WIDTH
    for block in column_blocks(cells, room, COLUMN_WIDTH):
        longest = [max(map(len, row[block]), default=0) for row in texts]
        lines = [1 + min(length, LONGEST_CELL) // COLUMN_WIDTH for length in longest]
        for rows in _pages(lines):
            pieces.append(tabular(rows, block))
            sizes.append(2 + sum(lines[i] for i in rows))
    floats: list[str] = []
    for page in _pages(sizes):
        caption = rf"\caption{{{escape(table.full_caption)}}}\label{{tab:{table.name}}}"
        parts = [
            r"\begin{table}[htbp]\centering\small\setlength{\tabcolsep}{4pt}",
            r"\addtocounter{table}{-1}\caption{Continued.}" if floats else caption,
            *("\\par\\smallskip\n" + pieces[place] for place in page),
            r"\end{table}",
        ]
        floats.append("\n".join(parts) + "\n")
    return "% Needs \\usepackage{booktabs,graphicx}.\n" + "\\clearpage\n".join(floats)


def figure_source(plot: Plot, suffix: str) -> str:
    """A float with the figure at its own size, so that its text keeps its size."""
    return (
        "% Needs \\usepackage{graphicx}, and \\graphicspath{{FOLDER/}} for the folder that holds figures/.\n"
        "\\begin{figure}[htbp]\\centering\n"
        f"\\includegraphics{{figures/{plot.name}.{suffix}}}\n"
        f"\\caption{{{escape(plot.caption)}}}\\label{{fig:{plot.name}}}\n"
        "\\end{figure}\n"
    )


def document(table_names: list[str]) -> str:
    """A whole document that inputs each table's file."""
    inputs = "".join(f"\\input{{{name}.tex}}\n\\clearpage\n" for name in table_names)
    return (
        "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs,graphicx}\n"
        f"\\begin{{document}}\n{inputs}\\end{{document}}\n"
    )
