"""Changes are all or nothing, whatever happens to the writer."""

import itertools
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import textemd as te
from textemd.index import store

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def after(steps):
    """What the index holds after so many steps. It is rewritten every few, as replaced rows mount up."""
    return {id: ["a"] * (steps % 50) + ["bc"[id % 2]] for id in range(3)} | {"steps": [str(steps)]}


def contents(path):
    index = te.Index.open(path)
    return {hit.id: hit.text for hit in index.search([["a"]])[0]}


def in_child(work):
    if (child := os.fork()) == 0:
        try:
            os._exit(work())
        finally:
            os._exit(1)
    return child


@pytest.fixture
def index(tmp_path, abc):
    index = te.Index.create(tmp_path, abc)
    index.add(after(0))
    assert contents(tmp_path) == after(0)
    return index


def test_killed_at_two_hundred_random_points(index):
    chance, done = random.Random(0), 0
    for _ in range(200):
        reader, writer = os.pipe()

        def write(done=done, writer=writer):
            for step in itertools.count(done + 1):
                os.write(writer, b".")
                index.add(after(step), replace=True)

        child = in_child(write)
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            begun = pipe.read(1)
            time.sleep(chance.uniform(0, 0.03))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            returned = done + len(begun + pipe.read()) - 1
        found = contents(index.path)
        done = int(found["steps"][0])
        assert done in (returned, returned + 1)
        assert found == after(done)
    assert done > 0
    index.compact()
    assert len(list(index.path.iterdir())) <= len(store.COLUMNS) + 3


@pytest.mark.parametrize("room", [0, 100, 500, 3000, 9000])
def test_a_full_disk(index, room):
    def write():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        with pytest.raises(OSError, match="too large"):
            index.add([[f"{k}-{j}" for j in range(40)] for k in range(30)])
        return 0

    assert os.waitpid(in_child(write), 0)[1] == 0
    assert contents(index.path) == after(0)
    index.add(after(1), replace=True)
    assert contents(index.path) == after(1)


def test_readers_go_on_during_a_write_and_a_second_writer_waits(index):
    writing, release = Event(), Event()

    def slowly():
        yield from [["b"]] * 2000
        writing.set()
        release.wait(10)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(index.add, slowly())
        writing.wait(10)
        second = pool.submit(te.Index.open(index.path).add, {"last": ["c"]})
        assert contents(index.path) == after(0)
        with pytest.raises(TimeoutError):
            second.result(0.2)
        release.set()
        first.result(), second.result()
    assert (len(index), list(index)[-1]) == (2005, "last")


def test_a_reader_sees_whole_changes_while_files_are_replaced(index):
    child = in_child(lambda: [index.add(after(step), replace=True) for step in range(1, 150)] and 0)
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        found = contents(index.path)
        assert found == after(int(found["steps"][0]))
    assert ended[1] == 0


@pytest.mark.parametrize(
    ("column", "values"), [("words", [10**6]), ("removed", [99]), ("apart", [0]), ("starts", [1])]
)
def test_columns_with_sound_checksums_are_still_checked(index, column, values):
    with store.changing(index.path) as change:
        change.append(column, values)
    with pytest.raises(te.InputError, match="is damaged"):
        contents(index.path)
