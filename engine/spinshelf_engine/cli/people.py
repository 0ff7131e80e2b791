"""Commands about authors: their papers, following them, and which of them the user is."""

import sys
from typing import NamedTuple

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    answer,
    given,
    json_option,
    online_option,
    open_profile,
    print_json,
    say,
    yes_option,
)
from spinshelf_engine.cli.exploring import print_listing
from spinshelf_engine.cli.shapes import Json, listed_json, paper_line
from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.people import Person, as_one
from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.domain.text import romanised
from spinshelf_engine.domain.wording import counted, quoted, you_are

_who_argument = click.argument("who", metavar="[NAME|ORCID]", nargs=-1)
_pick_option = click.option(
    "--pick",
    metavar="N",
    type=click.IntRange(1),
    multiple=True,
    help="Of several namesakes, the Nth. Repeat it if several are one.",
)
_tag_option = click.option("--tag", metavar="TAG", help="A tag, instead of an author.")
_venue_option = click.option(
    "--venue", metavar="VENUE", help="A journal or conference, instead of an author."
)


class _Namesakes(NamedTuple):
    text: str
    people: list[Person]
    online: bool


@click.command()
@click.argument("who", metavar="NAME|ORCID", nargs=-1, required=True)
@_pick_option
@online_option
@yes_option
@json_option
def author(who: tuple[str, ...], pick: tuple[int, ...]) -> None:
    """Print a person's papers, the best for you first."""
    profile = open_profile()
    found = _find(profile, who)
    person = _meant(found, pick) or found.people[0]
    if len(found.people) > 1 and not pick:
        _list(found.people)
        say(
            f"These are the papers of number {found.people.index(person) + 1}. For another, add --pick N.",
            err=True,
        )
    else:
        say(_person_line(person), err=True)
    print_listing(ops.listing.find(profile, Query(among=person, top=None, online=found.online, brief=True)))


@click.command()
@_who_argument
@_tag_option
@_venue_option
@click.option("--less", is_flag=True, help="Ask for less of it instead.")
@_pick_option
@online_option
@yes_option
@json_option
def follow(
    who: tuple[str, ...],
    tag: str | None,
    venue: str | None,
    less: bool,
    pick: tuple[int, ...],
) -> None:
    """Follow an author, tag or venue. With none, print what you follow and want less of."""
    profile, leaning, trouble = open_profile(), Leaning.LESS if less else Leaning.FOLLOW, ""
    facet, text = _subject(who, tag, venue)
    if facet is None:
        _print_preferences(profile, ops.preferences.preferences(profile))
        return
    if facet is Facet.AUTHOR:
        found = _find(profile, who)
        person = _chosen(found, pick)
        if found.online and not less:
            trouble = ops.listing.find(profile, Query(among=person, top=1, online=True)).trouble
        preference = ops.preferences.prefer_person(profile, person, leaning)
    else:
        paper_id, name = ops.preferences.find_subject(profile, facet, text)
        preference = ops.preferences.set_preference(profile, paper_id, facet, name, leaning)
    _print_preferences(profile, [preference])
    if trouble:
        say(f"Their papers will come with the next fetch. {trouble}", err=True)


@click.command()
@_who_argument
@_tag_option
@_venue_option
@_pick_option
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
@json_option
def unfollow(who: tuple[str, ...], tag: str | None, venue: str | None, pick: tuple[int, ...]) -> None:
    """Stop following an author, tag or venue, or stop asking for less of one."""
    profile, (facet, text) = open_profile(), _subject(who, tag, venue)
    if facet is None:
        raise click.UsageError("Name an author, or give --tag or --venue.")
    named = ops.preferences.called(profile, facet, text)
    if not named:
        raise InputError(f"You do not follow the {facet} {quoted(text)}. See what you do: spinshelf follow")
    if facet is Facet.AUTHOR:
        known = ops.preferences.people(profile)
        person = _chosen(_Namesakes(text, [known[each.person_id] for each in named], False), pick)
        named = [each for each in named if each.person_id == person.id]
    if given("json"):
        _print_preferences(profile, named)
    for preference in named:
        ops.preferences.forget_preference(profile, preference.id)
        verb = "follow" if preference.leaning is Leaning.FOLLOW else "ask for less of"
        say(f"You no longer {verb} {preference.name}.", err=given("json"))


