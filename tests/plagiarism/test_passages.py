from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textemd as te
from textemd.plagiarism import align

SENTENCE = "Engineers laid hundreds of miles of brick tunnels beneath the streets."


def found(text, source):
    return [(text[p.start : p.end], source[p.source_start : p.source_end]) for p in align(text, source)]


@pytest.mark.parametrize("text", ["Two words", SENTENCE, "😀 " + SENTENCE.replace(" ", "\t")])
def test_identical_texts(text):
    assert found(text, text) == [(text, text)]


@pytest.mark.parametrize("form", ["{0} {1} {2}", "{1} {0} {2}", "{0} {2} {1}", "😀İ {0}\r\n\r\n{1}\t{2}"])
def test_one_shared_sentence_anywhere(texts, form):
    text, source = (
        form.format(texts.nurses, SENTENCE, texts.counting),
        form.format(texts.railways, SENTENCE, ""),
    )
    assert found(text, source) == [(SENTENCE, SENTENCE)]


def test_a_copy_that_starts_and_ends_inside_sentences_has_tight_borders(texts):
    copied = texts.original[texts.original.index("placed") : texts.original.index(" and provide")]
    text = f"{texts.nurses} My uncle once wrote that poverty {copied} or else resign, which amused him. {texts.counting}"
    assert found(text, texts.source) == [(copied, copied)]


def test_rewording_says_which_word_became_which(texts):
    text = f"{texts.nurses} {texts.reworded} {texts.counting}"
    [passage] = align(text, texts.source)
    assert found(text, texts.source) == [(texts.reworded, texts.original)]
    changes = {(texts.source[c.source_start : c.source_end], text[c.start : c.end]) for c in passage.changes}
    assert {("families", "households"), ("enormous", "huge"), ("build", "construct")} <= changes
    assert not passage.runs


def test_reordered_sentences_are_one_passage(texts):
    sentences = [f"{sentence.rstrip('.')}." for sentence in texts.original.split(". ")]
    assert found(shuffled := " ".join(sentences[::-1]), texts.source) == [(shuffled, texts.original)]


def test_a_summary_spans_what_it_condenses(texts):
    summary = (
        "The growth of cities placed strain on water supplies and sanitation. Physicians blamed foul air for "
        "epidemics. Infant mortality stayed high until filtered water and milk reached the poorest districts."
    )
    assert found(summary, texts.source) == [(summary, texts.source)]


def test_writing_on_one_subject_does_not_match(texts):
    assert not align(f"{texts.nurses} {texts.counting}", texts.source)


def test_a_sentence_repeated_ten_thousand_times(texts):
    text = " ".join([SENTENCE] * 10_000)
    for source in (text, f"{texts.nurses} {SENTENCE}"):
        [passage] = align(text, source)
        assert (passage.start, passage.end) == (0, len(text))


def test_chinese_with_one_character_inserted():
    source = "十九世纪城市的迅速发展给供水和卫生设施带来了巨大的压力。成千上万的家庭住在拥挤的房屋里，霍乱和伤寒很快就传播开来。"
    text = source.replace("巨大的压力", "巨大的新压力")
    assert found(text, source) == [(text, source)]


pieces = st.sampled_from(
    [SENTENCE, "brick tunnels", "the", " ", "\n", "\r\n", ".", '"', "😀", "\ud800", "\u200b", "é"]
)


@given(st.lists(pieces).map("".join), st.lists(pieces).map("".join))
def test_offsets_are_always_in_range(text, source):
    for passage in align(text, source, "english"):
        for span in [passage, *passage.parts, *passage.runs]:
            assert 0 <= passage.start <= span.start < span.end <= passage.end <= len(text)
            assert 0 <= span.source_start < span.source_end <= len(source)


def test_from_several_threads_at_once(texts, filler):
    inputs = [f"{filler(seed)} {texts.reworded}" for seed in range(100, 140)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: align(text, texts.source), inputs)) == [
            align(t, texts.source) for t in inputs
        ]


def test_bad_arguments():
    with pytest.raises(te.InputError, match="source_text must be a string"):
        align("text", None)
    with pytest.raises(te.InputError, match="table of word vectors"):
        align("a", "b", "contextual")
