import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":
    # There, the offscreen platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SYSTEMROOT%\Fonts"))
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
os.environ["SPINSHELF_ENCODER"] = "none"  # A test that wants one says so.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a profile folder of its own."""
    folder = tmp_path / "profile"
    monkeypatch.setenv("SPINSHELF_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def downloaded_encoder(request, tmp_path_factory):
    """Its folder, or why it cannot be had. It is kept in pytest's cache, so a checkout downloads it once."""
    from filelock import FileLock

    from spinshelf_engine.domain.errors import ServiceError
    from spinshelf_engine.domain.progress import quiet
    from spinshelf_engine.rank import encoder

    cache = getattr(request.config, "cache", None)
    home = cache.mkdir("spinshelf") if cache else tmp_path_factory.mktemp("spinshelf")
    with FileLock(home / "lock"), pytest.MonkeyPatch.context() as patch:
        patch.delenv(encoder.VARIABLE)
        try:
            if not encoder.find(home):
                encoder.download(home / encoder.FOLDER, quiet)
        except ServiceError as error:
            return error
    return home / encoder.FOLDER


@pytest.fixture
def real_encoder(downloaded_encoder, monkeypatch):
    if isinstance(downloaded_encoder, Exception):
        (pytest.fail if os.environ.get("SPINSHELF_TESTS_NEED_ENCODER") else pytest.skip)(
            str(downloaded_encoder)
        )
    monkeypatch.setenv("SPINSHELF_ENCODER", str(downloaded_encoder))
