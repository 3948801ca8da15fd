"""The tokeniser. Words are normalised, and offsets point into the text as it was given."""

import string
import unicodedata
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

# A word may hold marks, invisible characters, an apostrophe ("don't", but not the one in "Ann's")
# and the punctuation inside a number. An emoji is a word too.
_TOKEN = regex.compile(
    r"""
      [\p{L}\p{N}] [\p{L}\p{N}\p{M}\p{Cf}]*+
      (?: (?: ['\u2019] (?![sS]\b) (?=\p{L}) | [.,] (?<=\d.) (?=\d) ) [\p{L}\p{N}\p{M}\p{Cf}]++ )*+
    | (?= [\p{Extended_Pictographic}\p{Regional_Indicator}] ) (?! [©®™‼⁉] ) \X
    """,
    regex.VERBOSE,
)
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_LETTER = regex.compile(r".[\p{M}\p{Cf}\uff9e\uff9f\u1160-\u11ff]*")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")
FIRST_IDEOGRAPH = "\u2e80"  # from here on a character is a syllable, with no space beside a mark
_BETWEEN_WORDS = bytes(set(string.punctuation.encode()) - set(b"'.,_"))
_SPACED = bytes.maketrans(_BETWEEN_WORDS, b" " * len(_BETWEEN_WORDS))


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """The words of `text`, each with its span in code points."""
    tokens = []
    for match in _TOKEN.finditer(text):
        start = match.start()
        for part in _segments(match[0]):
            if word := normalize(part):
                tokens.append(Token(word, start, start + len(part)))
            start += len(part)
    return tokens


def words(text: str) -> list[str]:
    """The words of `tokenize`, quicker for want of offsets."""
    if not text.isascii():
        return [token.word for token in tokenize(text)]
    text = text.lower().strip(string.punctuation)
    return [text] if text.isalnum() else _TOKEN.findall(text)


def runs(text: str) -> list[str]:
    """Stretches of `text` that no word crosses, made alike where that is cheap, so that more repeat."""
    return (text.encode().lower().translate(_SPACED).decode() if text.isascii() else text).split()


def has_words(text: str) -> bool:
    return _TOKEN.search(text) is not None


def normalize(word: str) -> str:
    """One spelling for all that read alike: lower case, composed, without invisible characters."""
    if word.isascii():
        return word.lower()
    if not word[0].isalnum():  # an emoji, whose joiners matter
        return word.replace("\ufe0f", "").replace("\ufe0e", "").strip("\u200b")
    visible = _INVISIBLE.sub("", word).replace("\u2019", "'")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).lower())


def _segments(run: str) -> list[str]:
    """Split a run of letters by ICU's dictionaries, if its script puts no spaces between words."""
    if run.isascii() or not _UNSPACED.search(run):
        return [run]
    from icu4py.breakers import WordBreaker

    if normalize(run) == run:
        return list(WordBreaker(run, "und"))
    # The dictionaries know the normal spelling only, so split that and carry the cuts back.
    letters = _LETTER.findall(run)
    normal = [normalize(letter) for letter in letters]
    cuts = set(accumulate(map(len, WordBreaker("".join(normal), "und"))))
    both_ends = zip(accumulate(map(len, letters)), accumulate(map(len, normal)), strict=True)
    ends = [0, *(end for end, normal_end in both_ends if normal_end in cuts)]
    return [run[start:end] for start, end in pairwise(ends)]
