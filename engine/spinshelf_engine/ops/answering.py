"""The one search, by relevance and then by the reader's taste."""

from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.identifiers import parse_doi, parse_labelled
from spinshelf_engine.domain.people import Person, parse_orcid
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import tidy, title_key
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.ops import recommending
from spinshelf_engine.ops.exploring import asked_online, with_outcome
from spinshelf_engine.profile import graph, people
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.search import matches, named_by, noted, with_phrases, with_words
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.store import papers

_PEOPLE_SHOWN = 5
_SPARE = 30
"""So many papers beyond those asked for may still be lifted among them."""
_TASTE = 0.12
"""The share by which the paper that suits the reader best is lifted above the one that suits them least."""


def answer(profile: Profile, text: str, top: int, *, online: bool, progress: Progress) -> Found:
    text, readings = tidy(text), people.readings_of(text)
    namesakes_online: list[Person] = []

    def ask(session: Session) -> list[int]:
        orcid = parse_orcid(text)
        found = [] if orcid else on_request.search(session, text)
        if orcid or _may_be_a_name(profile, text):
            offered = on_request.people(session, text)
            namesakes_online.extend(each for each in offered if orcid or people.goes_by(each, readings))
        return on_request.works_by(session, namesakes_online[0].keys) if namesakes_online else found

    fetched, trouble = asked_online(profile, ask, progress) if online else ([], "")
    corpus = graph.corpus(profile, progress)
    if named := named_by(profile, text):
        return with_outcome(Found(papers_by_id(profile, list(named))), trouble)
    called = people.called(profile, corpus, text, _PEOPLE_SHOWN) if corpus else []
    is_id = parse_orcid(text) or (len(text.split()) <= 2 and (parse_doi(text) or parse_labelled(text)))
    scores = {} if is_id else matches(profile, text)
    best = max(scores.values(), default=1.0)
    scores |= dict.fromkeys(noted(profile, text), best)
    if (quoting := with_phrases(profile, text)) is not None:
        scores = {paper_id: scores.get(paper_id, 0) for paper_id in quoting}
    # The service has read full texts and knows synonyms, so its order counts even where no word is shared.
    for place, paper_id in enumerate(fetched):
        scores[paper_id] = max(scores.get(paper_id, 0), 0.4 * best) + 0.3 * best * 10 / (10 + place)
    if corpus and called:
        scores |= _by_people(profile, corpus, text, [nodes for _, nodes in called], scores)
    found = _in_order(profile, text, scores, top)
    note = "" if found or not text else _why_empty(profile, online and not trouble)
    here = [person for person, _ in called]
    others = [
        each for each in namesakes_online if not any(set(each.keys) & set(person.keys) for person in here)
    ]
    return with_outcome(Found(found, here + others, note=note), trouble)


def _may_be_a_name(profile: Profile, text: str) -> bool:
    is_short = 1 < len(text.split()) <= 4 and not any(map(str.isdigit, text))
    return is_short and not with_words(profile, text, "title")


def _by_people(
    profile: Profile, corpus: Corpus, text: str, called: list[people.Nodes], scores: dict[int, float]
) -> dict[int, float]:
    """A name puts that person's papers first, unless titles speak of it more, as they do of "Roman glass"."""
    theirs = [corpus.spin.ids(people.papers_of(corpus, nodes)) for nodes in called]
    in_titles = with_words(profile, text, "title") if len(text) > 2 else scores
    if len(in_titles) > sum(map(len, theirs)) and not (parse_orcid(text) or "," in text):
        return {}
    best = max(scores.values(), default=1.0)
    return {
        paper_id: best * (1 + 2 * _TASTE) ** (len(theirs) - number) * (1 - place * 1e-6)
        for number, paper_ids in reversed(list(enumerate(theirs)))
        for place, paper_id in enumerate(paper_ids)
    }


def _in_order(profile: Profile, text: str, scores: dict[int, float], top: int) -> list[Paper]:
    leading = sorted(scores, key=lambda paper_id: (-scores[paper_id], paper_id))[: top + _SPARE]
    others = set(leading) - library_by_id(profile).keys()
    taste = recommending.taste_scores(profile, others) if len(others) > 1 else {}
    levels = {value: number for number, value in enumerate(sorted(set(taste.values())))}

    def order(paper: Paper) -> tuple[int, float]:
        liking = levels[taste[paper.id]] / len(levels) if paper.id in taste else 0.5 + 0.5 * paper.in_library
        return title_key(text) != title_key(paper.record.title), -scores[paper.id] * (1 + _TASTE * liking)

    return sorted(papers_by_id(profile, leading), key=order)[:top]


def _why_empty(profile: Profile, was_online: bool) -> str:
    if was_online:
        return "Nothing was found, here or online."
    held = papers.count(profile.db)
    return f"{'Nothing here matches' if held else 'There are no papers here yet'}. Try searching online."
