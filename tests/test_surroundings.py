"""Other threads, forks, Ctrl-C, a cap on memory and a home that cannot be written."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import textemd as te
from textemd.plagiarism import align

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses fork, signals and resource limits")

HEAD = "import numpy as np, textemd as te\nte.wmd('a', 'b', te.WordVectors(['a'], [[1]]))\nte.solve([1], [1], [[1]])\n"
WORDS = "words = [*map(str, range(60_000))]\nvectors = te.WordVectors(words, np.random.default_rng(0).normal(size=(60_000, 3)))\n"


def every_job(texts, model, index):
    return (
        te.wmd(texts[0], texts[1]),
        te.pairwise_wmd(texts, n_jobs=2).tolist(),
        model.predict(texts).tolist(),
        [[hit.id for hit in hits] for hits in index.search(texts)],
        align(" ".join(texts), " ".join(texts[5:])),
    )


@pytest.fixture(scope="module")
def job(sample, tmp_path_factory):
    index = te.Index.create(tmp_path_factory.mktemp("index"))
    index.add(sample[0])
    return sample[2], te.EMDKernelClassifier().fit(*sample[:2]), index


def test_several_threads_at_once(job):
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda _: every_job(*job), range(12)))
    assert results == [every_job(*job)] * 12


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_fork(job):
    expected = every_job(*job)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(every_job, job).get(60) == expected


@pytest.mark.parametrize(
    "work",
    [
        "te.emd(*(te.Signature(np.random.default_rng(k).random((7000, 2))) for k in range(2)))",
        "te.wmd(words[:7000], words[-7000:], vectors)",
        "te.pairwise_wmd(np.reshape(words, (200, -1)).tolist(), vectors=vectors)",
    ],
    ids=["emd", "wmd", "pairwise_wmd"],
)
def test_ctrl_c_stops_a_long_solve(work):
    code = f"{HEAD}{WORDS}print(flush=True)\nwhile True: {work}"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        time.sleep(0.8)
        child.send_signal(signal.SIGINT)
        try:
            assert b"KeyboardInterrupt" in child.communicate(timeout=3)[1]
        finally:
            child.kill()


def test_limits_refuse_before_they_allocate():
    code = f"""{HEAD}{WORDS}
import resource, pytest
used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 10**9,) * 2)
for work in (
    lambda: te.emd(*[te.Signature(np.arange(50_000))] * 2),
    lambda: te.wmd(words[:30_000], words[30_000:], vectors),
    lambda: te.explain(words[:30_000], words[30_000:], vectors),
    lambda: te.pairwise_wmd(words, vectors=vectors),
    lambda: te.EMDDistances(vectors, n_jobs=1).fit_transform(words),
):
    with pytest.raises(te.LimitError):
        work()
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def test_offline_with_no_home_to_write_to(tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    expected = te.wmd("cat", "dog")
    (tmp_path / "file").touch()  # nothing can be made inside a file, even by root
    homes = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "HF_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "file" / "home")
    )
    result = subprocess.run(
        [sys.executable, "-m", "textemd", "compare", "cat", "dog"],
        env=os.environ | homes | {"HF_HUB_CACHE": HF_HUB_CACHE, "HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert f"{expected:.4f}" in result.stdout, result.stderr
