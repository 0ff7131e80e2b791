"""Commands that find papers online."""

import sys
from collections import Counter

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import (
    answer,
    confirmed,
    given,
    json_option,
    open_profile,
    print_json,
    say,
    yes_option,
)
from spinshelf_engine.cli.shapes import Json, paper_json, paper_line
from spinshelf_engine.domain.errors import ConsentError, InputError, ServiceError
from spinshelf_engine.domain.online import Disclosure, Ending, FetchReport, KeyPlace, MatchState, PaperMatch
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.wording import byline, counted, only_a_part

_INTERRUPTIONS = {
    Ending.BUDGET: "a spent budget",
    Ending.NETWORK: "a lost network",
    Ending.SERVICE: "a failing service",
    Ending.KEY: "trouble with the key",
    Ending.CANCELLED: "you",
    Ending.CRASHED: "a crash",
}
_KEY_PLACES = {
    KeyPlace.NOWHERE: "No OpenAlex key is set. None is needed.",
    KeyPlace.KEYRING: "The OpenAlex key is in the system keyring.",
    KeyPlace.ENVIRONMENT: "The OpenAlex key comes from OPENALEX_API_KEY.",
}


@click.command()
@yes_option
@click.option(
    "--pool-limit",
    type=click.IntRange(min=100),
    metavar="N",
    help="From now on, keep at most N fetched candidates.",
)
@json_option
def fetch(pool_limit: int | None) -> None:
    """Enrich the library and find candidates online, or go on with an interrupted fetch."""
    profile = open_profile()
    if pool_limit is not None:
        ops.settings.change_settings(profile, pool_limit=pool_limit)
    as_json, profile.ask = given("json"), lambda: False
    if not profile.agreed and (disclosures := ops.online.to_agree(profile)):
        _disclose(disclosures, err=as_json)
        profile.agreed = confirmed("Agree to this, for this once?")
    try:
        report = ops.online.fetch(profile)
    except ConsentError:
        if as_json:
            print_json(_nothing_sent(profile))
        raise
    if as_json:
        print_json(_report_json(report))
    _print_report(report, err=as_json)
    if report.outcome.ending not in (Ending.FINISHED, Ending.BUDGET):
        raise ServiceError(report.outcome.message)


@click.command()
@click.argument("action", type=click.Choice(["give", "withdraw"]), required=False)
def consent(action: str | None) -> None:
    """Show what a fetch sends and to whom; give or withdraw lasting consent to it."""
    profile = open_profile()
    if action:
        ops.online.set_consent(profile, action == "give")
    if action != "withdraw":
        _disclose(ops.online.disclosures(), err=False)
    if ops.online.has_consent(profile):
        say("You have agreed to this.")
    elif ops.online.may_go_online(profile):
        say("You agreed before a service was added. That one is not used until: spinshelf consent give")
    else:
        say("Nothing is sent unless you agree.")


