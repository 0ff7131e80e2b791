"""What the user can ask to see a list of papers for. Each is answered here, or in a job that goes online."""

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper

_EXPLAINED = 100


class Named(Struct, frozen=True):
    """An author, tag or venue, as one paper names it."""

    paper_id: int
    facet: Facet
    name: str


class Citations(Struct, frozen=True):
    """A paper's references or, if `citing`, the papers that cite it."""

    paper: Paper
    citing: bool


Question = str | Named | Citations | Person
"""A text is searched for."""


def answer(profile: ops.Profile, question: Question, online: bool = False) -> Found:
    if isinstance(question, str):
        return ops.search.search(profile, question, online=online)
    if isinstance(question, Citations):
        linked = ops.exploring.citers if question.citing else ops.exploring.references
        return linked(profile, question.paper.id, online=online)
    if isinstance(question, Person):
        return ops.people.papers_by(profile, question, online=online)
    found = ops.exploring.papers_of(profile, question.paper_id, question.facet, question.name)
    if online and found.people:
        return answer(profile, found.people[0], online)
    return found


def explained(profile: ops.Profile, papers: list[Paper]) -> dict[int, Recommendation]:
    """The headline and strength of the first, which are all that anyone reads."""
    found = ops.recommending.best_first(profile, [paper.id for paper in papers[:_EXPLAINED]], brief=True)
    return {each.paper.id: each for each in found}
