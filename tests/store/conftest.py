import pytest

from spinshelf_engine import ops
from tests.store.libraries import assert_whole, write


@pytest.fixture
def profile(home):
    """Whatever a test does, the database and its search index must be whole afterwards."""
    with ops.Profile(home) as opened:
        yield opened
    assert_whole(home)


@pytest.fixture
def link(profile, tmp_path):
    """Writes entries to a file and imports it."""

    def write_and_import(name, *entries, **options):
        return ops.linking.import_source(profile, write(tmp_path / name, *entries), **options)

    return write_and_import
