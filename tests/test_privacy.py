"""Marked text in every private kind and field of every format reaches no request and no shared file."""

import json
import random
import re
import sqlite3
from contextlib import closing, suppress
from datetime import date
from urllib.parse import unquote_plus

import pytest
from sqlite_utils import Database

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops.assistant import Allowed, Assistant
from spinshelf_engine.services.web import Clock
from spinshelf_engine.store.schema import FORMAT_NAMES, migrations
from tests.documents.makers import citation, field, front, write_pdf, write_word
from tests.importers.test_kinds import ARTICLE, FORMATS
from tests.importers.zotero_fixture import make_zotero
from tests.online.conftest import corpus, no_real_service, serve, services  # noqa: F401
from tests.online.libraries import as_csl, paper
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, json_of, run, write, write_pool

PRIVATE_TYPES = ("Letter", "Email", "Interview", "Manuscript", "Unpublished", "Webpage", "Diary", "Misc")
THIS_YEAR = date.today().year
DRAFT = {"title": "SECRET draft on the burrows of owls", "author": "Secretson, Sam", "year": 2024}


@pytest.fixture(autouse=True)
def online(services, monkeypatch):  # noqa: F811
    for name in ("now", "seconds", "sleep"):
        monkeypatch.setattr(Clock, name, staticmethod(getattr(services.clock, name)))
    return services


def sent(online):
    return " ".join(unquote_plus(request.raw) + str(request.headers) for request in online.requests).lower()


def published(work, **private):
    """A real paper as its reader keeps it."""
    fields = {"title": work["title"], "author": " and ".join(work["authors"]), "year": work["year"]}
    return entry("SECRETkey" + str(work["year"]), fields | {"journal": "Notes on the Shore"} | private)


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


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize("file_is_there", [True, False])
def test_the_rule_holds_for_what_an_earlier_format_imported(online, home, tmp_path, file_is_there, format):
    """They dropped the note, so their record of this draft looks like an article in Nature."""
    file, place = tmp_path / "old.bib", {"volume": "7", "pages": "1–24"}
    if file_is_there:
        write(file, entry("d", DRAFT | place, journal="Nature", note="Submitted"))
    record = {"key": "d", "title": DRAFT["title"], "kind": "article-journal", "year": 2024, "venue": "Nature"}
    data = json.dumps(record | place | {"authors": [["Secretson", "Sam"]]})
    home.mkdir()
    with closing(sqlite3.connect(home / "spinshelf.sqlite")) as connection:
        migrations.apply(Database(connection), stop_before=FORMAT_NAMES[format:])
        with connection:
            connection.execute(f"PRAGMA user_version = {format}")
            source = "INSERT INTO sources VALUES (1, 'file', 'library', 'old.bib', ?, NULL, '1@1', '', '')"
            connection.execute(source, [str(file)])
            connection.execute("INSERT INTO papers VALUES (1, 0)")
            columns = "records (id, source_id, paper_id, key, digest, pinned, data)"
            connection.execute(f"INSERT INTO {columns} VALUES (1, 1, 1, 'd', ?, 0, ?)", [hash64(data), data])
            connection.execute("INSERT INTO search (search) VALUES ('rebuild')")
            if format == 2:
                connection.execute(
                    "INSERT INTO sources VALUES (2, 'online', 'pool', ?1, ?1, NULL, '', '', '')", ["OpenAlex"]
                )
                task = {"type": "Search", "route": "work like yours", "text": DRAFT["title"]}
                connection.execute("INSERT INTO queue (task) VALUES (?)", [json.dumps(task)])
    assert [each["title"] for each in json_of("private")] == [DRAFT["title"]]
    assert run("fetch", "--yes").exit_code == 0
    assert "secret" not in sent(online) + run("share").stdout.lower()


