import pytest

from textemd.plagiarism.lexicon import Lexicon, choose_vectors
from textemd.plagiarism.prose import Prose
from textemd.plagiarism.quotations import quoted

LONG = "word " * 80


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He says “one.\n\n“two.\n\n“three.” Own", "one two three"),
        ('He says "one.\n"two." Own', "one two"),
        ('He says "one.\n\nOwn.\n\n"two." Own', "two"),
        ("He says ‘the patients’ results.’ Own", "the patients results"),
        ("The ‘good things’ are the doctors’ view", "good things"),
        (f"In the ‘90s {LONG} the doctors’ view", ""),
        (f"He said ‘well {LONG} the doctors’ view", ""),
        (f'He said "well. {LONG} He wrote,"good" here', "good"),
        ("Rock 'n' roll isn't 'dead' yet", "dead"),
        ('他认为"水"。他说"火"', "水 火"),
        (f"It costs:\n\n{LONG} (in 1850).", ""),
    ],
)
def test_what_is_quoted(text, expected):
    prose = Prose.read(text, Lexicon(choose_vectors([], "english")))
    assert " ".join(prose.lexicon.words[word] for word in prose.words[quoted(prose)]) == expected
