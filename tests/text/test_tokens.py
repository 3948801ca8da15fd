import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textemd.text.stop_words import ENGLISH
from textemd.text.tokens import normalize, runs, tokenize, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t stop: Ann's 3.5-star film, 1,000 times.", "don't stop ann s 3.5 star film 1,000 times"),
        ("मुझे हिन्दी पसंद है।", "मुझे हिन्दी पसंद है"),
        ("我们今天去北京", "我们 今天 去 北京"),
        ("猫が好きです。", "猫 が 好き です"),
        ("ﬁne co\u00adop ＡＢＣ", "fine coop abc"),
        ("good👍🏽👨‍👩‍👧 🇫🇷 ❤️ ©", "good 👍🏽 👨‍👩‍👧 🇫🇷 ❤"),
        ("?! ... $ -- _", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize("text", ["El niño comió", "がんばってください", "한국어 문장"])
def test_composed_and_decomposed_text_is_equal(text):
    assert words(unicodedata.normalize("NFD", text)) == words(text)


@given(st.text() | st.text("İaS'.,3 -猫が𠮷\u0301\u200b😀") | st.text("aS'.,3 -_@$"))
def test_offsets_point_at_their_words(text):
    tokens = tokenize(text)
    assert [normalize(text[token.start : token.end]) for token in tokens] == words(text)
    assert [word for run in text.split() for word in words(run)] == words(text)
    assert [word for run in runs(text) for word in words(run)] == words(text)


def test_negations_are_not_stop_words():
    assert not {word for word in ENGLISH if word.endswith("n't")}
    assert not ENGLISH & {"no", "not", "never", "nor", "neither", "none", "nothing", "cannot", "without"}
