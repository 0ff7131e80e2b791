"""Whatever happens, in whatever order, the user's work stays with the works that they judged.

SPINSHELF_SEQUENCES=300 runs that many sequences, where the suite runs a few.
"""

import os
import shutil
import tempfile
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Author, Record, Role
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store import online_records, papers
from spinshelf_engine.store import topics as stored_topics
from tests.store.libraries import assert_whole, entry, write

# One author wrote them all in one year, so that only titles tell them apart. The first two have the same.
TITLES = (
    "Why tawny owls hunt at noon in northern forests",
    "Why tawny owls hunt at noon in northern forests",
    "Hearing of barn swallows in northern forests",
    "Moult of barn swallows in northern forests",
    "Voles keep their tunnels open under northern snow",
    "Moths that steer by the glow of northern towns",
    "Newts crossing northern roads in early spring",
    "Salt crusts on abandoned northern tide mills",
    "Lichens as clocks on northern gravestones",
)
TWINS, FETCHED = (0, 1), (7, 8)
HOMES = ("a", "b", "a", "a", "b", "pool", "pool")
WORKS, IN_FILES = st.integers(0, len(TITLES) - 1), st.integers(0, len(HOMES) - 1)
FILES = st.sampled_from(["a", "b", "pool"])


@dataclass
class Work:
    """What the user has done. Work on a merged paper belongs to the paper whose id it has."""

    groups: list = field(default_factory=lambda: [{work} for work in range(len(TITLES))])
    ratings: list = field(default_factory=list)
    in_topic: set = field(default_factory=set)
    tagged: dict = field(default_factory=dict)
    words: dict = field(default_factory=dict)
    """Each word of a note, with the works on which the user saw it while writing."""

    def group(self, work):
        return next(group for group in self.groups if work in group)

    def rating(self, group):
        return next((rating for work, rating in reversed(self.ratings) if work in group), None)


