import functools
import hashlib
import os
import re
import threading
import tomllib
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from textemd.errors import UnavailableError
from textemd.experiments import corpora
from textemd.readers.datasets import Layout

MANIFESTS = Path(__file__).parents[2] / "corpora"
PUBLIC = os.environ.get("TEXTEMD_CORPORA", "").split(os.pathsep)[0]


def read(path):
    return corpora.read_corpus(path.stem, path, None, Layout())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A folder, and the address of a loopback server that offers it."""
    monkeypatch.delenv("TEXTEMD_CORPORA", raising=False)
    monkeypatch.setattr(corpora.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")
    (tmp_path / "site").mkdir()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield tmp_path / "site", f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_checked_and_then_cached(served, tmp_path, caplog):
    site, address = served
    rows = b"earn\tprofits rose\nship\tports closed\n"
    files = "".join(
        f'download.{part} = {{url = "{address}/rows", sha256 = "{hashlib.sha256(rows).hexdigest()}"}}\n'
        for part in ("train", "test")
    )
    manifest = tmp_path / "tiny.toml"
    manifest.write_text(f'format = "r8"\ndigest = "another"\n{files}')
    (site / "rows").write_bytes(rows + b"tampered")
    with pytest.raises(UnavailableError, match="checksum is wrong"):
        read(manifest)
    (site / "rows").write_bytes(rows)
    assert read(manifest).train.labels == ["earn", "ship"]
    assert "This copy of tiny differs" in caplog.text
    (site / "rows").unlink()
    assert read(manifest).test.texts == ["profits rose", "ports closed"]


@pytest.mark.skipif(not PUBLIC, reason="set TEXTEMD_CORPORA to a folder with NAME/upstream files")
@pytest.mark.parametrize("name", ["banking77", "mr", "r8", "trec"])
def test_upstream_files_give_the_corpus_that_the_manifest_describes(served, tmp_path, name):
    site, address = served
    text = (MANIFESTS / f"{name}.toml").read_text()
    for file in Path(PUBLIC, name, "upstream").iterdir():
        (site / hashlib.sha256(file.read_bytes()).hexdigest()).write_bytes(file.read_bytes())
    local = re.sub(r'url = .*\nsha256 = "(\w+)"', rf'url = "{address}/\1"\nsha256 = "\1"', text)
    assert all(file["url"].startswith(address) for file in tomllib.loads(local)["download"].values())
    (tmp_path / f"{name}.toml").write_text(local)
    corpus, manifest = read(tmp_path / f"{name}.toml"), tomllib.loads(text)
    assert (corpus.digest, len(corpus.train.texts)) == (manifest["digest"], manifest["train"])


def test_a_corpus_with_no_address_says_where_to_get_it_and_put_it(monkeypatch):
    monkeypatch.delenv("TEXTEMD_CORPORA", raising=False)
    with pytest.raises(UnavailableError, match=r"mlg\.ucd\.ie.*bbcsport/train\.jsonl.*TEXTEMD_CORPORA"):
        read(MANIFESTS / "bbcsport.toml")
