"""Every online service. Fetching, consent and `doctor` cover whatever is listed here."""

from spinshelf_engine.services.arxiv import Arxiv
from spinshelf_engine.services.crossref import Crossref
from spinshelf_engine.services.europepmc import EuropePmc
from spinshelf_engine.services.openalex import OpenAlex
from spinshelf_engine.services.web import Service

SERVICES: list[type[Service]] = [
    OpenAlex,
    Crossref,
    Arxiv,
    EuropePmc,
]


def in_use() -> list[type[Service]]:
    """Whoever points some services at a mirror or a test server does not expect others at their real hosts."""
    redirected = any(service.replacement() for service in SERVICES)
    return [service for service in SERVICES if service.replacement() or not (redirected and service.optional)]
