"""Installs a wheel and the repository's git URL, each in a fresh environment, and runs both.

    python packaging/installs.py

The wheel is built from the working tree and left in dist/. The git URL gives the last commit.
"""

import sys
import tempfile
from pathlib import Path

import smoke
from common import ROOT, call, environment_with


def main():
    dist = ROOT / "dist"
    for old in dist.glob("spinshelf-*.whl"):
        old.unlink()
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", dist, ROOT)
    (wheel,) = dist.glob("spinshelf-*.whl")
    for requirement in (wheel, f"git+{ROOT.as_uri()}"):
        print(f"Installing {requirement}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            smoke.check(environment_with(Path(folder), requirement) / "spinshelf")


if __name__ == "__main__":
    main()
