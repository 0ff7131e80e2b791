"""What the library's PDFs say: whom they cite, in which words, and where they have some text."""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import Source, Statement
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import full_texts, papers


def files(profile: Profile) -> dict[str, set[int]]:
    """The papers of each of the library's PDFs."""
    return profile.cache.get("PDFs", papers.state(profile.db), lambda: full_texts.library_files(profile.db))


def with_citations(texts: Database, cited: Source | None, statement: Statement) -> Statement:
    """A PDF's entry with its references, and each of those with the identifier that leads to it.

    They are added for the graph alone. Stored in the entry, they would be shared and backed up with it.
    """
    record = statement.record
    if cited and statement.source_id == cited.id:
        return replace(statement, record=replace(record, ids=(*record.ids, full_texts.name_of(record))))
    if record.file and statement.role is Role.LIBRARY:
        references = (*record.references, *full_texts.cited_by(texts, record.file))
        return replace(statement, record=replace(record, references=references))
    return statement


def quotations(profile: Profile, pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], list[Quotation]]:
    """For each citing and cited paper, what the first says of the second. Pairs with nothing are left out."""
    own: dict[int, list[str]] = {}
    for path, paper_ids in files(profile).items():
        for paper_id in paper_ids:
            own.setdefault(paper_id, []).append(path)
    pairs = [pair for pair in pairs if pair[0] in own]
    said, found = papers.statements_of(profile.db, {cited for _, cited in pairs}), {}
    names = {
        paper_id: {
            name for s in each for name in (full_texts.name_of(s.record), *identifiers.citable_as(s.record))
        }
        for paper_id, each in said.items()
    }
    with full_texts.opened(profile.home) as texts:
        for citing, cited in pairs:
            # Two copies of one paper would say everything twice.
            for path in own[citing]:
                if passages := full_texts.contexts(texts, path, names.get(cited, ())):
                    found[citing, cited] = [
                        Quotation(citing, path, each.page, each.text) for each in passages
                    ]
                    break
    return found


def passages(profile: Profile, text: str) -> dict[int, Quotation]:
    """Of each paper whose PDF has every word and phrase in one passage, the best such. The best papers come first."""
    if not full_texts.is_usable(profile.home):
        return {}
    with full_texts.opened(profile.home) as texts:
        best = full_texts.best_passages(texts, text)
    found: dict[int, Quotation] = {}
    for path, passage in best.items():
        for paper_id in files(profile).get(path, ()):
            found.setdefault(paper_id, Quotation(paper_id, path, passage.page, passage.text))
    return found
