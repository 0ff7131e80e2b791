"""Whatever happens to files, the library and other reviews, a review keeps its counts and its decisions.

SPINSHELF_SEQUENCES=300 runs that many sequences, where the suite runs a few.
"""

import csv
import io
import os
import shutil
import tempfile
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.sources import SourceKind
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.store import papers
from tests.durability.test_any_sequence import TITLES
from tests.store.libraries import assert_whole, entry, write

WORKS = st.integers(1, len(TITLES) - 1)
SEARCHES = st.lists(WORKS, min_size=2, max_size=7)
PILES = (Rating.KEEP, Rating.LATER, Rating.DISMISS, None)
NAMES = st.sampled_from("AB")
FIELDS = {"author": "Ash, Ann", "year": 2020, "journal": "Journal of Night Birds"}


@dataclass
class Review:
    topic: object
    files: list = field(default_factory=list)
    """Each is its records' ids, with their works."""
    decided: dict = field(default_factory=dict)
    """By work, a rating and a reason."""

    def works(self):
        return {work for file in self.files for work in file.values()}


class Reviews(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.profile = ops.Profile(self.folder / "profile")
        self.profile.db.execute("PRAGMA synchronous = OFF")
        self.reviews, self.saved, self.count, self.last = {}, None, 0, None
        self.one_with = {work: work for work in range(len(TITLES))}

    def teardown(self):
        self.profile.close()
        assert_whole(self.profile.home)
        shutil.rmtree(self.folder)

    def save(self, works):
        """Every search, and the library too, is saved over the last."""
        self.count += 1
        listed = {f"r{self.count}x{place}": work for place, work in enumerate(works)}
        path = write(
            self.folder / "search.bib", *(entry(k, FIELDS, title=TITLES[w]) for k, w in listed.items())
        )
        os.utime(path, (self.count,) * 2)
        return path, listed

    def records(self, work):
        return [each for each in papers.statements(self.profile.db, "1") if each.record.title == TITLES[work]]

    def paper(self, work):
        return self.records(work)[0].paper_id

    @initialize(first=SEARCHES, second=SEARCHES, owned=SEARCHES)
    def begin(self, first, second, owned):
        self.link(owned, Role.LIBRARY)
        self.search("A", first)
        self.search("B", second)

    @rule(name=NAMES, works=SEARCHES)
    def search(self, name, works):
        path, listed = self.save(works)
        if name in self.reviews:
            ops.screening.add_searches(self.profile, self.reviews[name].topic, [path])
        else:
            self.reviews[name] = Review(ops.screening.start_screening(self.profile, name, [path])[0])
        self.reviews[name].files.append(listed)

    @rule(works=SEARCHES, role=st.sampled_from([Role.LIBRARY, Role.POOL]))
    def link(self, works, role):
        ops.linking.import_source(self.profile, self.save(works)[0], role=role, trust_removals=True)

    @rule()
    def sync(self):
        ops.linking.sync_sources(self.profile)

    @rule()
    def unlink(self):
        for linked in ops.linking.sources(self.profile):
            if linked.source.kind is SourceKind.FILE:
                ops.linking.unlink(self.profile, linked.source.id)

    @rule(
        name=NAMES,
        choices=st.lists(st.tuples(WORKS, st.sampled_from(PILES), st.sampled_from(["", "Old", "Rats"]))),
    )
    def decide(self, name, choices):
        review = self.reviews.get(name)
        for work, rating, reason in choices:
            if review and work in review.works():
                why, study = reason if rating is Rating.DISMISS else "", self.one_with[work]
                step = ops.triage.rate(
                    self.profile,
                    [self.paper(work)],
                    rating,
                    reason="Cited",
                    topic=review.topic,
                    excluded_for=why,
                )
                old = review.decided.get(study, (None, ""))
                assert bool(step) == (old[0] is not rating or why not in ("", old[1]))
                if step:
                    self.last, review.decided[study] = (step, review, study, old), (rating, why)

    @precondition(lambda self: self.last)
    @rule()
    def undo(self):
        (step, review, study, review.decided[study]), self.last = self.last, None
        ops.triage.undo_rating(self.profile, step)

    @rule(work=WORKS, rating=st.sampled_from([*Rating, None]))
    def rate_outside(self, work, rating):
        if self.records(work):
            ops.triage.rate(self.profile, [self.paper(work)], rating)

    @rule(one=WORKS, other=WORKS)
    def merge(self, one, other):
        ours, theirs = self.one_with[one], self.one_with[other]
        held = set().union(*(review.works() for review in self.reviews.values()))
        if ours == theirs or not {one, other} <= held:
            return
        ops.papers.merge(self.profile, self.paper(one), self.paper(other))
        self.one_with = {work: ours if study == theirs else study for work, study in self.one_with.items()}
        for review in self.reviews.values():
            both = [review.decided.pop(study, (None, "")) for study in (ours, theirs)]
            rating = min((each[0] for each in both), key=PILES.index)
            reasons = {reason for each, reason in both if each is rating}
            stands = self.exported(review).get(ours, (None, ""))
            review.decided[ours] = rating, stands[1] if stands[1] in reasons else min(reasons)
        self.last = None

    @precondition(lambda self: len(set(self.one_with.values())) == len(TITLES))
    @rule(work=WORKS)
    def set_the_librarys_record_apart_and_back(self, work):
        said = self.records(work)
        owned = [each for each in said if each.role is Role.LIBRARY]
        if owned and len(said) > 1 and not any(each.pinned for each in said):
            ops.papers.separate(self.profile, owned[0].id)
            self.holds_its_counts_and_decisions()
            ops.papers.merge(self.profile, *{each.paper_id for each in self.records(work)})
            self.last = None

    @precondition(lambda self: len(set(self.one_with.values())) == len(TITLES))
    @rule(name=NAMES, regrets=st.booleans())
    def delete(self, name, regrets):
        if name in self.reviews:
            backup = ops.topics.delete_topic(self.profile, self.reviews[name].topic.id)
            if regrets:
                ops.backups.restore(self.profile.home, backup)
            else:
                self.last = None
                del self.reviews[name]

    @rule()
    def back_up(self):
        self.saved = ops.backups.back_up(self.profile), deepcopy((self.reviews, self.one_with))

    @precondition(lambda self: self.saved)
    @rule()
    def restore(self):
        ops.backups.restore(self.profile.home, self.saved[0])
        (self.reviews, self.one_with), self.last = deepcopy(self.saved[1]), None

    def exported(self, review):
        text = ops.screening.export(self.profile, review.topic, "csv", unscreened=True)
        rows = list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))
        study_of = {key: self.one_with[work] for file in review.files for key, work in file.items()}
        assert sorted(key for row in rows for key in row["record_id"].split("; ")) == sorted(study_of)
        assert len(rows) == len(set(study_of.values()))
        return {
            study_of[row["record_id"].split("; ")[0]]: (row["decision"] or None, row["reason"])
            for row in rows
        }

    @invariant()
    def holds_its_counts_and_decisions(self):
        for review in self.reviews.values():
            studies = {self.one_with[work] for work in review.works()}
            expected = {study: review.decided.get(study, (None, "")) for study in studies}
            assert self.exported(review) == expected
            counts, piles = (
                ops.screening.counts(self.profile, review.topic),
                Counter(r for r, _ in expected.values()),
            )
            assert [file.records for file in counts.files] == list(map(len, review.files))
            assert counts.duplicates == counts.identified - len(studies)
            assert [counts.included, counts.maybe, counts.excluded, counts.left] == [piles[r] for r in PILES]
            assert counts.reasons == Counter(reason for _, reason in expected.values() if reason)


TestReviews = Reviews.TestCase
TestReviews.settings = settings(
    max_examples=int(os.environ.get("SPINSHELF_SEQUENCES", "3")),
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # Shrinking a failure takes minutes.
)
