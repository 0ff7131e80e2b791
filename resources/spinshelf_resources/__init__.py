"""Files that ship with Spinshelf: default weights, the sample and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
