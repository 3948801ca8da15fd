"""Characters that make a copy look original to a program and not to a person."""

import regex

_LATIN = "aceopxyijsABCEHIJKMOPSTXY"
_CYRILLIC = "асеорхуіјѕАВСЕНІЈКМОРЅТХУ"
_TO_LATIN = str.maketrans(_CYRILLIC + "ԁһԛԝοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", _LATIN + "dhqwoABEZHIKMNOPTYX")
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)

_OTHER_SCRIPT = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}\p{Cf}]*")
_LATIN_LETTER = regex.compile(r"\p{Latin}")
_BEYOND_CYRILLIC = regex.compile(r"[\p{Latin}\p{Greek}]")
_ROMAN_NUMERAL = regex.compile(r"[IVX]+")
# Persian and Indic scripts need joiners, and a soft hyphen is honest anywhere.
_HIDDEN = regex.compile(
    r"(?<=[\p{Latin}\p{Cyrillic}])[\u200b-\u200d\u2060\ufeff]+(?=[\p{Latin}\p{Cyrillic}])"
)


def unmask(text: str) -> tuple[str, list[tuple[int, int]]]:
    """`text` with look-alike letters put back, at the same offsets, and where the disguises are."""
    if text.isascii():
        return text, []
    spans = [match.span() for match in _HIDDEN.finditer(text)]
    if not _OTHER_SCRIPT.search(text):
        return text, spans
    mixed = [word for word in _WORD.findall(text) if _is_mixed(word)]
    if not mixed:
        return text, spans
    # Once some words are disguised, one made wholly of look-alikes is too, unless the text
    # also has real words of that script.
    strays = sum(bool(_OTHER_SCRIPT.search(word.translate(_TO_LATIN))) for word in _WORD.findall(text))
    latin = 4 * strays < len(mixed)

    def restore(match: regex.Match[str]) -> str:
        word: str = match[0]
        if not (_is_mixed(word) or latin):
            return word
        as_latin, as_cyrillic = word.translate(_TO_LATIN), word.translate(_TO_CYRILLIC)
        readings = [] if _OTHER_SCRIPT.search(as_latin) else [as_latin]
        if not _BEYOND_CYRILLIC.search(as_cyrillic):
            readings.insert(len(readings) if latin else 0, as_cyrillic)
        if _ROMAN_NUMERAL.fullmatch(as_latin) and _is_mixed(word):  # Russian keyboards have no X
            return as_latin
        if readings and readings[0] != word:
            spans.append(match.span())
        return readings[0] if readings else word

    return _WORD.sub(restore, text), sorted(spans)


def _is_mixed(word: str) -> bool:
    return bool(not word.isascii() and _LATIN_LETTER.search(word) and _OTHER_SCRIPT.search(word))
