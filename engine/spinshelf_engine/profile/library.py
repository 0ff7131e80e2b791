"""Which papers are the user's, and which their colleagues'."""

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Paper, Role
from spinshelf_engine.profile import disk_cache
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import decisions, papers, people, sources
from spinshelf_engine.store.database import is_writing, reading

_WORTH_KEEPING = 1_000
"""Merging a larger library anew is most of what a launch would wait for."""


def library_by_id(profile: Profile) -> dict[int, Paper]:
    with reading(profile.db):
        linked, kept = linked_papers(profile), frozenset(decisions.kept(profile.db))
        version = _version(profile), kept
        return profile.cache.get(
            "library", version, lambda: linked | papers.load(profile.db, kept - linked.keys())
        )


def linked_papers(profile: Profile) -> dict[int, Paper]:
    """The library without the papers that were only kept here."""
    db = profile.db

    def load() -> dict[int, Paper]:
        state, ids = papers.state(db), papers.ids_in_role(db, Role.LIBRARY)
        version = state.epoch, sorted(people.own_ids(db))
        revision, kept = disk_cache.load(profile.home, "library", version, tuple[int, dict[int, Paper]]) or (
            -1,
            {},
        )
        if revision == state.revision:
            return kept
        unchanged = (
            kept.keys() - papers.ids_changed_since(db, revision) if 0 <= revision < state.revision else set()
        )
        kept |= papers.load(db, ids - unchanged)
        found = {paper_id: kept[paper_id] for paper_id in sorted(ids)}
        # A change that is not yet committed may be rolled back, and its revision given to another.
        if not is_writing(db) and (len(found) >= _WORTH_KEEPING or revision >= 0):
            disk_cache.keep(profile.home, "library", version, (state.revision, found))
        return found

    with reading(db):
        return profile.cache.get("linked papers", _version(profile), load)


def _version(profile: Profile) -> object:
    return papers.state(profile.db), people.own_ids(profile.db)


def papers_by_id(profile: Profile, paper_ids: list[int]) -> list[Paper]:
    """In the order asked for, without those that no longer exist."""
    loaded = papers.load(profile.db, paper_ids)
    return [loaded[paper_id] for paper_id in paper_ids if paper_id in loaded]


def paper_id_of(profile: Profile, name: int | str) -> int:
    """The paper that an id names today, or a clear error."""
    text = str(name).strip()
    found = papers.current_id(profile.db, int(text)) if text.isdecimal() and len(text) < 19 else None
    if found is None:
        raise InputError(f"There is no paper with the id {text!r}.", about="paper")
    return found


def colleagues(profile: Profile) -> dict[str, set[int]]:
    """Each colleague's papers, by name. Sources linked under one name are one colleague."""
    found: dict[str, set[int]] = {}
    for source in sources.linked(profile.db):
        if source.role is Role.COLLEAGUE:
            found.setdefault(source.name, set()).update(papers.ids_from(profile.db, source.id))
    return found
