"""Giving each exported paper a citation key for good.

The database says which paper has a key. A restore turns the database back, and no manuscript with it, so a file
beside it notes which work each key was given to. No other work gets that key, and that work gets it back.
"""

from collections.abc import Sequence

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.text import title_key
from spinshelf_engine.exporters import keys
from spinshelf_engine.identity.merging import as_judged
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import citation_keys as stored
from spinshelf_engine.store import files, papers
from spinshelf_engine.store.database import reading, writing

_LEDGER = "citation-keys.json"


def keys_of(profile: Profile, chosen: Sequence[Paper]) -> dict[int, list[str]]:
    """By paper: its key, and then any others that it is known by."""
    for owed in (_given_earlier, _new):
        # Most exports give no key, and need not wait for the write lock.
        with reading(profile.db):
            is_settled = not owed(profile, chosen)
        if not is_settled:
            with writing(profile.db):
                _give(profile, owed(profile, chosen))
    return stored.given(profile.db)


def _given_earlier(profile: Profile, chosen: Sequence[Paper]) -> list[tuple[int, str]]:
    """The keys that these works lost in a restore, by leaving the profile, or by being set apart from another."""
    holders = {key: paper_id for paper_id, held in stored.given(profile.db).items() for key in held}
    said = papers.statements_of(profile.db, (paper.id for paper in chosen))
    owners = {_work(each.record): paper_id for paper_id, part in reversed(said.items()) for each in part}

    def is_lost(key: str, work: int) -> bool:
        if key not in holders:
            return True
        holder = holders[key]
        part = said.get(holder) or papers.statements_of(profile.db, [holder])[holder]
        return all(_work(each.record) != work for each in part)

    return [
        (owners[work], key) for key, work in _ledger(profile).items() if work in owners and is_lost(key, work)
    ]


def _new(profile: Profile, chosen: Sequence[Paper]) -> list[tuple[int, str]]:
    given, own = stored.given(profile.db), stored.in_the_library(profile.db)
    taken = {key.lower() for held in given.values() for key in held}
    new: dict[int, str] = {}
    in_order = sorted(chosen, key=lambda paper: paper.id)
    # The user's manuscripts cite the key in their own library, so a paper answers to that whatever else it has.
    for paper in in_order:
        if (paper.id, key := keys.own(paper.record)) in own and key and key.lower() not in taken:
            new[paper.id] = key
            taken.add(key.lower())
    taken |= {key.lower() for key in (*_ledger(profile), *(key for _, key in own))}
    unused = keys.Unused(taken)
    new |= {p.id: unused.key_for(p.record) for p in in_order if p.id not in given and p.id not in new}
    return list(new.items())


def _give(profile: Profile, owed: list[tuple[int, str]]) -> None:
    said = papers.statements_of(profile.db, (paper_id for paper_id, _ in owed))
    ledger = _ledger(profile)
    for paper_id, key in owed:
        if all(_work(each.record) != ledger.get(key) for each in said[paper_id]):
            ledger[key] = _work(as_judged(said[paper_id]).record)
    files.save(profile.home / _LEDGER, ledger)
    stored.give(profile.db, owed)


def _ledger(profile: Profile) -> dict[str, int]:
    return files.load(profile.home / _LEDGER, dict[str, int], {})


def _work(record: Record) -> int:
    """A hash, so that nothing readable outlasts a paper that the user has removed."""
    people = [title_key(person.family) for person in record.authors[:1]]
    place = record.year, record.doi.lower(), record.pages
    return hash64(repr((title_key(record.title), people, place, keys.own(record))))
