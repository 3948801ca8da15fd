"""A matplotlib figure that goes to a file."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textemd.errors import TextEMDWarning
from textemd.optional import require

# matplotlib's own font has no Chinese, Japanese or Korean; these come with the common systems.
_CJK_FONTS = re.compile(
    r"Noto Sans CJK|Source Han Sans|WenQuanYi|Droid Sans Fallback|Arial Unicode|Hiragino Sans|PingFang"
    r"|Apple SD Gothic|Microsoft YaHei|Yu Gothic|Malgun Gothic"
)


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Any]:
    """A figure that is saved to `path` afterwards. Users' words in it are never read as TeX."""
    from textemd.storage import replacing

    installed = require("matplotlib.font_manager").get_font_names()
    fonts = ["DejaVu Sans", *sorted(filter(_CJK_FONTS.match, installed))]
    with require("matplotlib").rc_context({"text.parse_math": False, "font.family": fonts}):
        figure = require("matplotlib.figure").Figure((width, height), layout="constrained")
        yield figure
        with replacing(path) as file, warnings.catch_warnings(record=True, action="always") as noted:
            figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)
    if any("missing from" in str(note.message) for note in noted):
        problem = (
            f"{path} shows boxes for letters that no installed font has; install one such as Noto Sans CJK"
        )
        warnings.warn(problem, TextEMDWarning, stacklevel=3)
