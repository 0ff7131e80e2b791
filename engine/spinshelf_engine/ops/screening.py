"""Reviews: screening the titles and abstracts of searches. Decisions are made with `triage.rate`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spinshelf_engine import importers
from spinshelf_engine.domain.duplicates import Agreement
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Paper, Problem, Record
from spinshelf_engine.domain.reviews import Counts, Protocol
from spinshelf_engine.domain.sources import Report, Statement
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Judgement, Rating
from spinshelf_engine.exporters import decisions as table
from spinshelf_engine.identity import same_paper
from spinshelf_engine.identity.doubts import doubtful_pairs
from spinshelf_engine.identity.merging import as_shown, distinct_tags
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.ops.topics import create_topic, free_name
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.stopping import chance_of_missing
from spinshelf_engine.store import decisions, papers, review_import, reviews, user_data
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.database import reading, writing


class Doubt(Struct, frozen=True):
    """Two studies that may be one, each with the record that raised the doubt."""

    papers: tuple[Paper, Paper]
    parts: dict[str, Agreement]


class _Search(Struct, frozen=True):
    report: Report
    records: list[Record]


@operation(saves=True)
def start_screening(
    profile: Profile,
    name: str,
    results: Sequence[Path],
    *,
    about: str = "",
    paper_ids: Iterable[int | str] = (),
    collection: str = "",
    tag: str = "",
    reasons: Iterable[str] = (),
    progress: Progress = quiet,
) -> tuple[Topic, list[Report]]:
    """The first order comes from the known papers or the text; with neither, from the topic's name."""
    name, paper_ids, criteria = free_name(profile, name), list(paper_ids), about
    if not (about or paper_ids or collection or tag) and any(map(str.isalpha, name)):
        about = name
    searches = [_read(profile, path, progress) for path in results]
    with writing(profile.db):
        topic = create_topic(
            profile, name, about=about, paper_ids=paper_ids, collection=collection, tag=tag, is_review=True
        )
        set_protocol(profile, topic, criteria=criteria, reasons=reasons)
        return topic, _take(profile, topic, searches, progress)


@operation(saves=True)
def add_searches(
    profile: Profile, topic: Topic, results: Sequence[Path], *, progress: Progress = quiet
) -> list[Report]:
    """Copies the files' records into the review, all of them or none."""
    searches = [_read(profile, path, progress) for path in results]
    with writing(profile.db):
        return _take(profile, _review(profile, topic), searches, progress)


def _read(profile: Profile, path: Path, progress: Progress) -> _Search:
    try:
        path = path.expanduser()
    except RuntimeError as error:
        raise InputError(f"{str(path)!r} is no path that can be read. Check it.") from error
    found = importers.read_search(path, progress, cache=profile.home / "cache")
    entries = list(found.entries)
    report = Report(path.name.encode(errors="replace").decode(), found.format, len(entries))
    report.problems += (entry for entry in entries if isinstance(entry, Problem))
    report.warnings += found.warnings
    records = [
        _with_own_id(entry, place) for place, entry in enumerate(entries, 1) if isinstance(entry, Record)
    ]
    return _Search(report, records)


def _with_own_id(record: Record, place: int) -> Record:
    """The id that its file gives it, or else its place in the file."""
    return replace(record, key=(record.screened and record.screened.id) or record.key or f"#{place}")


def _take(profile: Profile, topic: Topic, searches: Sequence[_Search], progress: Progress) -> list[Report]:
    for search in searches:
        review_import.take(profile.db, topic.id, search.records, search.report, progress)
    return [search.report for search in searches]


def _review(profile: Profile, topic: Topic) -> Topic:
    if not any(each.id == topic.id and each.is_review for each in stored_topics.topics(profile.db)):
        raise InputError(f"{topic.name!r} is no review: it screens no search.")
    return topic


def protocol(profile: Profile, topic: Topic) -> Protocol:
    return reviews.protocol(profile.db, topic.id)


@operation(saves=True)
def set_protocol(
    profile: Profile, topic: Topic, *, criteria: str | None = None, reasons: Iterable[str] | None = None
) -> None:
    """Exclusions keep a reason that has left the list."""
    with writing(profile.db):
        old = protocol(profile, _review(profile, topic))
        text = old.criteria if criteria is None else criteria.strip().encode(errors="replace").decode()
        listed = old.reasons if reasons is None else distinct_tags(distinct(reasons))
        reviews.set_protocol(profile.db, topic.id, Protocol(text, listed))