@click.command()
@click.argument("action", type=click.Choice(["set", "remove"]), required=False)
def key(action: str | None) -> None:
    """Show, set or remove your optional OpenAlex key. `set` reads it from standard input."""
    if action == "set":
        # Never an argument: those are kept in the shell's history, and other users can see them.
        typed = click.prompt("OpenAlex key", hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
        if not typed.strip():
            raise InputError("No key was given. Copy it from openalex.org/settings/api-key.")
        ops.online.set_key(typed)
    elif action == "remove":
        ops.online.set_key("")
    say(_KEY_PLACES[ops.online.key_place(look=True)])


@click.command()
@json_option
def coverage() -> None:
    """Show which library papers were found online, and list the doubtful and the unmatched."""
    profile = open_profile()
    matches = ops.online.coverage(profile)
    if given("json"):
        print_json([_match_json(found) for found in matches])
        return
    for state in (MatchState.UNMATCHED, MatchState.DOUBTFUL):
        for found in matches:
            if found.state is state:
                say(f"{'held back' if found.held_back else state:9} {paper_line(found.paper)}")
                if found.found:
                    say(f"{'':9} may be: {_described(found.found)}")
    counts = Counter(found.state for found in matches)
    say(", ".join(f"{counts[state]:,} {state}" for state in MatchState) + ".")
    if held_back := sum(found.held_back for found in matches):
        say(_held_back(held_back))
    if counts[MatchState.DOUBTFUL] or counts[MatchState.UNMATCHED] > held_back:
        say("Correct one with: spinshelf match ID accept|reject|DOI")
    if (last := ops.online.last_fetch(profile)) and last.ending is not Ending.FINISHED:
        say(last.message)


@click.command()
@click.argument("paper_id", metavar="ID")
@click.argument("verdict", metavar="accept|reject|IDENTIFIER")
@yes_option
def match(paper_id: str, verdict: str) -> None:
    """Accept a doubtful match, reject a wrong one, or name the right work by DOI, PubMed id or arXiv id."""
    profile = open_profile()
    if verdict.lower() == "accept":
        ops.online.accept_match(profile, paper_id)
        say("Accepted. The next fetch looks for papers around it.")
    elif verdict.lower() == "reject":
        ops.online.reject_match(profile, paper_id)
        say("Rejected. This paper will not be looked up again.")
    else:
        work = ops.online.set_match(profile, paper_id, verdict)
        say(f"Matched to: {_described(work)}")


@click.command()
@json_option
def doctor() -> None:
    """Make one small request to each online service, and say whether the reply is as expected.

    Nothing about your library is sent.
    """
    checkups = ops.online.doctor(open_profile())
    lines = (f"{'ok' if c.healthy else 'FAILED':6} {c.service} ({c.address}): {c.detail}" for c in checkups)
    answer(checkups, lines)
    if failed := [checkup.service for checkup in checkups if not checkup.healthy]:
        raise ServiceError(
            f"Not as expected: {', '.join(failed)}. If the network is fine, please report this."
        )


def _disclose(disclosures: list[Disclosure], *, err: bool) -> None:
    say("Going online sends:", err=err)
    for disclosure in disclosures:
        say(f"  to {disclosure.service} ({', '.join(disclosure.addresses)}): {disclosure.sent}", err=err)
    say(ops.online.NEVER_SENT, err=err)


def _nothing_sent(profile: ops.Profile) -> Json:
    states = [found.state for found in ops.online.coverage(profile)]
    matched = states.count(MatchState.MATCHED)
    counts: Json = {"matched": matched, "unmatched": len(states) - matched}
    return counts | {"candidates": ops.online.candidate_count(profile), "requests": 0, "finished": False}


def _report_json(report: FetchReport) -> Json:
    return {
        "matched": report.matched,
        "unmatched": report.unmatched + report.doubtful,
        "candidates": report.candidates,
        "requests": report.requests,
        "finished": report.outcome.ending is Ending.FINISHED,
        "doubtful": report.doubtful,
        "held_back": report.held_back,
        "added": report.added,
        "credits": report.credits,
        "ending": report.outcome.ending,
        "message": report.outcome.message,
        "resume_at": report.outcome.resume_at,
        "skipped": report.outcome.skipped,
        "capped": report.outcome.capped,
    }


def _print_report(report: FetchReport, *, err: bool) -> None:
    lines = [
        f"Library: {report.matched:,} matched, {report.doubtful:,} doubtful, {report.unmatched:,} unmatched.",
        f"Pool: {counted(report.candidates, 'candidate')}, {report.added:,} of them new.",
        f"It took {counted(report.requests, 'request')} and {counted(report.credits, 'OpenAlex credit')}.",
        *report.outcome.skipped,
    ]
    if report.outcome.capped:
        lines.append(only_a_part(report.outcome.capped))
    if report.outcome.skipped:
        lines.append(
            'What may help: spinshelf doctor, spinshelf consent, or spinshelf search "TEXT" --online'
        )
    if report.held_back:
        lines.insert(1, _held_back(report.held_back))
    if report.resumed:
        lines.insert(0, f"Went on with a fetch that was stopped by {_INTERRUPTIONS[report.resumed]}.")
    if report.outcome.ending is Ending.BUDGET:
        lines.append(report.outcome.message)
    say("\n".join(lines), err=err)


def _match_json(found: PaperMatch) -> Json:
    work = found.found and {
        "title": found.found.title,
        "year": found.found.year,
        "doi": found.found.doi or None,
    }
    return paper_json(found.paper) | {"state": found.state, "found": work, "held_back": found.held_back}


def _held_back(count: int) -> str:
    return (
        f"Of the unmatched, {count:,} stayed on this computer, as they may be private. "
        "See which, and how to release one: spinshelf private"
    )


def _described(record: Record) -> str:
    return f"{record.title} ({byline(record)}) {record.doi}".strip()


COMMANDS = (fetch, consent, key, coverage, match, doctor)
