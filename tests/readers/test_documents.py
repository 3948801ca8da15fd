import io
import textwrap
import zipfile

import docx
import odfdo
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF

from textemd.errors import InputError, LimitError
from textemd.readers import collection
from textemd.readers.collection import read_collection
from textemd.readers.documents import document_text
from textemd.text.tokens import words

WORD = nsdecls("w", "r")


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def pdf(pages, password=None):
    document = FPDF()
    document.set_font("Helvetica")
    if password:
        document.set_encryption("owner", password)
    for lines in pages:
        document.add_page()
        for number, line in enumerate(lines):
            document.text(20, 20 + 6 * number, line)
    return bytes(document.output())


def test_docx_with_tracked_changes_notes_links_and_a_quotation():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    paragraph = document.add_paragraph("Cities ")._p
    for xml in (
        '<w:ins {} w:id="1" w:author="a"><w:r><w:t>grew</w:t></w:r></w:ins>',
        '<w:del {} w:id="2" w:author="a"><w:r><w:delText>shrank</w:delText></w:r></w:del>',
        '<w:r {}><w:footnoteReference w:id="2"/></w:r>',
    ):
        paragraph.append(parse_xml(xml.format(WORD)))
    document.add_paragraph("Smell is disease", "Quote")
    document.add_table(1, 1).cell(0, 0).text = "a < b"
    document.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    note = f'<w:footnotes {WORD}><w:footnote w:id="2"><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnote></w:footnotes>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="n" Type="{kind}" Target="footnotes.xml"/></Relationships>'
    links = parts["word/_rels/document.xml.rels"].replace(b"</Relationships>", link.encode())
    data = zipped(parts | {"word/footnotes.xml": note, "word/_rels/document.xml.rels": links})
    assert document_text(data, "a.docx") == "Cities grew\n\n“Smell is disease”\n\na < b\n\nA note"


def test_odt_with_a_note_and_a_quotation():
    document = odfdo.Document("text")
    document.body.clear()
    paragraph = odfdo.Paragraph("Cities grew  fast")
    paragraph.insert_note(after="grew", note_id="n", citation="1", body="A note")
    document.body.extend([odfdo.Header(1, "Title"), paragraph, odfdo.Paragraph("Smell", style="Quotations")])
    document.save(data := io.BytesIO())
    assert document_text(data.getvalue(), "a.odt") == "Title\n\nCities grew  fast\n\n“Smell”\n\nA note"


def test_pdf_with_running_heads_and_hyphens_at_line_ends():
    text = " ".join(
        f"Sentence {name} tells of well-known sanitation and of well-known reform." for name in "abcdefghijkl"
    )
    lines = [
        part
        for line in textwrap.wrap(text, 47)
        for part in line.replace("sanitation", "sanita-\ntion").split("\n")
    ]
    pages = [["History 101", *lines[at : at + 13], f"Page {at}"] for at in range(0, len(lines), 13)]
    assert words(document_text(pdf(pages), "a.pdf")) == words(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.html",
            "<title>T</title><style>p{}</style><h1>Caf&eacute;</h1><p>One\n<b>wo</b>rd<blockquote><p>Said</p></blockquote>",
        ),
        ("a.md", "# Café\n\nOne [**wo**rd](http://example.org)\n\n> Said\n"),
    ],
)
def test_markup(name, content):
    assert document_text(content.encode(), name) == "Café\n\nOne word\n\n“Said”"


def test_every_file_is_accounted_for(tmp_path):
    files = {
        "good.txt": "£5 for the niño".encode("cp1252"),
        "scan.pdf": pdf([[]]),
        "locked.pdf": pdf([["Secret"]], "password"),
        "cut.pdf": pdf([["Text"]])[:200],
        "cut.docx": zipped({"word/document.xml": "<w:doc"})[:-30],
        "old.doc": b"\xd0\xcf\x11\xe0" + bytes(100),
        "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "inner.zip": zipped({"deep.txt": "Deep"}),
        "../outside.txt": "Outside",
        "__MACOSX/._good.txt": "junk",
        "~$good.docx": "junk",
    }
    (tmp_path / "class.zip").write_bytes(zipped(files))
    found = {file.name: file.problem or file.text for file in read_collection(tmp_path / "class.zip")}
    expected = {
        "good.txt": "£5 for the niño",
        "scan.pdf": "holds no text",
        "locked.pdf": "is password-protected",
        "cut.pdf": "is damaged",
        "cut.docx": "is damaged",
        "old.doc": "is password-protected or in an old",
        "photo.png": "is not a text file",
        "inner.zip/deep.txt": "Deep",
        "../outside.txt": "Outside",
    }
    assert {name: text[: len(expected[name])] for name, text in found.items()} == expected
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FILE_BYTES", "unpacks to 30 bytes"), ("MAX_ARCHIVE_FILES", "2 files")]
)
def test_archives_past_a_limit_are_refused(tmp_path, monkeypatch, limit, message):
    (tmp_path / "class.zip").write_bytes(zipped(dict.fromkeys("abc", "0123456789")))
    monkeypatch.setattr(collection, limit, 2)
    with pytest.raises(LimitError, match=message):
        read_collection(tmp_path / "class.zip")


def test_a_damaged_archive_is_named(tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped({"a": "b"})[:-9])
    with pytest.raises(InputError, match=r"class\.zip is not a whole zip"):
        read_collection(tmp_path / "class.zip")


def test_a_folder_that_links_to_itself(tmp_path):
    (tmp_path / "a.txt").write_text("Text")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [file.name for file in read_collection(tmp_path)] == ["a.txt"]
