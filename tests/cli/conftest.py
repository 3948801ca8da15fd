import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from textemd.cli.main import main

ROOT = Path(__file__).parents[2]


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs `textemd` in a scratch folder that has the sample corpus."""
    shutil.copytree(ROOT / "corpora" / "sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run
