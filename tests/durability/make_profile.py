"""Writes the profile of the current format that later versions must open. A released one never changes.

python -m tests.durability.make_profile
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from spinshelf_engine import ops
from spinshelf_engine.model.desk import Facet, Leaning, Rating
from spinshelf_engine.model.records import Role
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


def fill(shelf, folder):
    def pool(titles):
        entries = (entry(title[:4], OWLS, title=title, keywords="owls") for title in titles)
        ops.import_source(shelf, write(folder / "pool.bib", *entries), role=Role.POOL)

    ops.import_source(shelf, write(folder / "library.bib", *LIBRARY))
    pool([*POOL, "Owls of the coast"])
    ops.import_source(
        shelf,
        write(folder / "eve.bib", entry("e", OWLS), entry("f", OWLS, title="Owl pellets")),
        colleague="Eve",
    )
    ops.import_source(shelf, make_zotero(folder / "Zotero"))
    ops.set_group_role(shelf, source_named(shelf, "Owl lab").id, Role.COLLEAGUE)
    ops.import_text(shelf, "10.5555/pasted")

    ops.separate(shelf, ops.paper(shelf, ids(shelf)[MOTHS["title"]]).said[1].record_id)
    ops.merge(shelf, 1, ids(shelf)["Owls at noon"])
    for paper_id, rating in (
        (4, Rating.LATER),
        (4, Rating.KEEP),
        (5, Rating.LATER),
        (6, Rating.DISMISS),
        (7, Rating.LATER),
    ):
        ops.rate(shelf, [paper_id], rating)
    ops.mark_read(shelf, 4)
    pool([*POOL[:3], "Owls of the coast"])
    ops.create_topic(shelf, "Birds", collection="Birds")
    ops.create_topic(shelf, "Owls", tag="owls")
    ops.create_topic(shelf, "Prey", paper_ids=[2, 3])
    ops.lean(shelf, 1, Facet.AUTHOR, "Ann Ash", Leaning.FOLLOW)
    ops.change_settings(shelf, specificity=0.5, pool_limit=1234)
    ops.override_weight(shelf, "same-author", 2.0)
    ops.train(shelf)


def main():
    target = PROFILES / f"format-{len(FORMAT_NAMES)}.sqlite"
    PROFILES.mkdir(exist_ok=True)
    target.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ops.Shelf(Path(scratch) / "profile") as shelf:
        folder = Path(scratch).resolve()
        fill(shelf, folder)
        shelf.db.execute("UPDATE sources SET location = replace(location, ?, 'gone')", [str(folder)])
        shelf.db.execute("VACUUM INTO ?", [str(target)])
    with closing(sqlite3.connect(target)) as copy:
        copy.executescript("PRAGMA page_size = 1024; VACUUM; PRAGMA journal_mode = WAL;")
    print(target)


if __name__ == "__main__":
    main()
