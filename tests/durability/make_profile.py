"""Writes the profile of the current format that later versions must open. A released one never changes.

python -m tests.durability.make_profile
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from spinshelf_engine import ops
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store.schema import FORMAT_NAMES
from tests.importers.zotero_fixture import make_zotero
from tests.store.libraries import MOTHS, OWLS, VOLES, entry, ids, source_named, write

PROFILES = Path(__file__).with_name("profiles")
POOL = ("Barn owls of the river valleys", "How owls hear voles under snow", "Owls in folk songs", "Newts")
LIBRARY = (
    entry("owls", OWLS, keywords="owls", groups="Birds", doi="10.5555/noon"),
    entry("voles", VOLES),
    entry("voles-again", VOLES),
    entry("moths", MOTHS),
    entry("moths-again", MOTHS),
)


def fill(profile, folder):
    def pool(titles):
        entries = (entry(title[:4], OWLS, title=title, keywords="owls") for title in titles)
        ops.linking.import_source(profile, write(folder / "pool.bib", *entries), role=Role.POOL)

    ops.linking.import_source(profile, write(folder / "library.bib", *LIBRARY))
    pool([*POOL, "Owls of the coast"])
    ops.linking.import_source(
        profile,
        write(folder / "eve.bib", entry("e", OWLS), entry("f", OWLS, title="Owl pellets")),
        colleague="Eve",
    )
    ops.linking.import_source(profile, make_zotero(folder / "Zotero"))
    ops.linking.set_group_role(profile, source_named(profile, "Owl lab").id, Role.COLLEAGUE)
    ops.linking.import_text(profile, "10.5555/pasted")

    ops.papers.separate(profile, ops.papers.paper(profile, ids(profile)[MOTHS["title"]]).said[1].record_id)
    ops.papers.merge(profile, 1, ids(profile)["Owls at noon"])
    screen(profile, folder)
    for paper_id, rating in (
        (4, Rating.LATER),
        (4, Rating.KEEP),
        (5, Rating.LATER),
        (6, Rating.DISMISS),
        (7, Rating.LATER),
    ):
        ops.triage.rate(profile, [paper_id], rating, reason="Ann Ash also wrote it")
    ops.triage.mark_read(profile, 4)
    pool([*POOL[:3], "Owls of the coast"])
    ops.topics.create_topic(profile, "Birds", collection="Birds")
    ops.topics.create_topic(profile, "Owls", tag="owls")
    ops.topics.create_topic(profile, "Prey", paper_ids=[2, 3])
    ops.preferences.set_preference(profile, 1, Facet.AUTHOR, "Ann Ash", Leaning.FOLLOW)
    ops.notes.set_note(profile, 5, "Read before the seminar")
    ops.notes.set_tags(profile, 2, ["winter"])
    ops.settings.change_settings(profile, specificity=0.5, pool_limit=1234)
    ops.settings.override_weight(profile, "same-author", 2.0)
    ops.learning.train(profile)
    ops.privacy.release(profile, [2], False)
    ops.exporting.export_papers(profile, [4], "bibtex")


def screen(profile, folder):
    titles = ("Hares of the high moor", "Herons in winter", "Hedgehogs on roads")
    search = write(folder / "search.bib", *(entry(title[:4], VOLES, title=title) for title in titles))
    review, _ = ops.screening.start_screening(
        profile, "Review", [search], about="Mammals", reasons=["A bird"]
    )
    herons = ops.search.search_pool(profile, "herons")[0]
    ops.triage.rate(profile, [herons.id], Rating.DISMISS, topic=review, excluded_for="A bird")


def main():
    target = PROFILES / f"format-{len(FORMAT_NAMES)}.sqlite"
    PROFILES.mkdir(exist_ok=True)
    target.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ops.Profile(Path(scratch) / "profile") as profile:
        folder = Path(scratch).resolve()
        fill(profile, folder)
        profile.db.execute("UPDATE sources SET location = replace(location, ?, 'gone')", [str(folder)])
        profile.db.execute("VACUUM INTO ?", [str(target)])
    with closing(sqlite3.connect(target)) as copy:
        copy.executescript("PRAGMA page_size = 1024; VACUUM; PRAGMA journal_mode = WAL;")
    print(target)


if __name__ == "__main__":
    main()
