"""Every online service. Consent and `doctor` cover whatever is listed here."""

from spinshelf_engine.sources.arxiv import Arxiv
from spinshelf_engine.sources.crossref import Crossref
from spinshelf_engine.sources.openalex import OpenAlex
from spinshelf_engine.sources.web import Service

SERVICES: tuple[type[Service], ...] = (
    OpenAlex,
    Crossref,
    Arxiv,
)


def in_use() -> list[type[Service]]:
    return [service for service in SERVICES if service.addresses_in_use()]