@click.command()
@_who_argument
@click.option("--clear", is_flag=True, help="Forget who you are.")
@_pick_option
@online_option
@yes_option
@json_option
def me(who: tuple[str, ...], clear: bool, pick: tuple[int, ...]) -> None:
    """Say who you are, or print it. An empty library starts from your publications and what they cite."""
    if clear and who:
        raise click.UsageError("--clear takes no name.")
    profile = open_profile()
    if clear:
        ops.people.clear_me(profile)
    if who:
        found = _find(profile, who)
        person = _chosen(found, pick)
        own = ops.people.set_me(profile, person, online=found.online)
    else:
        own = ops.people.publications(profile)
    answer(
        own.person and _person_json(own.person) | {"papers": list(map(listed_json, own.papers))},
        [_person_line(own.person), *map(paper_line, own.papers)] if own.person else [],
    )
    if own.trouble and not own.papers:
        raise ServiceError(you_are(own))
    if who or not own.person:
        say(you_are(own), err=True)


def _subject(who: tuple[str, ...], tag: str | None, venue: str | None) -> tuple[Facet | None, str]:
    given = [(facet, text) for facet, text in zip(Facet, (" ".join(who), tag, venue), strict=True) if text]
    if len(given) > 1:
        raise click.UsageError("Give one of an author, --tag and --venue.")
    return given[0] if given else (None, "")


def _find(profile: ops.Profile, who: tuple[str, ...]) -> _Namesakes:
    """Goes online if told to, or with consent if nobody here is called so."""
    text = " ".join(who)
    if not (given("online") or given("yes")):
        if here := ops.people.find_people(profile, text):
            return _Namesakes(text, here, False)
        say(f"No author here is {quoted(text)}.", err=True)
    if people := ops.people.find_people(profile, text, online=True):
        return _Namesakes(text, people, True)
    raise InputError(f"Nobody was found for {quoted(text)}. Check the spelling, or give an ORCID.")


def _meant(found: _Namesakes, pick: tuple[int, ...]) -> Person | None:
    if max(pick, default=0) > len(found.people):
        raise InputError(f"--pick goes up to {len(found.people)} for {quoted(found.text)}.")
    if pick:
        return as_one([found.people[number - 1] for number in pick])
    if len(found.people) == 1:
        return found.people[0]
    words = sorted(romanised(found.text).split())
    in_full = [each for each in found.people if sorted(romanised(each.name).split()) == words]
    return in_full[0] if len(in_full) == 1 and len(words) > 1 and min(map(len, words)) > 1 else None


def _chosen(found: _Namesakes, pick: tuple[int, ...]) -> Person:
    if person := _meant(found, pick):
        return person
    _list(found.people)
    if sys.stdin.isatty() and not given("json"):
        number: int = click.prompt("Which one", type=click.IntRange(1, len(found.people)))
        return found.people[number - 1]
    if given("json"):
        print_json({"choices": [{"pick": n} | _person_json(each) for n, each in enumerate(found.people, 1)]})
    raise InputError(f"Several people are {quoted(found.text)}. Add --pick N, or give an ORCID.")


def _list(people: list[Person]) -> None:
    for number, person in enumerate(people, 1):
        say(f"{number:3}. {_person_line(person)}", err=True)


def _person_line(person: Person) -> str:
    facts = (
        person.name,
        counted(person.paper_count, "paper") * bool(person.paper_count),
        person.hint,
        person.orcid,
    )
    return " · ".join(filter(None, facts))


def _person_json(person: Person) -> Json:
    return {
        "name": person.name,
        "orcid": person.orcid or None,
        "hint": person.hint or None,
        "paper_count": person.paper_count,
    }


def _print_preferences(profile: ops.Profile, preferences: list[Preference]) -> None:
    known = ops.preferences.people(profile)
    if given("json"):
        orcids = {person_id: person.orcid or None for person_id, person in known.items()}
        print_json(
            [
                {
                    "kind": each.facet,
                    "name": each.name,
                    "leaning": each.leaning,
                    "orcid": orcids.get(each.person_id),
                }
                for each in preferences
            ]
        )
        return
    for each in preferences:
        name = (
            _person_line(known[each.person_id]) if each.person_id else f"the {each.facet} {quoted(each.name)}"
        )
        say(f"You {'follow' if each.leaning is Leaning.FOLLOW else 'ask for less of'} {name}")
    if not preferences:
        say("You follow nobody yet. Try: spinshelf follow NAME", err=True)


COMMANDS = (author, follow, unfollow, me)
