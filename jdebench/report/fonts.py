"""Embedding fonts in a PDF quickly.

Most of the time of a small figure's PDF goes to reading a font's tables of ligatures and of other scripts.
Latin and Greek text needs none of them, so it is set in a copy of the font that has none.
"""

import atexit
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from matplotlib.text import Text

_NEEDS_NO_SHAPING = re.compile("[\0-\u02ff\u0370-\u052f\u2000-\u22ff]+")
_SHAPING_TABLES = ("GSUB", "GPOS", "GDEF", "MATH")
#: Matplotlib keeps a font open to the end, and Windows cannot delete an open file.
_CAN_DELETE_COPIES = sys.platform != "win32"


@cache
def _folder() -> Path:
    folder = tempfile.mkdtemp(prefix="jdebench-fonts-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _plain_copy(font_file: str) -> str:
    # A notebook may outlive its temporary files.
    if not _folder().is_dir():
        _folder.cache_clear()
    if not (copy := _folder() / Path(font_file).name).is_file():
        with TTFont(font_file, lazy=True, recalcTimestamp=False) as font:
            for table in set(_SHAPING_TABLES) & set(font.keys()):
                del font[table]
            font.save(copy)
    return str(copy)


@contextmanager
def plain_fonts(figure: Figure) -> Iterator[None]:
    texts = [text for text in figure.findobj(Text) if _NEEDS_NO_SHAPING.fullmatch(text.get_text())]
    fonts = [text.get_fontproperties() for text in texts] if _CAN_DELETE_COPIES else []
    swapped = [font for font in fonts if font.get_file() is None and "DejaVuSans" in findfont(font)]
    for font in swapped:
        font.set_file(_plain_copy(str(findfont(font))))
    try:
        yield
    finally:
        for font in swapped:
            font.set_file(None)
