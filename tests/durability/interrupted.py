"""Jobs that are killed at a random moment, and what must hold afterwards. The soak benchmark runs many."""

import multiprocessing
import os
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing
from unittest.mock import patch

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops import linking
from spinshelf_engine.store import papers, schema, settings
from tests import lists
from tests.documents.test_library_texts import write_paper
from tests.online.catalogue import invent_corpus
from tests.online.stand_in import FakeClock, StandIn
from tests.store.libraries import agreeing, assert_whole, entry, write, write_pool

CORPUS = invent_corpus(400)
OWNED, POOLED, UNSEEN = CORPUS[100:130], CORPUS[:100], CORPUS[130:]
# Children are forked from a process that has loaded Spinshelf, so that every kill lands in the job itself.
PROCESSES = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
if os.name == "posix":
    PROCESSES.set_forkserver_preload([__name__])


def write_library(path, corpus):
    fields = ({name: paper[name] for name in ("title", "year", "doi")} for paper in corpus)
    authors = (" and ".join(paper["authors"]) for paper in corpus)
    return write(path, *(entry(f["doi"], f, author=names) for f, names in zip(fields, authors, strict=True)))


def make_profile(folder):
    """A profile in which the user has done some of everything."""
    with ops.Profile(folder / "profile") as profile:
        ops.linking.import_source(profile, write_library(folder / "library.bib", OWNED))
        ops.linking.import_source(profile, write_pool(folder / "pool.jsonl", POOLED), role=Role.POOL)
        for paper_id, rating in (
            (1, Rating.LATER),
            (40, Rating.KEEP),
            (41, Rating.LATER),
            (42, Rating.DISMISS),
        ):
            ops.triage.rate(profile, [paper_id], rating, reason=f"Reason {paper_id}")
        ops.triage.mark_read(profile, 41)
        ops.notes.set_note(profile, 43, "Ask about the sample")
        ops.notes.set_tags(profile, 2, ["for the thesis"])
        topic = ops.topics.create_topic(profile, "Chosen", paper_ids=[2, 4, 6, 8])
        ops.topics.remove_papers(profile, topic.id, [8])
        ops.notes.set_note(profile, 44, "The same as 20?")
        ops.papers.merge(profile, 20, 44)
        ops.preferences.set_preference(profile, 3, Facet.AUTHOR, OWNED[2]["authors"][0], Leaning.FOLLOW)
        ops.settings.change_settings(profile, specificity=0.5)
    return folder / "profile"


def screen_release_and_sign(folder):
    """The kinds of work that `make_profile` leaves out, because they link a file or change the ranking."""
    with ops.Profile(folder / "profile") as profile:
        results = write_pool(folder / "results.jsonl", POOLED[60:66])
        review, _ = ops.screening.start_screening(profile, "Review", [results], about=POOLED[60]["title"])
        ops.triage.rate(profile, [91], Rating.DISMISS, topic=review)
        ops.privacy.release(profile, [9])
        ops.privacy.release(profile, [8], False)
        ops.exporting.export_papers(profile, [40], "bibtex")
        ops.people.set_me(profile, ops.people.find_people(profile, OWNED[9]["authors"][0])[0])
        assert all(profile.db.table(name).count for name in (*schema.USER_WORK, "own_papers"))


