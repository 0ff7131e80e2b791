"""Real libraries and corpora, which are kept beside the project because they may not be redistributed."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

needs_real_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real data in ../shared/data is absent")