def pile(profile: Profile, topic: Topic, rating: Rating) -> list[tuple[Paper, Judgement]]:
    """The studies with one decision, the latest first."""
    with reading(profile.db):
        chosen = [each for each in _decided(profile, topic).values() if each.rating is rating]
        loaded = papers.load(profile.db, [each.paper_id for each in chosen])
    return [(loaded[each.paper_id], each) for each in reversed(chosen)]


def has_found(profile: Profile, topic: Topic, paper_id: int) -> bool:
    """Whether a paper is among the results of the review's searches."""
    return paper_id in reviews.paper_ids(profile.db, topic.id)


def _decided(profile: Profile, topic: Topic) -> dict[int, Judgement]:
    """A paper from outside its searches can guide a review's order, but is in none of its piles."""
    own, made = reviews.paper_ids(profile.db, topic.id), decisions.in_review(profile.db, topic.id)
    return {paper_id: each for paper_id, each in made.items() if paper_id in own}


def counts(profile: Profile, topic: Topic) -> Counts:
    db = profile.db
    with reading(db):
        decided = _decided(profile, _review(profile, topic))
        left = len(reviews.paper_ids(db, topic.id)) - len(decided)
        order = [decided[each] for each in reviews.screened_since_last_file(db, topic.id) if each in decided]
        files = tuple(reviews.files(db, topic.id).values())
    piles = Counter(each.rating for each in decided.values())
    reasons = Counter(
        each.reason for each in decided.values() if each.rating is Rating.DISMISS and each.reason
    )
    finds = tuple(each.rating is not Rating.DISMISS for each in order)
    found_before = len(decided) - piles[Rating.DISMISS] - sum(finds)
    return Counts(
        files,
        included=piles[Rating.KEEP],
        maybe=piles[Rating.LATER],
        excluded=piles[Rating.DISMISS],
        left=left,
        reasons=dict(reasons.most_common()),
        finds=finds,
        stop_p=chance_of_missing(finds, left, found_before),
    )


def doubts(profile: Profile, topic: Topic) -> list[Doubt]:
    """The possible duplicates that wait for a yes, which is `papers.merge`, or a no, which is `tell_apart`."""
    db = profile.db
    with reading(db):
        pairs = profile.cache.get(
            f"doubts in {topic.id}", papers.state(db), lambda: doubtful_pairs(_records(profile, topic))
        )
        answered = reviews.told_apart(db)
    return [
        Doubt(
            (Paper(a.paper_id, a.record), Paper(b.paper_id, b.record)),
            same_paper.compare(a.record, b.record).parts,
        )
        for a, b in pairs
        if {a.paper_id, b.paper_id} not in answered
    ]


@operation(saves=True)
def tell_apart(profile: Profile, topic: Topic, paper_id: int | str, other_id: int | str) -> None:
    with writing(profile.db):
        pair = {paper_id_of(profile, paper_id), paper_id_of(profile, other_id)}
        if len(pair & reviews.paper_ids(profile.db, topic.id)) != 2:
            raise InputError("Those are not two studies of this review.")
        reviews.tell_apart(profile.db, *pair)


def _records(profile: Profile, topic: Topic) -> list[Statement]:
    own = "source_id IN (SELECT source_id FROM review_files WHERE topic_id = ?)"
    return sorted(papers.statements(profile.db, own, [topic.id]), key=lambda statement: statement.id)


def export(profile: Profile, topic: Topic, format: str, *, unscreened: bool = False) -> str:
    """As "csv" or "ris": each study once, as its own records describe it, and in the order of the decisions."""
    db = profile.db
    with reading(db):
        decided, files = _decided(profile, _review(profile, topic)), reviews.files(db, topic.id)
        notes, tags = user_data.notes(db), user_data.tags(db)
        studies: dict[int, list[Statement]] = {paper_id: [] for paper_id in decided}
        for statement in _records(profile, topic):
            studies.setdefault(statement.paper_id, []).append(statement)
    rows = []
    for paper_id, said in studies.items():
        made, record = decided.get(paper_id), as_shown(said)
        record = replace(record, tags=distinct_tags([*tags.get(paper_id, ()), *record.tags]))
        if unscreened or made:
            rows.append(
                table.Row(
                    Paper(paper_id, record),
                    made.rating if made else None,
                    made.rated_at if made else "",
                    topic.name,
                    notes.get(paper_id, ""),
                    made.reason if made and made.rating is Rating.DISMISS else "",
                    tuple((each.record.key, files[each.source_id].name) for each in said),
                )
            )
    return table.write(rows, of_a_review=True) if format == "csv" else table.write_ris(rows)
