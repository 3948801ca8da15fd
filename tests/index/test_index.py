import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textemd as te
from textemd.index import writing

TEXTS = {"late": "My parcel is late", "lost": "The courier lost it", 7: "I was charged twice"}


@pytest.fixture
def index(tmp_path):
    index = te.Index.create(tmp_path / "index")
    index.add(TEXTS)
    return index


def sizes(index):
    return {path.name: path.stat().st_size for path in index.path.iterdir()}


@pytest.mark.parametrize("weighting", ["tf", "tfidf"])
def test_search_equals_brute_force(tmp_path, monkeypatch, keyed_vectors, random_documents, weighting):
    monkeypatch.setattr(writing, "_BATCH_DOCUMENTS", 37)
    documents, queries = random_documents(0, 200, words=320), random_documents(1, 15, words=340)
    te.Index.create(tmp_path, keyed_vectors, weighting).add(iter(documents))
    index = te.Index.open(tmp_path)
    index.remove(range(0, 200, 3))
    matrix = te.pairwise_wmd(queries, documents, keyed_vectors, weighting=weighting)
    matrix[:, ::3] = np.inf
    radius = np.quantile(matrix[:, 1::3], 0.1)
    for row, best, close in zip(
        matrix, index.search(queries, k=5), index.search(queries, radius=radius), strict=True
    ):
        order = np.argsort(row, kind="stable").tolist()
        assert [(hit.id, hit.distance) for hit in best] == [(k, row[k]) for k in order[:5]]
        assert [hit.id for hit in close] == order[: np.sum(row <= radius)]
        assert best[0].explanation.distance == pytest.approx(best[0].distance)
        assert best[0].text == documents[best[0].id]


@pytest.mark.parametrize("radius", [0, 0.15, 0.5, 3])
def test_duplicates_equal_brute_force(tmp_path, keyed_vectors, random_documents, radius):
    documents = random_documents(0, 60, 12, words=320)
    documents += [[*words, "w7"] for words in documents[:30]] + documents[:5]
    index = te.Index.create(tmp_path, keyed_vectors)
    index.add(documents)
    index.remove([2])
    matrix = te.pairwise_wmd(documents, vectors=keyed_vectors)
    pairs = [
        (matrix[a, b], a, b) for a, b in np.argwhere(matrix <= radius).tolist() if a < b and 2 not in (a, b)
    ]
    assert index.duplicates(radius) == [(a, b, distance) for distance, a, b in sorted(pairs)]


@given(
    st.lists(
        st.tuples(st.sampled_from(["put", "put", "remove", "compact"]), st.sets(st.integers(0, 5))),
        max_size=6,
    )
)
def test_it_behaves_as_a_dictionary(tmp_path_factory, abc, steps):
    index, expected = te.Index.create(tmp_path_factory.mktemp("index"), abc), {}
    for number, (step, ids) in enumerate(steps):
        if step == "put":
            index.add(new := {id: ["a"] * number + ["b"] for id in ids}, replace=True)
            expected |= new
        elif step == "remove":
            index.remove(ids & expected.keys())
            expected = {id: words for id, words in expected.items() if id not in ids}
        else:
            index.compact()
    for opened in (index, te.Index.open(index.path)):
        assert {id: opened[id] for id in opened} == expected
        assert {hit.id: hit.text for hit in opened.search([["b"]])[0]} == expected


def test_a_refused_change_leaves_nothing_behind(index):
    before = sizes(index)
    for change, message in [
        (lambda: index.add(["New", "Again"], ["new", "late"]), "already has the id 'late'"),
        (lambda: index.add(["One", "Two"], ["x", "x"], replace=True), "'x' is given twice"),
        (lambda: index.add(["One", "Two"], ["x"]), "the ids end after 1"),
        (lambda: index.add(["Fine", None]), "row 1 of documents"),
        (lambda: index.add("One string"), "not one string"),
        (lambda: index.add(["One"], [1.5]), "an id must be"),
        (lambda: index.add(["荷物がまだ届いていません"], ["ja"]), "'ja': not English"),
        (lambda: index.remove(["late", "7"]), "no id '7'"),
        (lambda: index.search(["Посылка до сих пор не пришла"]), "not English"),
        (lambda: index.search(["late"], k=0), "k must be"),
        (lambda: index.search(["late"], radius=float("nan")), "radius must be"),
        (lambda: te.Index.create(index.path), "already exists"),
    ]:
        with pytest.raises(te.InputError, match=message):
            change()
    assert (sizes(index), list(index)) == (before, list(TEXTS))


