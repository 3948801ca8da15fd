"""The examples in the README and the docs run, and print what they say they print."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from textemd.cli.main import main

ROOT = Path(__file__).parents[1]
NEEDS = {"docs/gensim.md": "gensim", "docs/experiments.md": "onnxruntime"}  # the newest Pythons lack these
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if re.search("```(python|sh\ntextemd)", text)]
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    if page in NEEDS:
        pytest.importorskip(NEEDS[page])
    for folder in ("corpora", "experiments"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w+)\n(.*?)```", PAGES[page], re.DOTALL)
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


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            assert re.search(f"(?mi)^#+ {anchor.replace('-', ' ')}$", target.read_text("utf-8")), anchor
