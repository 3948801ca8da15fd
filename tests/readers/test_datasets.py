import gzip
import io
import json

import openpyxl
import pytest

import textemd as te
from textemd.readers.datasets import Layout, read_dataset

TEXTS, LABELS = ["It costs £5, or less", 'el niño\nsaid "hi"'], ["007", "NA"]
CSV = 'text,label\n"It costs £5, or less",007\n"el niño\nsaid ""hi""",NA\n'


def read(tmp_path, content, name="data.csv", *layout, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_dataset(tmp_path / name, *layout, **options)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CSV, "data.csv"),
        *[(CSV.encode(encoding), "data.csv") for encoding in ("utf-8-sig", "utf-16", "cp1252")],
        (gzip.compress(CSV.encode()), "data.csv.gz"),
        (CSV.replace('",', '";').replace("text,label", " Text ; LABEL "), "data.csv"),
        (CSV.replace('",', '"\t').replace("text,", "text\t"), "data.tsv"),
        ("Tickets, March\n\n" + CSV + ",\n\n", "data.csv"),
        (
            '{"text": "It costs £5, or less", "label": "007"}\n\n'
            '{"label": "NA", "text": "el niño\\nsaid \\"hi\\""}',
            "d.jsonl",
        ),
        (
            json.dumps(
                [{"text": text, "label": label} for text, label in zip(TEXTS, LABELS, strict=True)], indent=1
            ),
            "d.json",
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, content, name):
    dataset = read(tmp_path, content, name)
    assert (dataset.texts, dataset.labels) == (TEXTS, LABELS)


@pytest.mark.parametrize(
    ("text", "encoding"), [("£5", "cp1252"), ("niño", "cp1252"), ("今日は天気がいい", "cp932")]
)
def test_a_guessed_encoding_is_named(tmp_path, caplog, text, encoding):
    assert read(tmp_path, f"text,label\n{text},a\nplain,b\nplain,a\n".encode(encoding)).texts[0] == text
    assert encoding in caplog.text.lower()


def test_named_columns_and_encoding(tmp_path):
    dataset = read(
        tmp_path, "тема,письмо\nа,привет\n".encode("cp1251"), "d.csv", Layout("письмо", "тема", "cp1251")
    )
    assert (dataset.texts, dataset.labels) == (["привет"], ["а"])


def test_json_labels_stay_as_typed(tmp_path):
    lines = "".join(f'{{"text": "a\u2028b", "label": {label}}}\n' for label in ("1.0", "1", "true"))
    assert read(tmp_path, lines, "d.jsonl").labels == ["1.0", "1", "true"]


def test_tsv_with_bare_quote_marks(tmp_path):
    assert read(tmp_path, 'text\tlabel\n"Hi" she said\ta\n"open\tb\n', "d.tsv").texts == [
        '"Hi" she said',
        '"open',
    ]


def test_bare_quote_marks_do_not_join_rows(tmp_path):
    assert read(tmp_path, 'text\tlabel\n"open\ta\nfine\tb\nscreen 12"\tc\n', "d.tsv").labels == [
        "a",
        "b",
        "c",
    ]


def test_a_data_row_is_not_taken_for_the_header(tmp_path):
    with pytest.raises(te.InputError, match="no column 'text'"):
        read(tmp_path, "message,channel\nhi,email\nlate,text\nrefund,phone\n", labelled=False)


def test_unlabelled_rows_keep_their_places(tmp_path):
    assert read(tmp_path, 'text\none, two\n""\nthree\n', labelled=False).texts == ["one, two", "", "three"]
    assert read(tmp_path, "one\r\n\r\nthree\r\n", "d.txt", labelled=False).texts == ["one", "", "three"]


def test_a_folder_per_class(tmp_path):
    for name in ("b/2.txt", "a/deep/1.txt", "a/.DS_Store", "__MACOSX/a/1.txt", "README.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    dataset = read_dataset(tmp_path)
    assert (dataset.texts, dataset.labels) == (["a/deep/1.txt", "b/2.txt"], ["a", "b"])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "d.csv", "is empty"),
        ("text,label\n", "d.csv", "holds no documents"),
        ("body,label\nx,y\n", "d.csv", "no column 'text'.*--text-column"),
        ("text,topic\nx,y\n", "d.csv", "no column 'label'.*--label-column"),
        ("text,text,label\nx,y,z\n", "d.csv", "2 columns called 'text'"),
        ("text,label\nx,y\none, two,y\n", "d.csv", "line 3: 3 cells"),
        ('text,label\n"open,y\nx,y\n', "d.csv", "line 2: a quote mark"),
        ('text,label\n"a\nb",y\nx,\n', "d.csv", "line 4: the label is missing"),
        ('{"text": "x", "label": "y"}\n{oops\n', "d.jsonl", "line 2: expected one JSON object"),
        (gzip.compress(CSV.encode())[:30], "d.csv.gz", "damaged"),
        (bytes(range(256)) * 4, "d.csv", "not a text file"),
    ],
)
def test_bad_files_are_named(tmp_path, content, name, message):
    with pytest.raises(te.InputError, match=f"{name}.*{message}"):
        read(tmp_path, content, name)


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_a_workbook_with_notes_a_title_and_typed_cells(tmp_path):
    rows = [
        ["Tickets"],
        [],
        [None, " Text", "LABEL"],
        *([None, *row] for row in zip(TEXTS, LABELS, strict=True)),
    ]
    more = [[], [None, 12, 1], [None, "x", 2.5], [None, "y", True]]
    dataset = read(tmp_path, workbook([["Some notes"]], rows + more), "d.xlsx")
    assert (dataset.texts, dataset.labels) == ([*TEXTS, "12", "x", "y"], [*LABELS, "1", "2.5", "TRUE"])


def test_a_workbook_with_data_on_two_sheets_is_ambiguous(tmp_path):
    with pytest.raises(te.InputError, match="has data on the sheets"):
        read(tmp_path, workbook(*[[["text", "label"], ["a", "b"]]] * 2), "d.xlsx")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Tickets\n\nText \tlabel\none, two\ta\n".encode("utf-16"), "d.txt"),
        ('"text"\t"label"\n"one, two"\t"a"\n', "d.txt"),
        ("label;text\na;one, two\n", "d.txt"),
        ("text\none, two\n", "d.txt"),
        ('Exported,2024-03-01\ntext,label\n"one, two",a\n', "d.csv"),
    ],
)
def test_a_table_is_read_alike_where_no_labels_are_needed(tmp_path, content, name):
    assert read(tmp_path, content, name, labelled=False).texts == ["one, two"]


def test_lines_that_mention_text_are_no_table(tmp_path):
    lines = ["call, text, or write", "text", "thanks"]
    assert read(tmp_path, "\n".join(lines), "d.txt", labelled=False).texts == lines
