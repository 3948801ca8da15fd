"""Whatever is done to a file, a loader gives a result or one of our errors."""

import io
import json
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textemd as te
from textemd.experiments.config import read_config
from textemd.plagiarism import check
from textemd.readers.collection import read_collection
from textemd.readers.datasets import read_dataset

STORED = Path(__file__).parent / "formats" / "1"
MARKS = [
    b"",
    b"\n",
    b"\r",
    b'"',
    b",",
    b"\t",
    b" ",
    b"\0",
    b"\xff",
    b"-1",
    b"9" * 12,
    b"1e999",
    b"[" * 2000,
    b"\\ud800",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 10**6), st.integers(0, 4), st.sampled_from(MARKS) | st.binary(max_size=3)),
    min_size=1,
    max_size=4,
)


def edited(data, edits):
    for place, length, new in edits:
        at = place % (len(data) + 1)
        data = data[:at] + new + data[at + length :]
    return data


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def unzipped(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def office_files():
    workbook, document, buffers = openpyxl.Workbook(), docx.Document(), [io.BytesIO(), io.BytesIO()]
    for row in (["text", "label"], ["late parcel", 7]):
        workbook.active.append(row)
    document.add_paragraph("A late parcel.")
    workbook.save(buffers[0])
    document.save(buffers[1])
    return map(unzipped, buffers)


SHEETS, ESSAY = office_files()
FILES = {
    "d.csv": (read_dataset, b'Title\ntext,label\n"a, ""b""\nc",x\nd,y\n'),
    "d.tsv": (read_dataset, b'text\tlabel\n"a\tx\nd\ty\n'),
    "d.jsonl": (read_dataset, b'{"text": "a", "label": 1.0}\n{"text": "b", "label": ["x"]}\n'),
    "d.xlsx": (read_dataset, zipped(SHEETS)),
    "v.txt": (te.WordVectors.load, b"2 2\na 1 0.5\nb c -1 2\n"),
    "v.bin": (
        te.WordVectors.load,
        b"2 2\n" + b"".join(word + b" " + np.ones(2, "<f4").tobytes() for word in (b"a", b"b")),
    ),
    "e.zip": (read_collection, zipped({"a/b.txt": "one two", "c.zip": zipped({"d.md": "*three*"})})),
    "m.textemd": (te.load, (STORED / "neighbours.textemd").read_bytes()),
    "c.toml": (
        read_config,
        b'title = "t"\nseeds = [0]\n[corpora]\na = {path = "c.toml"}\n[methods]\nb = {kind = "svm"}\n',
    ),
}


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def attempt(load, name, data):
        (folder / name).write_bytes(data)
        with suppress(te.TextEMDError), warnings.catch_warnings(action="ignore"):
            return load(folder / name)

    return attempt


@pytest.mark.parametrize("name", FILES)
def test_the_files_load_before_they_are_edited(attempt, name):
    if name == "v.bin":
        pytest.importorskip("gensim")
    assert attempt(FILES[name][0], name, FILES[name][1]) is not None


@pytest.mark.parametrize("name", FILES)
@given(edits=EDITS)
def test_edited_files(attempt, name, edits):
    load, data = FILES[name]
    attempt(load, name, edited(data, edits))


@given(edits=EDITS)
def test_edits_inside_office_files(attempt, edits):
    for load, name, members, part in (
        (read_dataset, "d.xlsx", SHEETS, "xl/worksheets/sheet1.xml"),
        (read_collection, "e.docx", ESSAY, "word/document.xml"),
    ):
        attempt(load, name, zipped(members | {part: edited(members[part], edits)}))


@pytest.mark.parametrize("name", ["landmarks", "neighbours"])
@given(data=st.data())
def test_a_model_whose_arrays_lie_cannot_send_a_kernel_astray(attempt, name, data):
    members = unzipped(STORED / f"{name}.textemd")
    part = data.draw(st.sampled_from([part for part in members if part.endswith(".npy")]))
    array = np.load(io.BytesIO(members[part]))
    changes = [array[:-1], array[::-1], array[None], array.ravel()[:0], np.concatenate([array, array])]
    if array.dtype.kind in "if":
        changes += [-array, array * 10**6, array.astype(np.int8), array * np.nan]
    np.save(buffer := io.BytesIO(), data.draw(st.sampled_from(changes)))
    if model := attempt(te.load, "m.textemd", zipped(members | {part: buffer.getvalue()})):
        starts, words, weights = model.corpus_.bags
        assert (starts.dtype, words.dtype, weights.dtype) == (np.int64, np.int32, np.float64)
        assert starts.tolist() == sorted(starts)
        assert (starts[0], starts[-1]) == (0, len(words))
        assert words.shape == weights.shape
        assert 0 <= words.min() <= words.max() < len(model.corpus_.points.vectors)
        assert np.isfinite(model.corpus_.points.vectors).all()


PIECES = [
    '"',
    "“",
    "”",
    "'",
    "\n",
    "\n\n",
    "\r\n",
    ". ",
    " ",
    "References\n",
    "(2020)",
    "\u200b",
    "\ud800",
    "о",
    "漢字",
    "😀",
    "İ",
    "ﬁ",
    "the cholera pump of broad street was closed by order in september ",
]


@pytest.mark.filterwarnings("ignore:.*not English")
@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), min_size=4, max_size=4))
def test_any_text_can_be_checked(texts):
    report = check({"a": texts[0], "b": texts[1]}, {"s": f"A {texts[2]}"}, {"t": texts[3]}, vectors="english")
    for finding in json.loads(json.dumps(report.to_json(), allow_nan=False))["documents"]:
        assert finding["reason"] if finding["score"] is None else 0 <= finding["score"] <= 1
        for passage in (passage for match in finding["matches"] for passage in match["passages"]):
            assert 0 <= passage["start"] < passage["end"] <= len(report[finding["name"]].text)
