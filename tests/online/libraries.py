"""Libraries made of a corpus's papers, and short ways to fetch for them."""

import json

from spinshelf_engine import ops
from spinshelf_engine.fetch.session import candidate_ids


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
    return ops.online.fetch(profile, agreed=True, clock=services.clock, **options)


def recommended(profile, top):
    return ops.recommending.recommend(profile, top=top).recommendations


def pool(profile):
    """The fetched candidates, by title."""
    return {
        paper.record.title: paper
        for paper in ops.papers.papers_by_id(profile, sorted(candidate_ids(profile)))
    }
