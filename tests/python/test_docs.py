"""Runs each Python snippet of the manual as a script. A comment after print() is what it prints."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SNIPPETS = {
    f"{page}:{index}": code
    for page in ["README.md", "docs/python.md", "docs/cpm.md"]
    for index, code in enumerate(
        re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S), 1
    )
}


@pytest.mark.parametrize("place", SNIPPETS)
def test_snippet(place, tmp_path):
    code = SNIPPETS[place]
    for package in re.findall(r"^(?:import|from) (numba|torch|dask)", code, re.M):
        pytest.importorskip(package)
    script = tmp_path / "snippet.py"
    script.write_text(code, "utf-8")
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    promised = re.findall(r"^ *print\(.*\)(?:  # (.*))?$", code, re.M)
    if all(promised):
        assert printed.splitlines() == promised
    else:
        assert all(line in printed for line in promised)
