"""What the packaging scripts share. They need only Python's standard library."""

import os
import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def call(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


def environment_with(folder, *requirements):
    """Makes a fresh virtual environment, and returns the folder of its programs."""
    venv.create(folder, clear=True, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    call(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements, cwd=folder)
    return programs
