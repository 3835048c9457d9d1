"""Text with citations, as plain text with a list of references, or as LaTeX with a BibTeX file."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jdebench.contracts.description import CITATION, cited_keys

from .latex import escape

Work = Mapping[str, Any]


def _authors(work: Work) -> list[str]:
    return str(work["author"]).split(" and ")


def _author_and_year(work: Work) -> str:
    surnames = [author.partition(",")[0] for author in _authors(work)]
    names = " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."
    return f"{names}, {work['year']}"


def _reference(work: Work) -> str:
    place = " ".join(
        str(work[field]) for field in ("journal", "booktitle", "publisher", "volume") if field in work
    )
    place += f"({work['number']})" if "number" in work else ""
    place += f": {work['pages']}" if "pages" in work else ""
    parts = [
        f"{'; '.join(_authors(work))} ({work['year']})",
        work["title"],
        place,
        work.get("note"),
        work.get("doi"),
    ]
    return " ".join(f"{str(part).rstrip('.')}." for part in parts if part)


def _bibtex_entry(key: str, work: Work) -> str:
    def text(value: Any) -> str:
        # BibTeX counts braces even after a backslash.
        return re.sub(
            r"\\([{}])",
            lambda brace: rf"\textbrace{'left' if brace[1] == '{' else 'right'}{{}}",
            escape(str(value)),
        )

    fields = {re.sub(r"\W", "", name): text(value) for name, value in work.items()}
    # Braces keep a title's capitals, and a name that is not "Surname, Given" in one piece.
    fields["title"] = f"{{{fields['title']}}}"
    fields["author"] = " and ".join(
        text(name) if "," in name else f"{{{text(name)}}}" for name in _authors(work)
    )
    if "pages" in fields:
        fields["pages"] = fields["pages"].replace("-", "--")
    kind = "article" if "journal" in work else "incollection" if "booktitle" in work else "misc"
    return "".join(
        [f"@{kind}{{{key},\n", *(f"  {name} = {{{value}}},\n" for name, value in fields.items()), "}\n"]
    )


class CitedText(NamedTuple):
    #: Plain text, in which `[@key]` cites a work.
    source: str
    works: Mapping[str, Work]

    def _written(self, plain: Callable[[str], str], citation: Callable[[list[str]], str]) -> str:
        parts = CITATION.split(self.source)
        for place, part in enumerate(parts):
            if place % 2 == 0:
                parts[place] = "\n\n".join(map(plain, part.split("\n\n")))
            else:
                keys = cited_keys(f"[{part}]")
                # A label or a docstring may only look like a citation.
                parts[place] = citation(keys) if self.works.keys() >= set(keys) else plain(f"[{part}]")
        return "".join(parts)

    def text(self) -> str:
        body = self._written(
            str, lambda keys: f"({'; '.join(_author_and_year(self.works[key]) for key in keys)})"
        )
        return "\n\n".join([body, "References", *sorted(map(_reference, self.works.values()))]).replace(
            "\N{NO-BREAK SPACE}", " "
        )

    def latex(self) -> str:
        body = self._written(escape, lambda keys: rf"\citep{{{','.join(keys)}}}")
        note = "% Cites references.bib, by author and year if natbib is loaded."
        return "\n".join([note, r"\providecommand{\citep}{\cite}", body, ""])

    def bibtex(self) -> str:
        return "\n".join(_bibtex_entry(key, work) for key, work in sorted(self.works.items()))
