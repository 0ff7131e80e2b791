"""Libraries made of a corpus's papers, and short ways to fetch for them."""

import json

from spinshelf_engine import ops
from spinshelf_engine.fetch.session import candidate_ids
from tests import lists
from tests.store.libraries import agreeing


def paper(name, **fields):
    plain = {"id": name, "doi": f"10.5555/{name}", "title": name, "authors": [f"Ann {name}"], "year": 2020}
    return plain | fields


def atom(*entries):
    spaces = 'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {spaces}>{body}</feed>'.encode()


def announcement(number, kind="new", creator="Ida Marsh (Bay, Inc.), Otto Reed"):
    return (
        f"<id>oai:arXiv.org:{number}v1</id><title>Preprint {number}</title><published>2026-06-01</published>"
        f"<summary>arXiv:{number}v1 Announce Type: {kind}\nAbstract: We count limpets.</summary>"
        f"<arxiv:announce_type>{kind}</arxiv:announce_type><dc:creator>{creator}</dc:creator>"
    )


def as_csl(paper, *, doi=True, **fields):
    """What a reference manager holds: no abstract, keywords or references."""
    item = {
        "id": paper["id"],
        "type": "article-journal",
        "title": paper["title"],
        "author": [
            dict(zip(("given", "family"), name.rpartition(" ")[::2], strict=True))
            for name in paper["authors"]
        ],
        "issued": {"date-parts": [[paper["year"]]]},
        "container-title": paper.get("venue") or "Notes on the Shore",
        "DOI": paper.get("doi") if doi else None,
    }
    return {name: value for name, value in (item | fields).items() if value}


def link(profile, items):
    path = profile.home / "library.json"
    path.write_text(json.dumps(items), encoding="utf-8")
    ops.linking.import_source(profile, path)


def fetch(profile, services, **options):
    return ops.online.fetch(agreeing(profile), clock=services.clock, **options)


def recommended(profile, top):
    return lists.cards(profile, top=top)


def pool(profile):
    """The fetched candidates, by title."""
    return {
        paper.record.title: paper
        for paper in ops.papers.papers_by_id(profile, sorted(candidate_ids(profile)))
    }


def titles(profile, paper_ids):
    return [paper.record.title for paper in ops.papers.papers_by_id(profile, list(paper_ids))]