class Sequences(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.profile = ops.Profile(self.folder / "profile")
        self.profile.db.execute("PRAGMA synchronous = OFF")
        self.model, self.saved, self.work_of_id, self.count = Work(), None, {}, 0
        self.entries = [{"key": f"ash{n}", "title": TITLES[n], "file": home} for n, home in enumerate(HOMES)]
        self.cut, self.paths = set(), {name: self.folder / f"{name}.bib" for name in HOMES}
        for name in self.paths:
            self.link(name)
        self.fetch()
        ops.papers.separate(self.profile, self.stored()[1].id)
        self.topic = ops.topics.create_topic(self.profile, "Chosen", about="birds")
        self.is_whole()

    def teardown(self):
        self.profile.close()
        assert_whole(self.profile.home)
        shutil.rmtree(self.folder)

    def stored(self):
        """A record of each work that is in the profile. Its address tells which work it is."""
        said = papers.statements(self.profile.db, "json_extract(data, '$.url') NOT NULL")
        return {int(each.record.url[-1]): each for each in said}

    def paper(self, work):
        """The id of the work's paper, and the work whose id that was."""
        said = self.stored().get(work)
        return (said.paper_id, self.work_of_id[said.paper_id]) if said else (None, None)

    def save_files(self):
        for name, path in self.paths.items():
            fields = {"author": "Ash, Ann", "year": 2020, "journal": "Journal of Night Birds"}
            listed = [
                entry(
                    e["key"], fields, title=e["title"], url=f"https://example.org/{n}", keywords=e.get("tag")
                )
                for n, e in enumerate(self.entries)
                if e["file"] == name and n not in self.cut
            ]
            # With some that never leave, since a file that loses most of its entries is taken for an accident.
            write(path, *(entry(f"{name}{n}", {"title": f"Filler {name} {n}"}) for n in range(8)), *listed)

    def next_number(self):
        self.count += 1
        return self.count

    @rule(work=IN_FILES, what=st.sampled_from(["tag", "key", "title"]))
    def edit(self, work, what):
        edited = self.entries[work]
        if what == "title" and work not in TWINS:
            edited["title"] = TITLES[work].replace(
                "northern", "nothern" if edited["title"] == TITLES[work] else "northern"
            )
        elif what == "tag" or work not in TWINS:
            edited[what] = f"new{self.next_number()}"

    @rule(one=st.integers(2, len(HOMES) - 1), other=st.integers(2, len(HOMES) - 1))
    def swap_keys(self, one, other):
        ours, theirs = self.entries[one], self.entries[other]
        ours["key"], theirs["key"] = theirs["key"], ours["key"]

    @rule(work=IN_FILES)
    def cut_or_put_back(self, work):
        self.cut ^= {work}
        self.sync()

    @rule(work=IN_FILES, name=st.sampled_from("ab"))
    def move_entry(self, work, name):
        self.sync()
        self.entries[work]["file"] = name
        self.sync()

    @rule(name=FILES)
    def move_file(self, name):
        self.paths[name] = self.paths[name].rename(self.folder / f"{name}-{self.next_number()}.bib")
        self.link(name)

    @rule(name=FILES)
    def link(self, name):
        self.save_files()
        ops.linking.import_source(
            self.profile, self.paths[name], role=Role.POOL if name == "pool" else Role.LIBRARY
        )

    @rule(place=st.integers(0, 3))
    def unlink(self, place):
        for linked in ops.linking.sources(self.profile)[place:][:1]:
            ops.linking.unlink(self.profile, linked.source.id)

    @rule()
    def sync(self):
        self.save_files()
        for path in self.paths.values():
            os.utime(path, (self.next_number(),) * 2)
        ops.linking.sync_sources(self.profile)

    @rule()
    def fetch(self):
        common = {"authors": (Author("Ash", "Ann"),), "year": 2020, "cited_by_count": self.next_number()}
        records = [
            Record(key=f"W{n}", title=TITLES[n], url=f"https://example.org/{n}", **common) for n in FETCHED
        ]
        online_records.keep(self.profile.db, online_records.source_of(self.profile.db, "OpenAlex"), records)

    @rule()
    def prune(self):
        online_records.prune(self.profile.db, online_records.prunable(self.profile.db))

    @rule(work=WORKS, rating=st.sampled_from(Rating))
    def rate(self, work, rating):
        paper_id, owner = self.paper(work)
        if paper_id and ops.triage.rate(self.profile, [paper_id], rating):
            self.model.ratings.append((owner, rating))

    @precondition(lambda self: self.model.ratings)
    @rule()
    def undo(self):
        ops.triage.undo_rating(self.profile)
        self.model.ratings.pop()

    @rule(work=WORKS)
    def note(self, work):
        if paper_id := self.paper(work)[0]:
            words = [*ops.notes.note(self.profile, paper_id).split(), f"word{self.next_number()}"]
            ops.notes.set_note(self.profile, paper_id, " ".join(words))
            for word in words:
                self.model.words[word] = self.model.words.get(word, set()) | self.model.group(work)

    @rule(work=WORKS)
    def tag(self, work):
        paper_id, owner = self.paper(work)
        if paper_id:
            new = f"tag{self.next_number()}"
            ops.notes.set_tags(self.profile, paper_id, [*ops.notes.own_tags(self.profile, paper_id), new])
            self.model.tagged[new] = owner

    @rule(work=WORKS)
    def add_to_topic(self, work):
        paper_id, owner = self.paper(work)
        if paper_id and not self.model.in_topic & self.model.group(work):
            ops.topics.add_papers(self.profile, self.topic.id, [paper_id])
            self.model.in_topic.add(owner)

    @rule(one=WORKS, other=WORKS)
    def merge(self, one, other):
        ours, theirs = self.paper(one)[0], self.paper(other)[0]
        if ours and theirs and ours != theirs:
            ops.papers.merge(self.profile, ours, theirs)
            taken = self.model.group(other)
            self.model.groups.remove(taken)
            self.model.group(one).update(taken)

    @precondition(lambda self: len(self.model.groups) < len(TITLES))
    @rule(place=WORKS)
    def separate(self, place):
        stored = self.stored()
        merged = [work for work in stored if len(self.model.group(work) & stored.keys()) > 1]
        if merged:
            work = merged[place % len(merged)]
            ops.papers.separate(self.profile, stored[work].id)
            self.model.group(work).remove(work)
            self.model.groups.append({work})

    @rule()
    def back_up(self):
        self.saved = ops.backups.back_up(self.profile), deepcopy(self.model)

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        ops.backups.restore(self.profile.home, self.saved[0])
        self.model = deepcopy(self.saved[1])

    @invariant()
    def is_whole(self):
        model, found = self.model, {}
        for said in papers.statements(self.profile.db, "json_extract(data, '$.url') NOT NULL"):
            found.setdefault(said.paper_id, set()).add(int(said.record.url[-1]))
        present = set().union(*found.values())
        assert sorted(map(sorted, found.values())) == sorted(
            sorted(g & present) for g in model.groups if g & present
        )

        groups = {paper_id: model.group(min(works)) for paper_id, works in found.items()}
        for paper_id, group in groups.items():
            assert self.work_of_id.setdefault(paper_id, min(group)) in group, "an id names another work"

        def paper_of(work):
            (paper_id,) = (paper_id for paper_id, group in groups.items() if work in group)
            return paper_id

        rated = {paper_id: each.rating for paper_id, each in ops.triage.judgements(self.profile).items()}
        assert rated == {paper_of(work): model.rating(model.group(work)) for work, _ in model.ratings}
        assert stored_topics.placed_papers(self.profile.db, self.topic.id) == set(
            map(paper_of, model.in_topic)
        )
        tags = {(paper_id, tag) for paper_id in groups for tag in ops.notes.own_tags(self.profile, paper_id)}
        assert tags == {(paper_of(work), tag) for tag, work in model.tagged.items()}
        noted = [
            (paper_id, word)
            for paper_id, text in ops.notes.notes(self.profile).items()
            for word in text.split()
        ]
        assert {word for _, word in noted} == model.words.keys()
        assert all(groups[paper_id] & model.words[word] for paper_id, word in noted)


TestSequences = Sequences.TestCase
TestSequences.settings = settings(
    max_examples=int(os.environ.get("SPINSHELF_SEQUENCES", "8")),
    stateful_step_count=40,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # Shrinking a failure takes minutes.
)