def invented(chance, folder):
    """Files of invented works, and for each work the words of its title and abstract, and whether it has proof."""

    def words(count):
        return " ".join("".join(chance.choices("bdfgklmnprstaeiouaeiou", k=9)) for _ in range(count))

    works, texts = [], {"works.bib": "", "works.ris": "", "works.txt": ""}
    texts["works.csv"] = "Title,Authors,Year,Journal,Volume,Pages,DOI,Abstract,Status,Notes\n"
    for number in range(100):
        name = [*texts][number % 4] if number > 3 else f"pdfs/{number}.pdf"
        title, abstract, family = words(4).capitalize(), words(6), words(1).title()
        work = {"words": f"{title} {abstract}".lower().split(), "title": title, "family": family}
        year, journal = chance.choice([2015, THIS_YEAR]), f"Journal of {words(1).title()}"
        volume, pages = chance.choice([("12", "1-24"), ("12", "1-24"), ("", "1-24"), ("", "")])
        doi = chance.choice(["", f"10.5555/own{number}"])
        remark = chance.choice([words(1), words(3).capitalize(), words(2).title(), "R2?"])
        where = chance.choice(["", "", "status", "note", "note", "title", "journal"])
        title += f" ({remark})" * (where == "title")
        journal += f" ({words(2)})" * (where == "journal")
        status, note = remark * (where == "status"), remark * (where == "note")
        if name == "works.bib":
            fields = {
                "title": title,
                "author": f"{family}, Ann",
                "year": year,
                "journal": journal,
                "doi": doi,
            }
            remarks = {
                chance.choice(["note", "annote", "addendum", "howpublished"]): note,
                "pubstate": status,
            }
            texts[name] += entry(
                f"k{number}", fields | remarks, volume=volume, pages=pages, abstract=abstract
            )
        elif name == "works.ris":
            tags = {
                "TY": "JOUR",
                "TI": title,
                "AU": f"{family}, Ann",
                "PY": f"{year} {status}",
                "T2": journal,
            }
            tags |= {"VL": volume, "SP": pages, "DO": doi, "AB": abstract, "N1": note, "ER": " "}
            texts[name] += "".join(f"{tag}  - {text}\n" for tag, text in tags.items() if text)
        elif name == "works.csv":
            texts[name] += (
                f"{title},Ann {family},{year},{journal},{volume},{pages},{doi},{abstract},{status},{note}\n"
            )
        elif name == "works.txt":
            place = ", ".join(filter(None, [journal, volume, pages]))
            texts[name] += (
                f"{family}, A. ({year}). {title}. {place}. {status}{note} {doi and f'doi:{doi}'}\n\n"
            )
        else:
            lines = [(740, 8, f"{journal} 12 (2015), pp. 2-14"), (60, 8, f"doi:10.5555/p{number}")]
            write_pdf(
                folder / name, front((635, 9, remark), (600, 10, f"Abstract {abstract}"), *lines, title=title)
            )
        has_proof = name in texts and not where and (year == 2015 or bool(volume))
        works.append(work | {"doi": doi, "has_proof": has_proof})
    return [folder / "pdfs", *(write(folder / name, text) for name, text in texts.items())], works


def told_to_an_assistant(works):
    with ops.Profile() as profile:
        owned = [each.id for each in ops.papers.library(profile)]
        ops.triage.rate(profile, owned, Rating.LATER)
        tools = ops.assistant.Assistant(profile, ops.assistant.Allowed(notes=True, full_text=True))
        told = [tools.recommend(top=20), *(tools.reading_list(50, offset) for offset in (0, 50))]
        told += [tools.search(f"{work['title']} {work['family']}", top=3) for work in works[::10]]
        for paper_id in [*owned[::10], *(each["id"] for each in told[0]["papers"][:5])]:
            for tool in (tools.show, tools.why, tools.references, tools.citers):
                with suppress(InputError):
                    told.append(tool(paper_id))
    assert told[0]["papers"] and told[1]["papers"]
    return json.dumps(told)


@pytest.mark.parametrize("seed", range(2))
def test_no_text_without_proof_is_in_any_request_shared_file_digest_or_answer(online, tmp_path, seed):
    files, works = invented(random.Random(seed), tmp_path)
    for file in files:
        assert run("import", file).exit_code == 0, file
    # New papers by the same people, whose reasons would name the user's.
    new = [
        paper(
            f"new{number}", title=f"Limpets, part {number}", year=THIS_YEAR, authors=[f"Ann {work['family']}"]
        )
        | {"references": [work["doi"]] if work["doi"] else []}
        for number, work in enumerate(works)
    ]
    run("pool", "add", write_pool(tmp_path / "new.jsonl", new))
    for work in works[4:12]:
        run("follow", f"Ann {work['family']}")
    digests = "".join(
        run("digest", "--format", format, "--top", 100).stdout for format in ("html", "md", "atom")
    )
    assert run("fetch", "--yes").exit_code == 0
    for file in files[1:]:
        assert run("check", file, "--yes").exit_code == 0
    shared = run("share").stdout.lower()

    everything = sent(online) + shared + digests.lower() + told_to_an_assistant(works).lower()
    assert [
        w["title"] for w in works if not w["has_proof"] and any(x in everything for x in w["words"])
    ] == []
    assert [w["title"] for w in works if w["has_proof"] and w["title"].lower() not in shared] == []
    assert "a private paper" in digests and "query.author" in sent(online)


@pytest.mark.parametrize(
    "marks",
    [
        {"note": "submitted"},
        {"pubstate": "In preparation"},
        {"title": "SECRET owls (DRAFT)"},
        {"title": "Draft: SECRET owls"},
        {"kind": "diary"},
    ],
)
def test_of_a_draft_not_even_a_name_is_sent_whatever_pages_stand_beside_it(online, tmp_path, marks):
    run(
        "import",
        write(tmp_path / "a.bib", entry("d", DRAFT | marks, journal="Nature", volume=7, pages="1--24")),
    )
    assert json_of("fetch", "--yes")["held_back"] == 1
    assert "secret" not in sent(online) + run("share").stdout.lower()


