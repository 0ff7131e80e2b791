from tests.online.conftest import corpus, no_real_service, profile, serve, services  # noqa: F401
