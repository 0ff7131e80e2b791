"""Taking papers away: decisions, citations and a library to share."""

from spinshelf_engine import exporters
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.exporters import decisions as table
from spinshelf_engine.ops.papers import paper
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import to_share
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.store import decisions, papers, user_data
from spinshelf_engine.store.database import reading


def export_decisions(profile: Profile, topic: Topic | None = None, *, whole_library: bool = False) -> str:
    """Every rating that stands, or those of one topic, as CSV in the order in which they were given."""
    db = profile.db
    with reading(db):
        names = {each.id: each.name for each in topics(profile)}
        made: dict[tuple[int, int | None], tuple[Rating | None, str]] = {
            (paper_id, topic_id): (decision.rating, decision.rated_at)
            for topic_id in ([topic.id] if topic else names)
            for paper_id, decision in decisions.in_review(db, topic_id).items()
        }
        members = topic_paper_ids(profile, topic) if topic and not topic.is_review else set()
        for each in reversed(decisions.judgements(db).values()):
            if topic is None or each.topic_id == topic.id or each.paper_id in members:
                made.setdefault((each.paper_id, each.topic_id), (each.rating, each.rated_at))
        made = dict(sorted(made.items(), key=lambda item: item[1][1]))
        if whole_library:
            rated = {paper_id for paper_id, _ in made}
            made |= {
                (paper_id, None): (None, "") for paper_id in library_by_id(profile) if paper_id not in rated
            }
        loaded, notes = papers.load(db, {paper_id for paper_id, _ in made}), user_data.notes(db)
    return table.write(
        table.Row(loaded[paper_id], *decided, names.get(topic_id or 0, ""), notes.get(paper_id, ""))
        for (paper_id, topic_id), decided in made.items()
    )


def share_file(profile: Profile) -> str:
    """The library as BibTeX for a colleague: only what may leave the machine, and no dismissed papers."""
    dismissed = {j.paper_id for j in decisions.judgements(profile.db).values() if j.rating is Rating.DISMISS}
    return exporters.for_a_colleague(to_share(profile, library_by_id(profile).keys() - dismissed))


def citation(profile: Profile, paper_id: int) -> str:
    return exporters.citation(paper(profile, paper_id).paper.record)
