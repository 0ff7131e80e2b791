"""What the library's PDFs say: whom they cite, in which words, and where they have some text."""

from collections.abc import Iterable

from msgspec.structs import replace
from sqlite_utils import Database

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.lists import Citations
from spinshelf_engine.domain.ranking import Recommendation, Strength
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Source, Statement
from spinshelf_engine.profile import search
from spinshelf_engine.profile.library import paper_id_of, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import full_texts, papers

_PART_FOR_PASSAGES = 5
"""However many records match, a fifth of a search is open to papers that only a passage finds."""


def files(profile: Profile) -> dict[str, set[int]]:
    """The papers of each of the library's PDFs."""
    return profile.cache.get("PDFs", papers.state(profile.db), lambda: full_texts.library_files(profile.db))


def citing_path(profile: Profile, reference: Record) -> str:
    """The PDF in which a reference stands, or "" if that has left the library."""
    paths = files(profile)
    by_key = profile.cache.get(
        "PDFs by key", papers.state(profile.db), lambda: {full_texts.file_key(path): path for path in paths}
    )
    return by_key.get(full_texts.citing_file(reference), "")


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


def quotations(profile: Profile, cited: Iterable[int]) -> dict[tuple[int, int], tuple[Quotation, ...]]:
    """What the library's PDFs say of these papers, by citing and cited paper."""
    found: dict[tuple[int, int], tuple[Quotation, ...]] = {}
    if not full_texts.is_usable(profile.home):
        return found
    with full_texts.opened(profile.home) as texts:
        for paper_id, said in papers.statements_of(profile.db, cited).items():
            records = [statement.record for statement in said]
            names = [
                name for each in records for name in (full_texts.name_of(each), *identifiers.citable_as(each))
            ]
            for path, sentences in full_texts.contexts(texts, names).items():
                for citing in files(profile).get(path, set()) - {paper_id}:
                    # A second copy of one paper would say everything twice.
                    quoted = tuple(Quotation(citing, path, *each) for each in sentences)
                    found.setdefault((citing, paper_id), quoted)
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


def with_contexts(profile: Profile, among: Citations, cards: list[Recommendation]) -> list[Recommendation]:
    own = paper_id_of(profile, among.paper.id)
    pairs = [(card.paper.id, own) if among.citing else (own, card.paper.id) for card in cards]
    said = quotations(profile, {cited for _, cited in pairs})
    return [replace(card, contexts=said.get(pair, ())) for card, pair in zip(cards, pairs, strict=True)]


def with_passages(
    profile: Profile, text: str, cards: list[Recommendation], top: int | None
) -> list[Recommendation]:
    """A PDF with every word in one passage follows the papers whose records have them all, and precedes the rest."""
    found = passages(profile, text)
    if not found or search.identified(profile, text):
        return cards
    worded, listed = search.with_words(profile, text), {card.paper.id: card for card in cards}
    ahead = len(worded & listed.keys())
    if top:
        ahead = min(ahead, top - min(len(found.keys() - worded), top // _PART_FOR_PASSAGES))
    order = list(
        dict.fromkeys([*list(listed)[:ahead], *(each for each in found if each not in worded), *listed])
    )[:top]
    for paper in papers_by_id(profile, [each for each in order if each not in listed]):
        listed[paper.id] = Recommendation(paper, 0.0, (), strength=Strength.WEAK)
    return [replace(listed[each], passage=found.get(each)) for each in order if each in listed]
