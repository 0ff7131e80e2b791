"""Libraries made of a corpus's papers, and short ways to fetch for them."""

import json

from spinshelf_engine import ops
from spinshelf_engine.ops.fetching.session import candidate_ids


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
        "container-title": paper.get("venue"),
        "DOI": paper.get("doi") if doi else None,
    }
    return {name: value for name, value in (item | fields).items() if value}


def link(shelf, items):
    path = shelf.home / "library.json"
    path.write_text(json.dumps(items), encoding="utf-8")
    ops.import_source(shelf, path)


def fetch(shelf, services, **options):
    return ops.fetch(shelf, agreed=True, clock=services.clock, **options)


def recommended(shelf, top):
    return ops.recommend(shelf, top=top).recommendations


def pool(shelf):
    """The fetched candidates, by title."""
    return {paper.record.title: paper for paper in ops.papers_by_id(shelf, sorted(candidate_ids(shelf)))}
