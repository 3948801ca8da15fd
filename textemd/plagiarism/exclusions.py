"""Text that is fair to share: reference lists and the template."""

import re

import numpy as np

from textemd.plagiarism.prose import Mask, Prose
from textemd.plagiarism.runs import shared_runs
from textemd.text.tokens import words

_HEADING = re.compile(
    r"""(?imx) ^ [^\w\n]{0,8} (?: (?:\d+|[ivx]+|[一二三四五六七八九十]+) [^\w\n]{1,3} )?
    (?: (?:selected|annotated|primary|secondary|list[ ]of) [ ] )?
    (?: references? | reference[ ]list | sources | citations | (?:end|foot)?notes | références | referencias
      | bibliograph(?:y|ie) | bibliograf[ií]a | (?:works?|literature|sources|references)[ ](?:cited|consulted)
      | (?:literatur|quellen)(?:verzeichnis)? | библиография
      | (?:список[ ](?:использованн\w+[ ])?)? (?:литератур[аы]|источник(?:и|ов))
      | (?:参考|參考|引用)(?:文献|文獻|資料|资料) | 참고[ ]?(?:문헌|자료) )
    [^\w\n]{0,8} $"""
)
_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|https?:|www\.|\bdoi\b|\bn\.d\.|\bpp?\. ?\d")
_ENTRY = 50  # tokens, in which a list of references has a date or an address
_PROSE = 0.38  # a share of stop words that only sentences reach
# How entries start or end, however wordy their titles: "[3]", "Smith, J.", "... (2020).", an address, a year.
_SURE_ENTRY = re.compile(
    r"^\W*(?:\[\d+\]|(?:\d+\W+)?(?:\w+, [A-Z]\w*[.,]|.{0,100}\((?:\d{4}|n\.d)[^)]{0,20}\)\.))"
    r"|(?:https?:\S+|www\.\S+|, \d{4}\.)\s*$"
)


def references(prose: Prose) -> Mask:
    """From a heading such as "References", for as long as the lines look like entries."""
    starts, spans, end = prose.spans[:, 0], [], 0
    stop_words = prose.lexicon.frequency[prose.words] == 1
    for heading in _HEADING.finditer(prose.text):
        if heading.start() < end:
            continue
        end, doubtful = heading.end(), 0
        top = starts.searchsorted(np.int32(end))
        for line in re.compile(r"[^\n]+").finditer(prose.text, end):
            first, last = starts.searchsorted(np.array(line.span(), np.int32))
            if first == last:
                continue
            # An entry may be wrapped, so a short line is judged with its neighbours in the list.
            near = prose.spans[max(first - _ENTRY // 2, top) : first + _ENTRY]
            dates = len(_DATED.findall(prose.text, near[0, 0], max(near[-1, 1], line.end())))
            sentences = last - first > 8 and stop_words[first : max(last, first + 20)].mean() > _PROSE
            sure = len(line[0]) < 400 and _SURE_ENTRY.search(line[0])
            if dates > (last - first) // (2 * _ENTRY) and (sure or not (sentences or doubtful)):
                end, doubtful = line.end(), 0
            elif (doubtful := doubtful + last - first) > _ENTRY:
                break
        if end > heading.end():
            spans.append((heading.start(), end))
    return prose.within(spans)


def from_template(prose: Prose, template: Prose) -> Mask:
    """Runs of the template's words, and its lines however short."""
    taken = np.zeros(len(prose), np.bool_)
    for start, _, length in shared_runs(prose, template).tolist():
        taken[start : start + length] = True
    lines = {tuple(words(line)) for line in template.text.splitlines()}
    short = re.finditer(r"(?m)^.{1,80}$", prose.text)
    return taken | prose.within([line.span() for line in short if tuple(words(line[0])) in lines])
