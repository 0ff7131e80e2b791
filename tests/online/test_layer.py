"""The fetch layer knows no service."""

import re
from pathlib import Path

from spinshelf_engine import fetch as layer
from spinshelf_engine import ops
from spinshelf_engine.services import registry
from tests.online.libraries import as_csl, fetch, link, pool
from tests.online.toy_service import Newsletter


def test_a_service_is_one_module_and_one_line(profile, services, corpus, monkeypatch):
    monkeypatch.setattr(registry, "SERVICES", [*registry.SERVICES, Newsletter])

    monkeypatch.setenv("NEWSLETTER_URL", services.environment["SPINSHELF_ARXIV_URL"])
    services.feeds["/latest"] = b"Limpets in winter\nWhelks in summer"
    link(profile, [as_csl(corpus[0])])
    assert ops.online.disclosures()[-1].sent == Newsletter.sent
    fetch(profile, services)
    assert {"Limpets in winter", "Whelks in summer"} <= pool(profile).keys()


def test_the_layer_names_no_service():
    names = "|".join(service.name.replace(" ", ".?") for service in registry.SERVICES)
    for module in Path(layer.__file__).parent.glob("*.py"):
        assert not re.search(names, module.read_text(encoding="utf-8"), re.IGNORECASE), module.name
