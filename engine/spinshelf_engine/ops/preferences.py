"""Following an author, tag or venue, and asking for less of one."""

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.people import Authorship, Person, parse_orcid
from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.domain.text import fold
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.identity.venues import same_venue
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import graph, search
from spinshelf_engine.profile.library import paper_id_of, papers_by_id
from spinshelf_engine.profile.people import completed, goes_by, readings_of
from spinshelf_engine.profile.preferences import about, spelling, subject_nodes
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import people as stored_people
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store.database import writing


@operation(saves=True)
def set_preference(profile: Profile, paper_id: int, facet: Facet, name: str, leaning: Leaning) -> Preference:
    """Asks for less of, or follows, an author, tag or venue as this paper names it.

    It replaces what the user asked of the same one before, under whatever spelling.
    """
    paper_id = paper_id_of(profile, paper_id)
    if facet is Facet.AUTHOR:
        return prefer_person(profile, Person(name, authorships=(Authorship(paper_id, name),)), leaning)
    corpus = graph.corpus(profile)
    earlier = [each for each in preferences(profile) if (each.facet, each.name) == (facet, name)]
    if corpus:
        earlier += about(profile, corpus, facet, subject_nodes(corpus, facet, name, paper_id))
    with writing(profile.db):
        stored_preferences.delete_preferences(profile.db, [each.id for each in earlier])
        return stored_preferences.add_preference(profile.db, facet, name, leaning, paper_id)


@operation(saves=True)
def prefer_person(profile: Profile, person: Person, leaning: Leaning) -> Preference:
    corpus, earlier = graph.corpus(profile), []
    if corpus:
        person, nodes = completed(profile, corpus, person)
        earlier = about(profile, corpus, Facet.AUTHOR, nodes)
    with writing(profile.db):
        person = stored_people.keep(profile.db, person)
        earlier += [each for each in preferences(profile) if each.person_id == person.id]
        anchors = [each.paper_id for each in stored_people.people(profile.db)[person.id].authorships]
        paper_id = next((each.paper_id for each in person.authorships if each.paper_id in anchors), 0)
        added = stored_preferences.add_preference(
            profile.db, Facet.AUTHOR, person.name, leaning, paper_id, person.id
        )
        stored_preferences.delete_preferences(profile.db, [each.id for each in earlier])
    return added


def preferences(profile: Profile) -> list[Preference]:
    return stored_preferences.preferences(profile.db)


def people(profile: Profile) -> dict[int, Person]:
    """Those whom preferences point to, by id."""
    corpus, stored = graph.corpus(profile), stored_people.people(profile.db)
    return (
        {each.id: replace(completed(profile, corpus, each)[0], id=each.id) for each in stored.values()}
        if corpus
        else stored
    )


def called(profile: Profile, facet: Facet, text: str) -> list[Preference]:
    """The preferences about what has this name, or about the author with this ORCID."""
    known, orcid = people(profile) if facet is Facet.AUTHOR else {}, parse_orcid(text)

    def fits(preference: Preference) -> bool:
        if person := known.get(preference.person_id):
            return person.orcid == orcid if orcid else goes_by(person, readings_of(text))
        return fold(preference.name) == fold(text) or (
            facet is Facet.VENUE and same_venue(preference.name, text)
        )

    return [each for each in preferences(profile) if each.facet is facet and fits(each)]


def find_subject(profile: Profile, facet: Facet, name: str) -> tuple[int, str]:
    """A paper that has this tag or venue, and how it spells it."""
    candidates = sorted(search.with_words(profile, name, f"{facet}s" if facet is Facet.TAG else facet))
    for start in range(0, len(candidates), 200):
        for paper in papers_by_id(profile, candidates[start : start + 200]):
            if spelled := spelling(paper, facet, name):
                return paper.id, spelled
    raise InputError(f"No paper here has the {facet} {quoted(name)}. Give the whole of it, as a paper does.")


def forget_preference(profile: Profile, preference_id: int) -> None:
    stored_preferences.delete_preferences(profile.db, [preference_id])
