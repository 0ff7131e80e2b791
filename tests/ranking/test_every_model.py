"""What every model must do."""

from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.rank.models import model_named
from spinshelf_engine.rank.reader import Colleagues
from tests.ranking.worlds import literature, paper, ranked, reader_of, recommended

pytestmark = pytest.mark.parametrize("model", ["paths", "isprec++", "isprec"])

RECORDS = literature(600)
POOL = Pool.of(RECORDS)
OWNED = [f"p{number}" for number in range(5, 600, 20)]
FRIEND = np.arange(5, 600, 12)


def with_friend(keys=OWNED):
    return reader_of(POOL, keys, Colleagues.of(POOL.corpus.spin, {"Ines": FRIEND}))


def cites(citing, cited):
    return cited.ids[0] in citing.references


def names(record):
    return {author.name for author in record.authors}


@cache
def by(name):
    return [record for record in RECORDS if name in names(record)]


def has_cited(name, record):
    return any(cites(own, record) for own in by(name))


def text(record):
    return f"{record.title}. {record.abstract}".lower()


def linked(a, b):
    return cites(a, b) or cites(b, a)


# What each path claims of (the reader's paper, the name in between, the paper in between, the candidate).
CLAIMS = {
    "cited-by-yours": lambda own, via, mid, new: cites(own, new),
    "cites-yours": lambda own, via, mid, new: cites(new, own),
    "cited-together": lambda own, via, mid, new: cites(mid, own) and cites(mid, new),
    "shared-references": lambda own, via, mid, new: cites(own, mid) and cites(new, mid),
    "follow-up": lambda own, via, mid, new: cites(new, mid) and cites(mid, own),
    "two-citations-away": lambda own, via, mid, new: linked(own, mid) and linked(mid, new),
    "cited-by-similar": lambda own, via, mid, new: (
        cites(mid, new) and set(text(mid).split()) & set(text(own).split())
    ),
    "same-author": lambda own, via, mid, new: via in names(own) & names(new),
    "known-to-fellow-readers": lambda own, via, mid, new: has_cited(via, new) and has_cited(via, own),
    "colleague": lambda own, via, mid, new: via == "Ines" and {own.key, new.key} <= set(POOL.keys(FRIEND)),
    "shared-tag": lambda own, via, mid, new: via in own.tags and via in new.tags,
    "same-venue": lambda own, via, mid, new: via == own.venue == new.venue,
    "similar-words": lambda own, via, mid, new: via is None or (via in text(own) and via in text(new)),
    "similar-title": lambda own, via, mid, new: (
        via is None or (via in own.title.lower() and via in new.title.lower())
    ),
}


def test_contributions_add_up_to_the_score_and_come_largest_first(model):
    found = ranked(POOL, with_friend(), model, top=100, specificity=0.5)
    assert len(found) == 100
    for score, reasons in found.values():
        contributions = [reason.contribution for reason in reasons]
        assert sum(contributions) == pytest.approx(score, rel=1e-9)
        assert contributions == sorted(contributions, reverse=True)
        assert len({reason.path for reason in reasons}) == len(reasons)


def test_every_piece_of_evidence_is_true(model):
    seen = set()
    for key, (_, reasons) in ranked(POOL, with_friend(), model, top=150).items():
        for reason in reasons:
            assert bool(reason.evidence) == (reason.kind is not Kind.ADJUSTMENT)
            for evidence in reason.evidence:
                own, new = RECORDS[evidence.paper], RECORDS[POOL.positions[key]]
                mid = None if evidence.via_paper is None else RECORDS[evidence.via_paper]
                assert own.key in OWNED
                assert mid is None or evidence.via == mid.title
                assert CLAIMS[reason.path](own, evidence.via, mid, new), (key, reason)
                seen.add(reason.path)
    assert len(seen) >= (13 if model == "paths" else 7)


def test_taking_the_evidence_out_of_the_library_lowers_that_reason(model):
    checked = 0
    for key, (_, reasons) in ranked(POOL, with_friend(), model, top=4).items():
        for reason in (reason for reason in reasons if reason.evidence):
            gone = {RECORDS[evidence.paper].key for evidence in reason.evidence}
            reader = with_friend([own for own in OWNED if own not in gone])
            after = ranked(POOL, reader, model, top=600, also=POOL.find([key])).get(key, (0, ()))[1]
            assert sum(r.contribution for r in after if r.path == reason.path) < reason.contribution, reason
            checked += 1
    assert checked >= 10


def test_nothing_owned_retracted_or_another_version_of_an_owned_paper_is_offered(model):
    title = "On the migration of freshwater eels in autumn"
    records = [
        paper("mine", title, authors=["Ada Fenn"], year=2010),
        paper("journal-version", title, authors=["Ada Fenn"], year=2012),
        paper("withdrawn", "Eels again", authors=["Ada Fenn"], retracted=True),
        paper("sequel", "Eels in spring", authors=["Ada Fenn"]),
        paper("unrelated", "Kites", authors=["Bo Lund"]),
    ]
    assert list(recommended(records, ["mine"], model=model)) == ["sequel"]


@pytest.mark.parametrize(
    "missing", [{"abstract": ""}, {"year": None}, {"references": ()}, {"authors": (), "venue": ""}]
)
def test_five_papers_give_a_sensible_list_whatever_metadata_is_missing(model, missing):
    on_eels = [
        paper(f"eel{n}", f"Eel migration in {place}", authors=["Ada Fenn"], tags=("eels",), year=2010 + n)
        for n, place in enumerate(["rivers", "lakes", "autumn", "spring", "darkness", "floods", "weirs"])
    ]
    records = [replace(record, **missing) for record in [*RECORDS[:200], *on_eels]]
    found = recommended(records, [f"eel{n}" for n in range(5)], model=model)
    assert set(list(found)[:2]) == {"eel5", "eel6"}


def test_learning_is_seeded(model):
    first, second = (model_named(model).learn(POOL.corpus, with_friend(), quiet) for _ in range(2))
    assert first == second


def test_a_reader_who_follows_authors_ends_with_a_higher_author_weight_than_one_who_follows_tags(model):
    if model == "isprec":
        pytest.skip("it learns nothing")
    authors, tags = (
        sorted({n for r in RECORDS for n in names(r)})[:6],
        sorted({t for r in RECORDS for t in r.tags})[:6],
    )
    libraries = (
        [r.key for r in RECORDS if names(r) & {*authors}],
        [r.key for r in RECORDS if {*r.tags} & {*tags}],
    )
    by_authors, by_tags = (
        model_named(model).learn(POOL.corpus, reader_of(POOL, keys), quiet) for keys in libraries
    )
    assert by_authors.weights["same-author"] > by_tags.weights["same-author"]
    assert by_authors.weights["shared-tag"] < by_tags.weights["shared-tag"]
