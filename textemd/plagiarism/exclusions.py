"""Text that is fair to share: the template, marked quotations and reference lists."""

import re

import numpy as np

from textemd.plagiarism.prose import Mask, Prose
from textemd.plagiarism.runs import shared_runs
from textemd.text.tokens import words

# Each opening mark, and those that close it.
_MARKS = {
    '"': '"”', "“": '”"', "„": '“”"', "«": "»", "»": "«",
    "「": "」", "『": "』", "‘": "’'", "'": "'’", "‚": "‘’",
}  # fmt: skip
_MARK = re.compile(f"[{re.escape(''.join(_MARKS) + ''.join(_MARKS.values()))}]")
_SINGLE = "‘'‚"  # these double as apostrophes, so their quotations end with the line's paragraph
_PARAGRAPH = re.compile(r"\n\s*\n")
_DEEPEST = 4

_HEADING = re.compile(
    r"""(?imx) ^ [^\w\n]{0,8} (?:\d+\.?[ \t]*)?
    (?: references? | reference[ ]list | list[ ]of[ ]references | sources | références | referencias
      | bibliograph(?:y|ie) | bibliograf[ií]a | (?:works|literature|sources|references)[ ](?:cited|consulted)
      | (?:literatur|quellen)(?:verzeichnis)? | (?:список[ ](?:использованной[ ])?)?литератур[аы]
      | библиография | 参考文献 | 參考文獻 | 引用文献 | 참고[ ]?문헌 )
    [^\w\n]{0,8} $"""
)
_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?:|www\.|\bdoi\b|\bn\.d\.|\bpp?\. ?\d")
_ENTRY = 50  # tokens, in which a list of references has a date or an address
_PROSE = 0.38  # a share of stop words that only sentences reach


def quoted(prose: Prose) -> Mask:
    """The tokens between quote marks. A mark that is never closed hides nothing."""
    text, spans = prose.text, []
    open_marks: list[tuple[str, int]] = []
    for match in _MARK.finditer(text):
        mark, at = match[0], match.start()
        before, after = text[at - 1 : at] if at else " ", text[at + 1 : at + 2] or " "
        ambiguous = mark in "\"'’“«»"
        if mark in "'’" and before.isalnum() and after.isalnum():
            continue
        closed = [depth for depth, (opener, _) in enumerate(open_marks) if mark in _MARKS[opener]]
        # French sets a space inside guillemets, and Chinese none outside any mark.
        starts = not after.isspace() and (before.isspace() or before in "([{—–“‘")
        if closed and not (ambiguous and starts):
            opener, start = open_marks[closed[-1]]
            del open_marks[closed[-1] :]
            inches = before.isdigit() and mark == '"' and "\n" in text[start:at]
            if not inches and not (opener in _SINGLE and _PARAGRAPH.search(text, start, at)):
                spans.append((start, at))
        elif mark in _MARKS and (mark not in "\"'»" or starts or (mark == '"' and before in ":：")):
            open_marks = [*open_marks[1 - _DEEPEST :], (mark, at)]
    return prose.within(spans)


def references(prose: Prose) -> Mask:
    """From a heading such as "References", for as long as the lines look like entries."""
    starts, spans, end = prose.spans[:, 0], [], 0
    stop_words = prose.lexicon.frequency[prose.words] == 1
    for heading in _HEADING.finditer(prose.text):
        if heading.start() < end:
            continue
        end = heading.end()
        for line in re.compile(r"[^\n]+").finditer(prose.text, end):
            first, last = starts.searchsorted(np.array(line.span(), np.int32))
            if first == last:
                continue
            # An entry may be wrapped, so a short line is judged with its neighbours in the list.
            near = slice(
                max(first - _ENTRY // 2, starts.searchsorted(np.int32(heading.end()))), first + _ENTRY
            )
            dates = len(
                _DATED.findall(prose.text, starts[near][0], max(prose.spans[near][-1, 1], line.end()))
            )
            sentences = last - first > 8 and stop_words[first : max(last, first + 20)].mean() > _PROSE
            if dates <= (last - first) // (2 * _ENTRY) or (sentences and not _is_entry(line[0])):
                break
            end = line.end()
        if end > heading.end():
            spans.append((heading.start(), end))
    return prose.within(spans)


def _is_entry(line: str) -> bool:
    """Whether a line starts as an entry does, however wordy its title: "[3]", "Smith, J." or "... (2020)"."""
    return len(line) < 400 and bool(re.match(r"\W*(?:\[\d+\]|\w+, [A-Z]\w*[.,]|.{0,60}\(\d{4}\w?\)\.)", line))


def from_template(prose: Prose, template: Prose) -> Mask:
    """Runs of the template's words, and its lines however short."""
    taken = np.zeros(len(prose), np.bool_)
    for start, _, length in shared_runs(prose, template).tolist():
        taken[start : start + length] = True
    lines = {tuple(words(line)) for line in template.text.splitlines()}
    short = re.finditer(r"(?m)^.{1,80}$", prose.text)
    return taken | prose.within([line.span() for line in short if tuple(words(line[0])) in lines])
