"""Checks the package that pip has put in this interpreter's environment."""

import importlib.metadata
import subprocess
import sys
from pathlib import Path

import softmax

assert not {"numba", "torch", "pandas", "scipy"} & set(sys.modules)
package = Path(softmax.__file__).parent
assert package.is_relative_to(sys.prefix), package

distribution = importlib.metadata.distribution("libsoftmax")
assert distribution.version == softmax.version()
assert [r for r in distribution.requires if "extra" not in r] == ["numpy>=1.24"]
assert [e.value for e in distribution.entry_points] == ["softmax._numba:register"]

# Every source is there, types included, and nothing of the C library's own installation.
sources = Path(__file__).parents[2] / "bindings/python/softmax"
extension = Path(softmax._core.__file__)
files = {f.name for f in distribution.files if "dist-info" not in str(f) and f.suffix != ".pyc"}
assert files == {f.name for f in sources.iterdir() if f.is_file()} | {extension.name}, files
assert "libsoftmax" not in subprocess.check_output(["ldd", extension], text=True)

assert f"{softmax.compute([0.1, 0, 0.2], beta=5)}" == "[0.30719589 0.18632372 0.50648039]"
