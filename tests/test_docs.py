"""The examples in the README and the docs run, and print what they say they print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from textemd.cli.main import main

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/classifying.md", "docs/distances.md"])
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            capsys.readouterr()
            exec(code, names)
        elif language == "text":
            assert capsys.readouterr().out == code
        for command in re.findall(r"(?m)(?:^|/)textemd (.*)", code) if language == "sh" else []:
            with pytest.raises(SystemExit, match=r"^0$"):
                main(shlex.split(command))
