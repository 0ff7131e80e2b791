"""Every online service. Consent and `doctor` cover whatever is listed here."""

from spinshelf_engine.services.arxiv import Arxiv
from spinshelf_engine.services.crossref import Crossref
from spinshelf_engine.services.openalex import OpenAlex
from spinshelf_engine.services.web import Service

SERVICES: tuple[type[Service], ...] = (
    OpenAlex,
    Crossref,
    Arxiv,
)


def in_use() -> list[type[Service]]:
    return [service for service in SERVICES if service.addresses_in_use()]
