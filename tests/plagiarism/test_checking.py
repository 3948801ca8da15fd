import json
import textwrap

import pytest

import textemd as te
from textemd.plagiarism import check
from textemd.plagiarism.people import assign

REFERENCES = """

References

Board of Health (1854). Report on the outbreak of cholera in the parish. London: Printing Office.
Registrar General (1871). Annual report of births, deaths and marriages in England, pp. 12-40.
Sanitary Commission (1869). First report of the commissioners with minutes of evidence. Vol. 2.
"""
WORDY = "Office for the Health of Towns. (1848, March 4). What you need to know about the drains in your home and at your place of work. https://example.org/drains"


def scores(report):
    return {finding.name: finding.score for finding in report.documents}


def test_the_sample_class(texts):
    report = check(texts.folder / "essays", texts.folder / "readings", texts.folder / "prompt.txt")
    assert {f.name[6] for f in report.documents if f.flagged} == {"1", "3", "4"}
    assert report.groups == [["essay-3.txt", "essay-4.txt"]]
    first = report["essay-1.txt"]
    assert first.score == pytest.approx(first.verbatim + first.reworded)
    assert (round(first.verbatim * first.scored_words), round(first.reworded * first.scored_words)) == (
        24,
        54,
    )
    assert report["essay-2.txt"].score == report["essay-5.txt"].score == 0
    assert all(finding.nearest and 0 < finding.distance < 1.5 for finding in report.documents)


def test_the_distance_is_the_whole_documents_wmd(texts):
    finding = check({"a": texts.reworded}, {"s": texts.source})["a"]
    assert (finding.nearest, finding.distance) == ("s", pytest.approx(te.wmd(texts.reworded, texts.source)))


def test_the_template_leaves_numerator_and_denominator(texts):
    same = dict.fromkeys("ab", f"Name:\n{texts.prompt}\n{texts.nurses}")
    assert scores(check(same, template=f"Name:\n{texts.prompt}")) == {"a": 1, "b": 1}
    report = check(
        {"a": f"{texts.prompt} {texts.nurses}", "b": f"{texts.prompt} {texts.counting}"},
        template=texts.prompt,
    )
    assert scores(report) == {"a": 0, "b": 0}
    assert report["a"].marks["template"] == [(0, len(texts.prompt) - 1)]


@pytest.mark.parametrize(
    "references",
    [
        REFERENCES.replace("References", heading)
        for heading in ("References", "VI. Work Cited", "五、参考文献")
    ]
    + [REFERENCES.replace("References\n", f"Notes\n{entry}") for entry in (WORDY, textwrap.fill(WORDY, 60))]
    + [REFERENCES.replace("). ", ").\n").replace("References", "## 5. Works Cited:")],
)
def test_a_shared_reference_list_is_not_scored(texts, references):
    report = check({"a": texts.nurses + references, "b": texts.counting + references})
    assert scores(report) == {"a": 0, "b": 0}
    assert not report["a"].flagged
    assert report["a"].marks["references"][0][1] == len(texts.nurses + references) - 2


@pytest.mark.parametrize("before", ["References\n", REFERENCES + "\n"])
def test_a_heading_does_not_hide_prose(texts, before):
    assert check({"a": before + texts.source}, {"s": texts.source})["a"].score > 0.98


@pytest.mark.parametrize(
    "marks",
    [
        '""',
        "“”",
        "„“",
        "‘’",
        "''",
        "«»",
        "»«",
        ("« ", " »"),
        "「」",
        "””",
        "＂＂",
        ("``", "''"),
        ("\n\n", " (Board 12)\n\n"),
    ],
)
def test_a_marked_quotation_is_shown_and_not_scored(texts, marks):
    finding = check(
        {"a": f"{texts.nurses} It says: {marks[0]}{texts.original}{marks[1]} {texts.counting}"},
        {"s": texts.source},
    )["a"]
    assert (finding.score, finding.flagged) == (0, False)
    assert finding.quoted == pytest.approx(len(te.tokenize(texts.original)) / finding.words)
    assert finding.matches[0].name == "s"


@pytest.mark.parametrize("mark", ['"', "“", "‘", "'"])
def test_an_unclosed_quote_mark_hides_nothing(texts, mark):
    text = f'She said {mark}well. {texts.source}\n\nThe students\' "own words" follow.'
    assert check({"a": text}, {"s": texts.source})["a"].score > 0.9


