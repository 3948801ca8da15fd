"""Marked quotations. A mark that is never closed hides nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from textemd.plagiarism.prose import Mask, Prose
from textemd.text.tokens import FIRST_IDEOGRAPH

# Each opening mark, and those that close it.
_MARKS = {
    '"': '"”', "“": '”"', "”": "”", "„": '“”"', "«": "»", "»": "«",
    "「": "」", "『": "』", "‘": "’'", "'": "'’", "‚": "‘’",
}  # fmt: skip
_MARK = re.compile(f"[{re.escape(''.join(_MARKS) + ''.join(_MARKS.values()))}]")
_EITHER_END = "\"'’“”«»"
_SINGLE = "‘'‚"  # these double as apostrophes, so their quotations end with the paragraph
_APOSTROPHE = re.compile(r"(?<=\w)['’]\w|['‘](?:\d\ds?|em|till?|tis|twas|cause)\b(?!['’]\W)|['‘]n['’]")
_POSSESSIVE = re.compile(r"(?<=s)['’]\s+[a-z]")
_PHRASE = 300  # characters; further on than this, such a mark is surely a possessive
_PARAGRAPH = re.compile(r"\n\s*\n")
_DEEPEST = 4
# A long quotation has no marks: it follows a colon on lines of its own, and ends with its citation.
_BLOCK = re.compile(
    r"(?m):[ \t\r]*\n\s*((?:(?!\n\s*\n)[\s\S]){100,3000}?)\([^()]{0,80}\d[^()]{0,20}\)[ \t\r]*$"
)


@dataclass
class _Open:
    mark: str
    start: int
    latest: int  # a quotation of several paragraphs opens again in each
    ended: bool = False  # perhaps, at a mark that may be a possessive


def quoted(prose: Prose) -> Mask:
    text = prose.text.replace("``", " “").replace("''", "” ").replace("＂", '"')
    return prose.within([*_between_marks(text), *(block.span(1) for block in _BLOCK.finditer(text))])


def _between_marks(text: str) -> Iterator[tuple[int, int]]:
    opened: list[_Open] = []
    for match in _MARK.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[at - 1 : at] if at else " ", text[at + 1 : at + 2] or " "
        if _APOSTROPHE.match(text, at) and max(before, after) < FIRST_IDEOGRAPH:
            continue
        starts = _starts_words(before, after)
        closed = [depth for depth, each in enumerate(opened) if mark in _MARKS[each.mark]]
        if closed and not (starts and mark in _EITHER_END):
            last = opened[closed[-1]]
            if last.mark in _SINGLE and _PARAGRAPH.search(text, last.latest, at):
                del opened[closed[-1] :]
            elif _POSSESSIVE.match(text, at):
                if not last.ended and at - last.latest <= _PHRASE:
                    yield last.start, at
                last.ended = True
            else:
                del opened[closed[-1] :]
                if not (before.isdigit() and mark == '"' and "\n" in text[last.latest : at]):  # inches
                    yield last.start, at
        elif opened and _goes_on(text, opened[-1], at):
            opened[-1].latest = at
        elif mark in _MARKS and (mark not in "\"'»”" or starts or after >= FIRST_IDEOGRAPH):
            opened = [*opened[1 - _DEEPEST :], _Open(mark, at, at)]


def _starts_words(before: str, after: str) -> bool:
    """Whether a mark between these two is surely an opening one. French sets a space inside guillemets."""
    if after.isalnum() and after < FIRST_IDEOGRAPH and before in ",:;":
        return True
    return not after.isspace() and (before.isspace() or before in "([{—–“‘：")


def _goes_on(text: str, last: _Open, at: int) -> bool:
    """Whether the mark `at` opens the paragraph after that of the unclosed `last`."""
    before = text[max(at - 20, 0) : at].rstrip(" \t")
    return (
        text[at] == last.mark
        and not last.ended
        and before.endswith("\n")
        and not _PARAGRAPH.search(text[last.latest : at].rstrip())
    )