def own_work(profile):
    tables = {*schema.USER_WORK, "topics"}
    rows = {table: profile.db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
    pinned = papers.statements(profile.db, "pinned AND role = 'library'")
    placed = {(said.paper_id, said.record.doi) for said in pinned}
    history = [(item.change, item.paper.record.doi) for item in ops.triage.history(profile)]
    return (
        ops.triage.judgements(profile),
        history,
        rows,
        placed,
        ops.preferences.preferences(profile),
        ops.settings.get_settings(profile),
        profile.db.execute("SELECT id, name, is_me FROM people").fetchall(),
    )


def work_in(home):
    assert_whole(home)
    with ops.Profile(home) as profile:
        return own_work(profile)


def importing(folder):
    with ops.Profile(folder / "profile") as profile, patch.object(linking, "_POOL_BATCH", 40):
        ops.linking.import_source(profile, folder / "more.bib")
        ops.linking.import_source(profile, folder / "more.jsonl", role=Role.POOL)


def syncing(folder):
    with ops.Profile(folder / "profile") as profile, patch.object(linking, "_POOL_BATCH", 40):
        ops.linking.sync_sources(profile)


def fetching(folder):
    with ops.Profile(folder / "profile") as profile:
        assert ops.online.fetch(agreeing(profile), clock=FakeClock()).outcome.ending is Ending.FINISHED


def reading(folder):
    with ops.Profile(folder / "profile") as profile:
        ops.linking.import_source(profile, folder / "pdfs")
        assert not ops.full_texts.is_due(profile)


def screening(folder):
    with ops.Profile(folder / "profile") as profile:
        review = ops.topics.topics(profile)[-1]
        ops.screening.add_searches(profile, review, [folder / "more.bib", folder / "more.jsonl"])
        assert ops.screening.counts(profile, review).identified == 6 + 110 + len(UNSEEN)


def learning(folder):
    with ops.Profile(folder / "profile") as profile:
        ops.learning.prepare(profile)


def migrating(folder):
    """Opens the profile as a later version would, whose format adds a filled table and a column."""

    @schema.next_format
    def format_of_the_future(db):
        db.execute("CREATE TABLE future AS SELECT a.id, b.data FROM papers AS a, records AS b")
        db.execute("ALTER TABLE papers ADD COLUMN stars INTEGER")
        settings.put(db, "future", True)

    ops.Profile(folder / "profile").close()


def restoring(folder):
    with ops.Profile(folder / "profile") as profile:
        backup = ops.backups.back_up(profile)
    ops.backups.restore(folder / "profile", backup)


JOBS = {
    job.__name__: job
    for job in (importing, syncing, fetching, reading, screening, learning, migrating, restoring)
}


class Hurried(FakeClock):
    """For the stand-in, whose clients are in other processes: it never finds them too fast."""

    def seconds(self):
        self.elapsed += 4
        return self.elapsed


class Trial:
    """One job on one profile. It is first run whole, which gives its length and the right result."""

    def __init__(self, folder, job):
        self.folder, self.job, self.home = folder, JOBS[job], make_profile(folder)
        screen_release_and_sign(folder)
        self.services = StandIn(CORPUS[:250], budget=10**9, clock=Hurried())
        self._serving = ExitStack()
        write_library(folder / "more.bib", CORPUS[90:200])
        write_pool(folder / "more.jsonl", UNSEEN)
        for number, paper in enumerate(UNSEEN[:12]):
            write_paper(folder / "pdfs" / f"{number}.pdf", paper["title"])
        if self.job is syncing:
            edited = [paper | {"title": f"{paper['title']} revisited"} for paper in OWNED[5:]]
            write_library(folder / "library.bib", edited + UNSEEN[:80])
            write_pool(folder / "pool.jsonl", POOLED[20:] + UNSEEN[80:])
        self.work, self.library_before, _ = self._look()
        shutil.copytree(self.home, folder / "start")

    def __enter__(self):
        self._serving.enter_context(self.services)
        # A killed client leaves the stand-in with a broken connection, which it would print.
        self._serving.enter_context(patch("socketserver.BaseServer.handle_error"))
        self.seconds = min(self._run_from_the_start(None) for _ in range(2))
        _, self.library_after, self.all_papers = self._look()
        return self

    def __exit__(self, *exception):
        self._serving.close()

    def kill_and_check(self, chance):
        """Says whether the job was still running when the signal came."""
        was_killed = self._run_from_the_start(chance.uniform(0, self.seconds)) is None
        assert_whole(self.home)
        for backup in ops.backups.backups(self.home):
            with closing(sqlite3.connect(backup.path)) as connection:
                assert connection.execute("SELECT count(*) FROM ratings").fetchone() == (4,)
        work, library, _ = self._look()
        assert work == self.work
        assert library in (self.library_before, self.library_after)
        self._run(None)
        assert_whole(self.home)
        assert self._look() == (self.work, self.library_after, self.all_papers)
        if self.job is not migrating:
            with ops.Profile(self.home) as profile:
                assert lists.cards(profile, top=3)
        return was_killed

    def _look(self):
        """The user's work, the library, and every paper. A migrated profile is opened as its version would."""
        with closing(sqlite3.connect(self.home / "spinshelf.sqlite")) as connection:
            (number,) = connection.execute("PRAGMA user_version").fetchone()
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        is_migrated = number > len(schema.FORMAT_NAMES)
        assert is_migrated == ("future" in tables)
        names = schema.FORMAT_NAMES + ["format_of_the_future"] * is_migrated
        if is_migrated:
            assert f"format-{number - 1}" in ops.backups.backups(self.home)[0].path.name
        with patch("spinshelf_engine.store.opening.FORMAT_NAMES", names), ops.Profile(self.home) as profile:
            everything = papers.load(profile.db, papers.all_ids(profile.db)).values()
            library = {paper.id: paper.record.title for paper in ops.papers.library(profile)}
            return own_work(profile), library, sorted(paper.record.doi for paper in everything)

    def _run_from_the_start(self, patience):
        shutil.rmtree(self.home)
        shutil.copytree(self.folder / "start", self.home)
        return self._run(patience)

    def _run(self, patience):
        """The seconds that the job took, or None if it was killed."""
        hearing, started = PROCESSES.Pipe(duplex=False)
        child = PROCESSES.Process(
            target=_work, args=(self.job, self.folder, self.services.environment, started)
        )
        child.start()
        assert hearing.poll(120)
        start = time.monotonic()
        child.join(patience)
        if child.is_alive():
            child.kill()
            child.join()
            return None
        assert child.exitcode == 0
        return time.monotonic() - start


def _work(job, folder, addresses, started):
    os.environ.update(addresses, NO_PROXY="127.0.0.1", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    os.environ.pop("OPENALEX_API_KEY", None)
    started.send(True)
    job(folder)
