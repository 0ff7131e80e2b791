"""Small libraries to link, and ways to look at a profile."""

import json
import sqlite3
from contextlib import closing
from copy import copy

from click.testing import CliRunner
from sqlite_utils import Database

from spinshelf_engine import cli, ops
from spinshelf_engine.store import papers, search

OWLS = {
    "title": "Why tawny owls hunt at noon in northern forests",
    "author": "Ash, Ann and Birch, Bo",
    "year": 2020,
    "journal": "Journal of Night Birds",
}
VOLES = {"title": "Voles keep their tunnels open under deep snow", "author": "Cedar, Cy", "year": 2018}
MOTHS = {"title": "Moths that steer by the glow of distant towns", "author": "Dale, Di", "year": 2015}


def entry(key, fields, **changes):
    fields = {name: value for name, value in (fields | changes).items() if value}
    kind = fields.pop("kind", "article")
    return (
        f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items()) + "}\n"
    )


def write(path, *entries):
    path.write_text("\n".join(entries), encoding="utf-8")
    return path


def write_pool(path, corpus):
    return write(path, *map(json.dumps, corpus), "")


def agreeing(profile):
    """The same profile, with consent for one operation."""
    once = copy(profile)
    once.agreed = True
    return once


def ids(profile):
    """The library's ids by title."""
    return {paper.record.title: paper.id for paper in ops.papers.library(profile)}


def source_named(profile, name):
    return next(linked.source for linked in ops.linking.sources(profile) if linked.source.name == name)


def content(profile):
    """All that is stored about papers, and the revision that tells caches of a change."""
    return papers.state(profile.db), list(papers.changed_since(profile.db, -1))


def run(*arguments):
    return CliRunner().invoke(cli.spinshelf, [str(argument) for argument in arguments])


def json_of(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def assert_refused(result, cause):
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr, result.stderr
    assert len(result.stderr.splitlines()) == 1


def index_of(db):
    db.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, search, instance)")
    return db.execute("SELECT * FROM terms").fetchall()


def assert_whole(home):
    with closing(sqlite3.connect(home / "spinshelf.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
        db = Database(connection)
        assert index_of(db) == index_of(
            search.in_memory((s.id, s.record) for s in papers.statements(db, "1"))
        )
        assert not connection.execute("SELECT id FROM papers EXCEPT SELECT paper_id FROM records").fetchall()
        assert not connection.execute(
            "SELECT id FROM papers, state WHERE papers.revision > state.revision"
        ).fetchall()