def test_adding_appends_and_numbers_are_never_reused(index):
    before = {path: path.read_bytes() for path in index.path.glob("????????.*")}
    index.add(["Please refund me"])
    assert all(path.read_bytes().startswith(data) for path, data in before.items())
    index.remove([8])
    index.add(["Where is my money?"])
    assert list(pickle.loads(pickle.dumps(index))) == [*TEXTS, 9]


def test_compacting_erases_removed_text(index):
    index.remove(["lost"])
    index.compact()
    assert not any(b"courier" in path.read_bytes() for path in index.path.iterdir())


def test_the_first_add_chooses_the_vectors(tmp_path):
    index = te.Index.create(tmp_path)
    assert (index.vectors, index.search(["anything"]), index.duplicates()) == (None, [[]], [])
    index.add(["My parcel is late"] * 50 + ["荷物がまだ届いていません"])
    assert "multilingual" in te.Index.open(tmp_path).vectors.name
    assert index.search(["荷物が届かない"], 1)[0][0].id == 50


def test_idf_is_frozen_until_refitted(tmp_path, abc):
    first, later, query = [["a", "b"], ["a", "c"]], [["b"], ["b", "c"]], [["a", "b", "c"]]
    index = te.Index.create(tmp_path, abc, "tfidf")
    index.add(first)
    index.add(later)

    def distances():
        return [hit.distance for hit in sorted(index.search(query)[0], key=lambda hit: hit.id)]

    index.compact()
    assert distances()[:2] == te.pairwise_wmd(query, first, abc, weighting="tfidf")[0].tolist()
    index.refit()
    assert distances() == te.pairwise_wmd(query, first + later, abc, weighting="tfidf")[0].tolist()


def test_empty_documents_and_queries(index):
    with pytest.warns(te.TextEMDWarning, match="'blank': no words"):
        index.add({"blank": "..."})
    with pytest.warns(te.TextEMDWarning, match="row 0: no words"):
        assert [len(hits) for hits in index.search(["", "parcel"])] == [0, 3]


def test_contextual_vectors(tmp_path):
    pytest.importorskip("onnxruntime")
    index = te.Index.create(tmp_path, "contextual")
    for id, text in TEXTS.items():
        index.add({id: text})
    hit = index.search(["You billed me two times"])[0][0]
    assert (hit.id, hit.distance) == (
        7,
        pytest.approx(te.wmd("You billed me two times", TEXTS[7], "contextual")),
    )


@pytest.mark.parametrize("damage", ["flip", "cut", "delete"])
def test_any_damaged_file_is_a_clear_error(tmp_path, abc, damage):
    index = te.Index.create(tmp_path / "whole", abc)
    index.add([["a", "b"], ["c"], ["b"]])
    index.remove([2])
    for name in sizes(index).keys() - {"lock"}:
        path = shutil.copytree(index.path, tmp_path / name) / name
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data if damage == "flip" else data[: len(data) // 2])
        if damage == "delete":
            path.unlink()
        with pytest.raises(te.InputError, match="is not a textemd"):
            te.Index.open(path.parent).search([["a"]])


@pytest.mark.filterwarnings("ignore:.*seems not to be English")
@pytest.mark.parametrize("text", ["Zürich", "Pokémon card", "kubectl nginx oauth2 segfault"])
def test_names_and_jargon_are_not_refused_as_another_language(tmp_path, text):
    index = te.Index.create(tmp_path, "english")
    index.add([text])
    assert index.search([text])[0][0].distance == 0
    for foreign in ("Der Hund schläft heute unter dem Tisch", "привет"):
        with pytest.raises(te.InputError, match="not English"):
            index.add([foreign])


def test_a_first_add_of_short_foreign_texts_chooses_the_multilingual_table(tmp_path):
    index = te.Index.create(tmp_path)
    index.add(["Der Hund ist hier", "Die Katze schläft", "Schöne Grüße"])
    assert "multilingual" in index.vectors.name
