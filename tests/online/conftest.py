from contextlib import ExitStack

import pytest

from spinshelf_engine import ops
from tests.online.catalogue import invent_corpus
from tests.online.stand_in import VARIABLES, StandIn


@pytest.fixture(autouse=True)
def no_real_service(monkeypatch):
    """Until a test starts its stand-in, the services have addresses that cannot be requested at all."""
    for variable in VARIABLES.values():
        monkeypatch.setenv(variable, "unset://")
    monkeypatch.delenv("OPENALEX_API_KEY", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def serve(monkeypatch):
    """Starts a stand-in over a corpus, and points all the services at it."""
    with ExitStack() as stack:

        def start(corpus, **options):
            services = stack.enter_context(StandIn(corpus, **options))
            for variable, address in services.environment.items():
                monkeypatch.setenv(variable, address)
            return services

        yield start


@pytest.fixture
def corpus():
    return invent_corpus(120)


@pytest.fixture
def services(serve, corpus):
    return serve(corpus)


@pytest.fixture
def profile(home):
    with ops.Profile(home) as opened:
        yield opened
