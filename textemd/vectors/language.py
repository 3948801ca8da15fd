"""Whether a text is English, which decides the default vectors."""

import random
from collections.abc import Sequence

from textemd.text.documents import Document
from textemd.text.stop_words import ENGLISH
from textemd.text.tokens import words
from textemd.vectors.pieces import english_tokenizer

# Common in English and rare in other languages: text full of them needs no closer look.
_TELLTALES = frozenset(words("the of and that with this from have what how you your which it they are"))
_EXCERPT = 150  # characters, at each of three places in a document
_SAMPLE = 100
# How much likelier, in nats, another language must be. Short English text often looks a little
# like something else.
_MARGIN = 15
_LAST_LATIN = "\u024f"
_SENTENCE = 5  # words; fewer may be names or jargon


def in_another_script(document: Document) -> bool:
    """Whether most words are not in Latin letters."""
    if _is_ascii(document):
        return False
    spelled = _spelled(document)
    return 2 * sum(max(word) > _LAST_LATIN for word in spelled) > len(spelled)


def is_foreign(document: Document) -> bool:
    spelled = _spelled(document)
    if 3 * sum(not word.isascii() for word in spelled) > len(spelled):
        return True
    if 10 * sum(word in _TELLTALES for word in spelled) >= len(spelled):
        return False
    if 7 * sum(not _is_familiar(word) for word in spelled) <= len(spelled):
        return False
    import py3langid  # the last resort, since its model takes half a second to load

    text = " ".join(spelled)
    language, score = py3langid.classify(text)
    return bool(language != "en" and score - dict(py3langid.rank(text))["en"] > _MARGIN)


def _spelled(document: Document) -> list[str]:
    return [word for word in words(_excerpt(document)) if word[0].isalpha()]


def _excerpt(document: Document) -> str:
    """Parts from all through a document, since headers and abstracts are often in English."""
    size = _EXCERPT if isinstance(document, str) else _EXCERPT // 6
    parts = [document]
    if len(document) > 3 * size:
        starts = (len(document) * sixths // 6 - size // 2 for sixths in (1, 3, 5))
        parts = [document[start : start + size] for start in starts]
    return " ".join(part if isinstance(part, str) else " ".join(map(str, part)) for part in parts)


def _is_familiar(word: str) -> bool:
    """Whether the English table has the whole word. It has most languages' two-letter words too."""
    return word in ENGLISH or (len(word) > 2 and english_tokenizer().token_to_id(word) is not None)


def mostly_english(documents: Sequence[Document]) -> bool:
    """Whether, of a sample, at most one document in twenty is in another language."""
    # At random, since a file's languages may take turns.
    sample = documents if len(documents) <= _SAMPLE else random.Random(0).sample(documents, _SAMPLE)
    return 20 * sum(map(is_foreign, sample)) <= len(sample)


def foreign_rows(documents: Sequence[Document]) -> list[int]:
    """The documents that are not English.

    Where a sample says that nearly all are, only those with letters beyond ASCII are checked.
    """
    everyone = not mostly_english(documents)
    return [
        row
        for row, document in enumerate(documents)
        if (everyone or not _is_ascii(document)) and is_foreign(document)
    ]


def surely_foreign_rows(documents: Sequence[Document]) -> list[int]:
    """The documents in another script, and whole foreign sentences unless they are a few strays."""
    many = not mostly_english(documents)
    return [
        row
        for row, document in enumerate(documents)
        if in_another_script(document)
        or (many and len(_spelled(document)) >= _SENTENCE and is_foreign(document))
    ]


def _is_ascii(document: Document) -> bool:
    return (document if isinstance(document, str) else "".join(map(str, document))).isascii()
