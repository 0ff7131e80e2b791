"""Marked text in every private kind and field of every format reaches no request and no shared file."""

import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote_plus

import pytest
from sqlite_utils import Database

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.services.web import Clock
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations
from tests.documents.makers import citation, field, front, write_pdf, write_word
from tests.importers.test_kinds import ARTICLE, FORMATS
from tests.importers.zotero_fixture import make_zotero
from tests.online.conftest import corpus, no_real_service, serve, services  # noqa: F401
from tests.online.libraries import as_csl
from tests.store.libraries import entry, json_of, run, write

PRIVATE_TYPES = ("Letter", "Email", "Interview", "Manuscript", "Unpublished", "Webpage", "Diary", "Misc")
DRAFT = {"title": "SECRET draft on the burrows of owls", "author": "Secretson, Sam", "year": 2024}


@pytest.fixture(autouse=True)
def online(services, monkeypatch):  # noqa: F811
    for name in ("now", "seconds", "sleep"):
        monkeypatch.setattr(Clock, name, staticmethod(getattr(services.clock, name)))
    return services


def sent(online):
    return " ".join(unquote_plus(request.raw) + str(request.headers) for request in online.requests).lower()


def published(paper, **private):
    """A real paper as its reader keeps it."""
    fields = {"title": paper["title"], "author": " and ".join(paper["authors"]), "year": paper["year"]}
    return entry("SECRETkey" + str(paper["year"]), fields | {"journal": "Notes on the Shore"} | private)


def private_files(folder, corpus):  # noqa: F811
    """A file of each private kind in each format, and published papers with every private field."""
    for name, template in FORMATS.items():
        cases = [(kind, "") for kind in PRIVATE_TYPES] + [
            (ARTICLE.get(name, "JournalArticle"), "Under review")
        ]
        for number, (kind, note) in enumerate(cases):
            text, title = template.format(type=kind, note=note), f"SECRET {name} case {number}"
            marked = re.sub(r"(?<![%\w])T(?!\w)", title, text)
            assert title in marked
            yield write(folder / f"{name} {number}.txt", marked)
    fields = (
        "note",
        "annote",
        "comment",
        "keywords",
        "groups",
        "file",
        "owner",
        "howpublished",
        "mendeley-tags",
    )
    links = {"url": "https://www.overleaf.com/read/SECRETtoken", "pdf": "/home/SECRET/owls.pdf"}
    private = dict.fromkeys(fields, "SECRET field") | links
    yield write(
        folder / "SECRET.bib",
        published(corpus[60], doi=corpus[60]["doi"], **private),
        published(corpus[62], **private),
    )
    # A draft of a paper that has since been published is merged with it.
    draft = {
        "title": corpus[60]["title"],
        "author": " and ".join(corpus[60]["authors"]),
        "year": corpus[60]["year"],
    }
    yield write(folder / "draft.bib", entry("d", draft | links, kind="unpublished", abstract="SECRET result"))
    changes = """
        UPDATE itemTypes SET typeName = 'letter' WHERE itemTypeID = 2;
        UPDATE itemDataValues SET value = 'SECRET zotero' WHERE valueID IN (6, 7);
        UPDATE tags SET name = 'SECRET ' || name; UPDATE collections SET collectionName = 'SECRET ' || collectionID
    """
    yield make_zotero(folder / "Zotero", changes)
    write_pdf(folder / "SECRET folder" / "grant.pdf", front(title="SECRET grant proposal on owls"))
    yield folder / "SECRET folder"
    yield write(folder / "list.txt", "Secretson, S. (2024). SECRET listed owls. Manuscript in preparation.")


