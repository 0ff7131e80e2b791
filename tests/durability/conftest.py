import pytest

from tests.durability.interrupted import make_profile, work_in


@pytest.fixture
def work(tmp_path):
    """Fills the test's profile, and gives the user's own work in it."""
    return work_in(make_profile(tmp_path))


@pytest.fixture
def database(home, work):
    return home / "spinshelf.sqlite"
