"""`spinshelf mcp`, as the protocol's own client meets it."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from spinshelf_engine import ops
from spinshelf_engine.domain.user_data import Rating
from tests.store.libraries import json_of


@pytest.fixture
def owned(home):
    """Two papers of the sample library: one with a note, and one that is held back."""
    with ops.Profile(home) as profile:
        ops.sample.install_sample(profile)
        noted, held = ops.papers.library(profile)[:2]
        ops.triage.rate(profile, [noted.id, held.id], Rating.LATER)
        ops.notes.set_note(profile, noted.id, "Zorblax disagrees")
        ops.privacy.release(profile, [held.id], False)
    return noted, held


def session(options, *calls):
    """The names of the tools, and each call's answer; or its message, if it was refused."""

    async def talk():
        command = ["-m", "spinshelf_desktop", "mcp", *options]
        async with Client(
            StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
        ) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            results = [await client.call_tool(name, arguments) for name, arguments in calls]
        return names, [each.content[0].text if each.is_error else each.structured_content for each in results]

    return asyncio.run(talk())


def test_every_tool_answers_in_pages_with_nothing_private(owned, home):
    (noted, held), best = owned, json_of("recommend", "--top", 4)
    before = json_of("reading-list")
    calls = [
        ("recommend", {"top": 2}),
        ("recommend", {"top": 2, "offset": 2}),
        ("search", {"text": noted.record.title}),
        ("search", {"text": "Zorblax"}),
        ("why", {"id": best[0]["id"]}),
        ("show", {"id": noted.id}),
        ("references", {"id": noted.id}),
        ("citers", {"id": noted.id}),
        ("reading_list", {}),
        ("show", {"id": held.id}),
    ]
    names, answers = session([], *calls)
    first, second, found, by_note, why, *_, reading, refusal = answers
    assert names == {name for name, _ in calls}
    assert all(isinstance(each, dict) for each in answers[:-1])
    assert [each["id"] for each in first["papers"] + second["papers"]] == [each["id"] for each in best]
    assert (first["next_offset"], why["rank"], found["papers"][0]["id"]) == (2, 1, str(noted.id))
    assert first["papers"][0]["why"] and why["reasons"]
    assert ([each["id"] for each in reading["papers"]], by_note["papers"]) == ([str(noted.id)], [])
    assert "private" in refusal
    told = json.dumps(answers, ensure_ascii=False)
    assert not [secret for secret in (held.record.title[:40], "Zorblax", str(home)) if secret in told]
    assert json_of("reading-list") == before


def test_options_allow_notes_and_rating(owned):
    (noted, _), best = owned, json_of("recommend", "--top", 1)[0]["id"]
    options = ["--allow-notes", "--allow-rating"]
    _, (found, _) = session(
        options, ("search", {"text": "zorblax"}), ("rate", {"id": best, "rating": "keep"})
    )
    assert [(each["id"], each["note"]) for each in found["papers"]] == [(str(noted.id), "Zorblax disagrees")]
    assert best in [each["id"] for each in json_of("list")]
