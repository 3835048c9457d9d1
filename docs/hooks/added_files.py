"""An MkDocs hook that adds the README as the home page, other files of the repository, and code colours."""

import re
from pathlib import Path

from mkdocs.structure.files import File
from pygments.formatters import HtmlFormatter

ROOT = Path(__file__).resolve().parents[2]
ON_THE_SITE = {
    "README.md": "index.md",
    "CHANGELOG.md": "changelog.md",
    "LICENSE": "LICENSE.txt",
    "CITATION.cff": "CITATION.cff",
}


def on_files(files, config):
    for source, target in ON_THE_SITE.items():
        files.append(File.generated(config, target, abs_src_path=str(ROOT / source)))
    files.append(
        File.generated(config, "highlight.css", content=HtmlFormatter().get_style_defs(".highlight"))
    )
    return files


def on_page_markdown(markdown, **_):
    """Links are written for a code host, where the pages lie in docs/ and these files above them."""
    names = "|".join(map(re.escape, ON_THE_SITE))
    markdown = re.sub(rf"\]\((?:\.\./)?({names})", lambda link: f"]({ON_THE_SITE[link[1]]}", markdown)
    return markdown.replace("](docs/", "](")
