import os
import shutil
import subprocess
import sys
from pathlib import Path

import textemd

CALLEE = "from textemd.jit.compiler import kernel\n@kernel\ndef answer():\n    return {}\n"
CALLER = """
from textemd.callee import answer
from textemd.jit.compiler import entry
@entry(writes="")
def ask():
    return answer()
"""


def ask(folder, answer, cache):
    (folder / "textemd" / "callee.py").write_text(CALLEE.format(answer))
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", "from textemd.caller import ask; print(ask())"]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return int(result.stdout), "Compiling" in result.stderr


def test_the_cache_is_used_follows_callees_and_is_optional(tmp_path):
    shutil.copytree(Path(textemd.__file__).parent, tmp_path / "textemd")
    (tmp_path / "textemd" / "caller.py").write_text(CALLER)
    assert ask(tmp_path, 1, tmp_path / "cache") == (1, True)
    assert ask(tmp_path, 1, tmp_path / "cache") == (1, False)
    assert ask(tmp_path, 2, tmp_path / "cache") == (2, True)
    assert ask(tmp_path, 2, tmp_path / "textemd" / "caller.py" / "no folder") == (2, True)
