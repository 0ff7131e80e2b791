"""Encoding a benchmark's papers, if SPINSHELF_ENCODER names an encoder. Its folder keeps the vectors between runs."""

import os
import shutil
from pathlib import Path

from spinshelf_engine import ops

FOLDER = Path(os.environ.get("SPINSHELF_ENCODER") or "none")


def encode(home):
    if FOLDER.is_dir():
        lend(home)
        with ops.Profile(home) as profile:
            ops.encoder.encode(profile)
        _copy(home / "cache", FOLDER)


def lend(home):
    _copy(FOLDER, home / "cache")


def _copy(source, target):
    for file in source.glob("vectors-*.bin"):
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