def test_nothing_private_is_sent_or_shared(online, corpus, tmp_path):  # noqa: F811
    for file in private_files(tmp_path, corpus):
        assert run("import", file).exit_code == 0, file
    run(
        "import",
        write(
            tmp_path / "ada.bib",
            published(corpus[70], keywords="SECRET tag"),
            entry("d", DRAFT, kind="unpublished"),
        ),
        "--colleague",
        "SECRET Ada",
    )
    for title in (corpus[70]["title"], DRAFT["title"]):
        run("rate", json_of("pool", "search", title)[0]["id"], "keep")
    run("unlink", json_of("sources")[-1]["id"])
    ids = {paper["title"]: paper["id"] for paper in json_of("list")}
    known, draft = ids[corpus[60]["title"]], ids[DRAFT["title"]]
    run("note", known, "SECRET note")
    run("tag", known, "SECRET own tag")
    run("topic", "add", "SECRET topic", "--about", f"SECRET question about {corpus[60]['title']}")
    cited = citation(as_csl(corpus[80]), {"type": "manuscript", "title": "SECRET cited draft"})
    manuscript = write_word(
        tmp_path / "SECRET.docx", field(cited) + "<w:p><w:r><w:t>SECRET text</w:t></w:r></w:p>"
    )

    run("consent", "give")
    assert json_of("fetch")["matched"] == 3
    commands = [
        *((name, paper, "--online") for name in ("references", "citers") for paper in (known, draft)),
        ("match", draft, corpus[90]["doi"]),
        ("follow", "Sam Secretson"),
        ("author", corpus[60]["authors"][0], "--online"),
        ("search", "shore", "--online"),
        ("check", manuscript, "--yes"),
        ("check", tmp_path / "draft.bib", "--yes"),
        ("doctor",),
    ]
    for command in commands:
        result = run(*command)
        assert result.exit_code != 2 and "bug" not in result.stderr, (command, result.stderr)
    online.clock.sleep(40 * 86_400)
    run("fetch")
    assert corpus[62]["title"].split()[-1].lower() in sent(online) and "secret" not in sent(online)
    shared = run("share").stdout
    assert corpus[60]["doi"] in shared and "secret" not in shared.lower()
    assert sum("SECRET" in paper["title"] for paper in json_of("private")) >= len(FORMATS) * len(
        PRIVATE_TYPES
    )


def test_a_held_back_paper_can_be_released_and_held_back_again(online, tmp_path):
    run("import", write(tmp_path / "mine.bib", entry("t", DRAFT, kind="phdthesis")))
    assert [(paper["id"], paper["released"]) for paper in json_of("private")] == [("1", False)]
    assert "1 paper" in run("share").stderr
    run("release", 1)
    run("fetch", "--yes")
    assert "secret" in sent(online) and "SECRET" in run("share").stdout
    run("release", 1, "--undo")
    assert "SECRET" not in run("share").stdout


@pytest.mark.parametrize("file_is_there", [True, False])
def test_the_rule_holds_for_what_format_1_imported(online, home, tmp_path, file_is_there):
    """Format 1 dropped the note, so its record of this draft looks like an article in Nature."""
    file = tmp_path / "old.bib"
    if file_is_there:
        write(file, entry("d", DRAFT, journal="Nature", note="Submitted"))
    record = {"key": "d", "title": DRAFT["title"], "kind": "article-journal", "year": 2024, "venue": "Nature"}
    data = json.dumps(record | {"authors": [["Secretson", "Sam"]]})
    home.mkdir()
    with closing(sqlite3.connect(home / "spinshelf.sqlite")) as connection:
        migrations.apply(Database(connection), stop_before=FORMAT_NAMES[1:])
        with connection:
            connection.execute("PRAGMA user_version = 1")
            source = "INSERT INTO sources VALUES (1, 'file', 'library', 'old.bib', ?, NULL, '1@1', '', '')"
            connection.execute(source, [str(file)])
            connection.execute("INSERT INTO papers VALUES (1, 0)")
            connection.execute("INSERT INTO records VALUES (1, 1, 1, 'd', ?, 0, ?)", [hash64(data), data])
            connection.execute("INSERT INTO search (search) VALUES ('rebuild')")
    run("fetch", "--yes")
    assert "secret" not in sent(online) + run("share").stdout.lower()
    assert [paper["title"] for paper in json_of("private")] == [DRAFT["title"]]