def test_a_copied_essay_wrapped_in_quote_marks_is_flagged(texts):
    finding = check({"a": f'"{texts.source}"'}, {"s": texts.source})["a"]
    assert (finding.quoted, finding.flagged, finding.reason) == (1, True, "mostly quotation")


def test_scores_have_a_direction(texts, filler):
    report = check({"short": texts.nurses, "long": f"{filler(1, 30)} {texts.nurses} {filler(2, 30)}"})
    assert report["short"].score == 1
    assert report["long"].score == pytest.approx(report["short"].words / report["long"].words)


@pytest.mark.parametrize("copies", [10, 500])
def test_copies_form_one_group(texts, filler, copies, tmp_path):
    essays = {f"copy {k}": texts.source + f" Signed {k}." * (k % 2) for k in range(copies)}
    report = check(essays | {f"own {k}": filler(k) for k in range(20)})
    assert report.groups == [sorted(essays)]
    assert {f.name for f in report.documents if f.flagged} == set(essays)
    report.write_html(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 50_000 + 3000 * copies


def test_text_from_one_source_is_attributed_to_it(texts):
    report = check(
        {"a": f"{texts.original} {texts.nurses}", "b": f"{texts.counting} {texts.original}"},
        {"s": texts.source},
    )
    assert [[match.name for match in finding.matches] for finding in report.documents] == [["s"], ["s"]]
    assert not report.groups


def test_an_essay_stitched_from_many_sources_in_a_large_class(texts, filler):
    sources = {f"source {k}": filler(k, 30) for k in range(60)} | {"sanitation": texts.source}
    stitched = " ".join([*(filler(k, 3) for k in range(20)), texts.reworded])
    finding = check({"a": stitched} | {f"own {k}": filler(k) for k in range(100, 130)}, sources)["a"]
    assert {match.name for match in finding.matches} == {"sanitation", *(f"source {k}" for k in range(20))}


def test_order_and_names_change_nothing(texts, filler):
    essays = [f"{filler(k % 7, 3)} {filler(k + 10, 6)}" for k in range(30)] + [texts.reworded, texts.original]
    forward = check(dict(enumerate(essays))).to_json()
    assert check(dict(reversed([*enumerate(essays)]))).to_json() == forward
    assert sorted(scores(check(essays[::-1])).values()) == sorted(
        row["score"] for row in forward["documents"]
    )


@pytest.mark.parametrize("trick", [str.maketrans("aeo", "аео"), str.maketrans({"e": "e\u200b"})])
def test_disguised_letters_are_matched_and_pointed_out(texts, trick):
    finding = check({"a": texts.source.translate(trick)}, {"s": texts.source})["a"]
    assert finding.verbatim == 1
    assert finding.disguised_words > 50
    assert "disguised" in finding.reason


def test_real_russian_and_persian_are_not_accused():
    russian = "Быстрый рост городов создал огромную нагрузку на водоснабжение, а реформаторы требовали строить PVC-трубы и сор убирать."
    persian = "رشد سریع شهرها فشار زیادی بر آب\u200cرسانی وارد می\u200cکرد و خانواده\u200cها در خانه\u200cهای شلوغ زندگی می\u200cکردند."
    assert [(f.score, f.disguised_words, f.flagged) for f in check([russian, persian]).documents] == [
        (0, 0, False)
    ] * 2


def test_empty_and_short_essays_are_not_checked(texts):
    report = check(
        {"empty": "", "short": "Only four words here", "prompt": texts.prompt}, template=texts.prompt
    )
    assert set(scores(report).values()) == {None}
    assert "outside the template" in report["prompt"].reason


def test_a_mistyped_path_is_an_error(texts):
    with pytest.raises(FileNotFoundError):
        check(texts.folder / "essays", "reading/sanitation.txt")


def test_anonymized_reports_hold_no_names(texts):
    report = check(
        {
            "zyxwell_20931.txt": f"By Zyxwell, 20931\n{texts.nurses}",
            "qorvath.txt": f"{texts.nurses} Thanks, Zyxwell",
        }
    )
    hidden, key = report.anonymized()
    everything = json.dumps([hidden.to_json(), [finding.text for finding in hidden.documents]]).lower()
    assert not any(name in everything for name in ("zyxwell", "qorvath", "20931"))
    assert {key[name]: score for name, score in scores(hidden).items()} == scores(report)


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["w/a.txt", "w/b.txt"], 2),
        (["w/essay_draft.txt", "w/essay_final.txt"], 2),
        (["w/ash/draft1.txt", "w/ash/draft2.txt", "w/oak/essay.txt"], 2),
        (["ash/cholera.docx", "ash/my thoughts.pdf", "oak/a.txt", "elm/b.txt"], 3),
        (["ash/essay v1.txt", "ash/essay final.txt", "oak/oak_draft.txt", "oak/oak_final.txt"], 2),
        (["Section A/essay1.txt", "Section A/essay2.txt", "sectionB/essay3.txt"], 3),
        (["red/ash.txt", "red/oak.txt", "blue/elm.txt", "blue/fir.txt"], 4),
        (["red/s01.txt", "red/s02.txt", "blue/s03.txt", "blue/s04.txt"], 4),
        (["Ash_12_assignsubmission_file/a.pdf", "Ash_12_assignsubmission_onlinetext/b.html"], 1),
        (["ash_1234_567890_a.pdf", "ash_LATE_1234_567891_b.pdf", "oak_1235_567892_a.pdf"], 2),
        (["essay_2024_100231_ash.txt", "draft_2024_100232_oak.txt", "essay_2024_100233_elm.txt"], 3),
        (["hist_1010_100231_ash.txt", "hist_1010_100232_oak.txt"], 2),
        ([f"Essay_{who}_tree_attempt_2024-01-01-10-00-00_e.txt" for who in ("ash", "oak")], 2),
        (["Mr Ash/a.txt", "Mr Ash/b.txt", "Ms Oak/c.txt", "Dr Elm/d.txt"], 4),
        (["Ash Weeks/draft.txt", "Ash Weeks/final.txt", "Oak/draft.txt", "Oak/final.txt"], 2),
    ],
)
def test_who_wrote_what(names, people):
    assert len(set(assign(names, "auto")[0])) == people
    assert len(set(assign(names, "files")[0])) == len(names)


