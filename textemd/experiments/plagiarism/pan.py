"""A PAN text alignment corpus: pairs of documents, and the passages that they share."""

import tarfile
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from textemd.errors import InputError
from textemd.experiments.plagiarism.plagdet import Case


class Pair(NamedTuple):
    kind: str
    text: str
    source: str
    cases: list[Case]
    part: str  # "tuning" or "held-out"; the two share no document


def read_pairs(path: Path) -> list[Pair]:
    """From a folder or a tar archive, with `susp`, `src` and a folder of XML files for each kind."""
    files = _files(path)
    listed: list[tuple[Any, ...]] = [
        (name.parent, *line.split())
        for name in sorted(files)
        if name.name == "pairs" and name.parent.name[:1].isdigit()
        for line in files[name].decode().splitlines()
    ]
    if not listed:
        raise InputError(f"{path} is not a PAN corpus: it has no folder of kinds with a file 'pairs'")
    names, ends = np.unique([pair[1:] for pair in listed], return_inverse=True)
    ends = ends.reshape(-1, 2)
    families = connected_components(sparse.coo_array((np.ones(len(ends)), ends.T), (len(names),) * 2), False)[
        1
    ]
    texts = {name.name: data.decode("utf-8-sig") for name, data in files.items() if name.suffix == ".txt"}
    return [
        Pair(
            folder.name.partition("-")[2],
            texts[text],
            texts[source],
            _cases(files[folder / f"{Path(text).stem}-{Path(source).stem}.xml"]),
            "held-out" if families[end] % 2 else "tuning",
        )
        for (folder, text, source), end in zip(listed, ends[:, 0], strict=True)
    ]


def _files(path: Path) -> dict[PurePosixPath, bytes]:
    if path.is_dir():
        return {PurePosixPath(file): file.read_bytes() for file in path.rglob("*") if file.is_file()}
    with tarfile.open(path) as archive:
        return {
            PurePosixPath(m.name): file.read()
            for m in archive
            if m.isfile() and (file := archive.extractfile(m))
        }


def _cases(truth: bytes) -> list[Case]:
    cases = []
    for feature in ElementTree.fromstring(truth).findall("feature[@name='plagiarism']"):
        start, length, source_start, source_length = (
            int(feature.attrib[f"{side}_{end}"])
            for side in ("this", "source")
            for end in ("offset", "length")
        )
        cases.append((start, start + length, source_start, source_start + source_length))
    return cases
