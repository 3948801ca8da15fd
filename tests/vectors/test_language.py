import pytest

from textemd.vectors.language import is_foreign, mostly_english


@pytest.mark.parametrize(
    "text", ["Le chat est sur la table", "Der Hund ist hier", "año", "привет", "猫が好き"]
)
def test_other_languages_are_noticed(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", ["cat", "myocardial infarction", "I love this café", "😀", "12", ""])
def test_short_english_is_not_taken_for_another_language(text):
    assert not is_foreign(text)


def test_an_english_header_does_not_hide_the_body():
    assert is_foreign("This is the summary of the report. " * 15 + "Это основной текст отчёта. " * 60)


def test_languages_that_take_turns():
    assert not mostly_english(["The dog is here", "Собака здесь"] * 99)