def test_a_typed_remark_is_not_taken_for_a_venue(online, tmp_path):
    run("import", write(tmp_path / "a.txt", "Ash, A. (2015). SECRET burrows of owls. Lab meeting notes."))
    assert json_of("fetch", "--yes")["unmatched"] == 1
    assert "secret" not in sent(online) + run("share").stdout.lower()


@pytest.mark.parametrize("doi", ["10.5555/late", None])
def test_a_recent_paper_is_found_without_its_title_and_shared_as_the_service_has_it(online, tmp_path, doi):
    work = paper("late", title="Whelks in the winter months", year=THIS_YEAR, doi=doi, abstract="They sleep.")
    online.catalogue.add(work)
    online.catalogue.add(work | {"id": "other", "title": "Limpets at noon", "doi": "10.5555/other"})
    run("import", write(tmp_path / "a.bib", published(work, abstract="SECRET thoughts")))
    assert "Whelks" not in run("share").stdout
    assert json_of("fetch", "--yes")["matched"] == 1
    assert "whelks" not in sent(online)
    shared = run("share").stdout
    assert "They sleep." in shared and "SECRET" not in shared and json_of("private") == []


def test_a_published_paper_can_be_held_back_even_from_a_fetch_that_was_already_planned(
    online, home, tmp_path
):
    first, second = (online.catalogue.papers[online.catalogue.key(name)] for name in ("p0", "p61"))
    owned = [published(work, doi=work["doi"]) for work in (first, second)]
    run("import", write(tmp_path / "a.bib", *owned))
    online.budget = 2
    assert json_of("fetch", "--yes")["ending"] == "budget"
    assert run("release", 1, "--undo").exit_code == 0
    online.requests.clear()
    online.budget = 1000
    assert json_of("fetch", "--yes")["finished"] and json_of("fetch", "--yes")["finished"]
    run("check", tmp_path / "a.bib", "--yes")
    run("citers", 1, "--online", "--yes")
    told = sent(online) + run("share").stdout.lower()
    assert online.catalogue.key("p61").lower() in told
    assert not [
        name for name in (online.catalogue.key("p0"), "10.5555/p0", first["title"]) if name.lower() in told
    ]
    with ops.Profile(home) as profile:
        assert ops.privacy.unnamed_ids(profile) == {1}


def test_many_are_released_at_once_but_no_draft_among_them(tmp_path):
    recent = [entry(key, fields, year=THIS_YEAR) for key, fields in (("a", OWLS), ("b", VOLES))]
    run(
        "import",
        write(
            tmp_path / "a.bib", *recent, entry("c", MOTHS, note="Zorp"), entry("d", DRAFT, kind="unpublished")
        ),
    )
    assert [each["reason"] for each in json_of("private")] == [
        "no proof",
        "no proof",
        "remark",
        "unpublished",
    ]
    run("release", "--unproven")
    assert [each["released"] for each in json_of("private")] == [True, True, False, False]
    assert run("share").stdout.count("@article") == 2


def test_a_digest_neither_names_a_draft_nor_announces_a_submission(tmp_path):
    draft = DRAFT | {
        "title": "SECRET “owls” and their burrows, with a title so long that every sentence cuts it short"
    }
    run(
        "import",
        write(tmp_path / "a.bib", entry("d", draft, kind="unpublished"), entry("o", OWLS, journal="arXiv")),
    )
    sequel = paper("sequel", title="Burrows", authors=["Sam Secretson"], year=THIS_YEAR)
    submitted = {"id": "s", "title": OWLS["title"], "authors": ["Ann Ash", "Bo Birch"], "year": 2021}
    run(
        "pool",
        "add",
        write_pool(tmp_path / "b.jsonl", [sequel, submitted | {"venue": "Submitted to Nature"}]),
    )
    run("follow", "Sam Secretson")
    digest = run("digest", "--format", "html").stdout
    assert "one of your unpublished papers" in digest
    assert "SECRET" not in digest and "Nature" not in digest and "been published" not in digest


@pytest.mark.parametrize("source", ["colleague", "review"])
def test_a_tag_from_a_colleague_or_a_screened_file_is_in_nothing_that_is_passed_on(home, tmp_path, source):
    in_print = {"journal": "Fen Notes", "volume": 3, "pages": "4--9", "keywords": "secretrival"}
    run("import", write(tmp_path / "a.bib", entry("o", OWLS | in_print, volume=1)))
    theirs = write(tmp_path / "b.bib", entry("v", VOLES | in_print, year=THIS_YEAR, author="Ash, Ann"))
    if source == "colleague":
        run("import", theirs, "--colleague", "Bo")
    else:
        run("topic", "add", "R", "--screen", theirs)
    run("follow", "--tag", "secretrival")
    run("follow", "Ann Ash")
    assert "secretrival" in run("why", 2).stdout
    with ops.Profile(home) as profile:
        assistant = Assistant(profile, Allowed())
        told = [str([assistant.recommend(), assistant.why(2)])]
    told.append(run("digest", "--format", "md").stdout)
    run("rate", 2, "keep")
    for text in (*told, run("share").stdout):
        assert VOLES["title"] in text
        assert "secretrival" not in text