def test_a_stray_foreign_essay_is_matched_and_named(filler):
    russian = "Весной река выходит из берегов и заливает луга, поэтому жители деревни строят свои дома на высоком холме."
    essays = {f"e{k}": filler(k) for k in range(50)} | {"a": russian, "b": russian}
    with pytest.warns(te.TextEMDWarning, match="^a, b: not English"):
        assert check(essays)["a"].score == 1


def test_the_course_sites_receipts_are_not_essays(texts):
    receipt = "Assignment: Essay 1\nCurrent Grade: Needs Grading\nThere is no student submission text data for this assignment."
    report = check({f"Essay_{who}_attempt_2024-01-01-10-00-00.txt": receipt for who in ("ash", "oak")})
    assert {(f.score, f.reason) for f in report.documents} == {(None, "is the course site's receipt")}


@pytest.mark.parametrize(
    "text", ["We measured ΔP, ΔH and Δx in each run.", "В XIХ и ХVIII веках, как и в XХ веке."]
)
def test_formulas_and_roman_numerals_are_no_disguise(text):
    assert check([f"{text} {text}"]).documents[0].disguised_words == 0


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("qorvathzyx_12345_678901_essay.txt", "Zyx Qorvath"),
        ("Essay_zqorvath_attempt_2024-01-01-10-00-00_e.txt", "Zyxwell Qorvath"),
        ("Zyx Qorvath.txt", "Qorvath\nzyx.qorvath@example.org"),
        ("Well Ward.txt", "WELL WARD"),
        ("Qo\u0308rvath.txt", "Qörvath"),
        ("甲乙丙丁.txt", "氏名甲乙 丙丁です"),
    ],
)
def test_signatures_are_masked(texts, name, signature):
    text = f"{signature}\n{texts.nurses} The ward was well.\n{signature}"
    [finding] = check({name: text}, vectors="multilingual").anonymized()[0].documents
    assert len(finding.text) == len(text)
    assert "The ward was well." in finding.text
    assert not any(word in finding.text for word in signature.split())
