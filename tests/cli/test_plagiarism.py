import csv
import io
import json
import os
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import docx
import pytest
from fpdf import FPDF

CLASS = Path(__file__).parents[2] / "corpora" / "sample-class"
READING, NURSES = ((CLASS / name).read_text() for name in ("readings/sanitation.txt", "essays/essay-3.txt"))


def findings(result):
    assert result.status == 0, result.err
    return {row["name"]: row for row in json.loads(result.out)["documents"]}


def test_a_course_zip(run):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, text in {
            "ash/draft 1.txt": NURSES,
            "ash/final.txt": NURSES,
            "oak/=1+1.txt": READING,
        }.items():
            archive.writestr(f"History/{name}", text)
        archive.writestr("History/elm/essay.pdf", "%PDF-1.7 cut short")
        archive.writestr("__MACOSX/History/._ash", "junk")
    arguments = ["plagiarism", "class.zip", "--sources", CLASS / "readings", "-o", "report.html", "--format"]
    found = findings(run(*arguments, "json"))
    assert {name[8:]: (row["score"], row["flagged"]) for name, row in found.items()} == {
        "oak/=1+1.txt": (1, True),
        "ash/draft 1.txt": (0, False),
        "ash/final.txt": (0, False),
        "elm/essay.pdf": (None, False),
    }
    assert "3 folders are taken to hold one person" in Path("report.html").read_text("utf-8")
    rows = list(csv.DictReader(io.StringIO(run(*arguments, "csv").out)))
    assert [(row["name"], row["score"] and float(row["score"])) for row in rows] == [
        (name, "" if row["score"] is None else row["score"]) for name, row in found.items()
    ]
    assert findings(run(*arguments, "json", "--people", "files"))["History/ash/final.txt"]["score"] == 1


def test_one_essay_as_docx_and_as_pdf(run):
    document, printed = docx.Document(), FPDF()
    for paragraph in READING.split("\n\n"):
        document.add_paragraph(paragraph.replace("fi", "\ufb01"))
        printed.add_page()
        printed.set_font("Helvetica")
        lines = "\n".join(textwrap.wrap(paragraph, 60)).replace("tion ", "-\ntion ").splitlines()
        for number, line in enumerate([f"Second essay, page {printed.page}", *lines]):
            printed.text(20, 20 + 6 * number, line)
    document.save("a.docx")
    printed.output("a.pdf")
    assert [
        row["verbatim"] for row in findings(run("plagiarism", "a.docx", "a.pdf", "--format", "json")).values()
    ] == [1, 1]


def test_names_stay_text_in_csv_and_can_be_hidden(run):
    Path("=1+1.txt").write_text(NURSES)
    assert "\n'=1+1.txt," in run("plagiarism", "=1+1.txt", "--format", "csv").out
    result = run("plagiarism", CLASS / "essays", "--anonymize", "-o", "report.html")
    assert "essay-1" not in result.out + Path("report.html").read_text("utf-8")
    assert "is essay-1.txt" in result.err


def test_windows_1252_in_a_locale_that_is_not_utf8(tmp_path):
    for name, encoding in (("naïve.txt", "cp1252"), ("b.txt", "utf-8")):
        (tmp_path / name).write_text(f"It’s £5 at the café. {NURSES}", encoding)
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [
        sys.executable,
        "-m",
        "textemd",
        "plagiarism",
        tmp_path,
        "--format",
        "json",
        "-o",
        tmp_path / "r.html",
    ]
    for _ in range(2):  # the second run finds the report among the essays
        printed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
        assert {row["name"]: row["verbatim"] for row in json.loads(printed)["documents"]} == {
            "naïve.txt": 1,
            "b.txt": 1,
        }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "missing: No such file"),
        (["sample", "--sources", "missing"], "missing: No such"),
        (["sample", "-o", "no/r.html"], "cannot write"),
    ],
)
def test_bad_input(run, arguments, message):
    result = run("plagiarism", *arguments)
    assert (result.status, message in result.err) == (1, True)
