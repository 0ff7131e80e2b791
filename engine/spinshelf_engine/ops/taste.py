"""What has been learned about the user, for them to see."""

from collections import defaultdict
from heapq import nlargest

from msgspec import Struct

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind, SelfTest
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.ops.recommending import NOT_PREPARED, Ranking, recommend
from spinshelf_engine.profile import graph, learning, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import get_settings, weight_overrides
from spinshelf_engine.rank.cah.index import MEANING
from spinshelf_engine.rank.cah.metapaths import META_PATHS
from spinshelf_engine.rank.catalogue import PATHS
from spinshelf_engine.rank.models import model_named
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS
from spinshelf_engine.rank.paths.personal import SELF_TEST_TOP

_PULLS_SHOWN = 8


class PathWeight(Struct, frozen=True):
    path: str
    label: str
    kind: Kind
    """An adjustment's weight may be negative; a path's never is."""
    shipped: float
    learned: float
    override: float | None


class Pull(Struct, frozen=True):
    """An author, tag or venue that draws papers into the list."""

    name: str
    strength: float
    """What the reasons that it leads add to the scores of the first 50 papers."""
    paper_id: int
    """One of those papers, for `set_preference`."""


class Taste(Struct, frozen=True):
    weights: list[PathWeight]
    note: str
    self_test: SelfTest | None
    self_test_text: str
    pulls: dict[Facet, list[Pull]]


def taste(profile: Profile, *, topic: Topic | None = None) -> Taste:
    corpus = graph.corpus(profile)
    if corpus is None:
        return Taste([], NOT_PREPARED, None, "", {})
    name, reader = get_settings(profile).model, readers.reader_of(profile, corpus, topic)
    model, learned = model_named(name), learning.learned(profile, corpus, reader, name, topic)
    shipped, overrides = model.weights(reader, None), weight_overrides(profile, name, topic)
    wording = {path.name: (path.label, path.kind) for path in PATHS}
    wording |= {adjustment.name: (adjustment.label, Kind.ADJUSTMENT) for adjustment in ADJUSTMENTS}
    wording |= {path.name: (path.label, path.kind) for path in META_PATHS}
    weights = [
        PathWeight(
            path,
            *wording.get(path, (path.replace("-", " "), Kind.WORDS)),
            shipped[path],
            weight,
            overrides.get(path),
        )
        for path, weight in model.weights(reader, learned).items()
        if path in shipped
    ]
    note, test = (learned.note, learned.self_test) if learned else (NOT_PREPARED, None)
    return Taste(weights, note, test, self_test_text(test), _pulls(profile, topic))


def paths_stands_in(profile: Profile, ranking: Ranking | None = None) -> bool:
    """Whether CAH is chosen, and yet this list, or else For you, owes nothing to it."""
    if get_settings(profile).model != "cah":
        return False
    found = (ranking or recommend(profile, top=5)).recommendations
    return bool(found) and all(reason.path != MEANING for each in found for reason in each.reasons)


def self_test_text(test: SelfTest | None) -> str:
    if test is None:
        return ""
    which = (
        f"the {test.hidden} papers that you added last"
        if test.latest
        else f"{test.hidden} of your papers at random"
    )
    method = f"Spinshelf hid {which}, and looked for them in the top {SELF_TEST_TOP}."
    if not any((test.personal, test.shipped, test.equal, test.text_only)):
        return f"{method} No way of ranking found any, so the test cannot tell which suits you best."
    return (
        f"{method} It found {test.personal} with weights adapted to you, {test.shipped} with the shipped "
        f"weights, {test.equal} with equal weights, and {test.text_only} by text alone."
    )


def _pulls(profile: Profile, topic: Topic | None) -> dict[Facet, list[Pull]]:
    strengths: dict[Facet, dict[str, float]] = {facet: defaultdict(float) for facet in Facet}
    examples: dict[tuple[Facet, str], int] = {}
    spellings: dict[tuple[Facet, str], str] = {}
    for item in recommend(profile, topic=topic).recommendations:
        for reason in item.reasons:
            if reason.facet and reason.evidence and (name := reason.evidence[0].via):
                name = spellings.setdefault((reason.facet, name.casefold()), name)
                strengths[reason.facet][name] += reason.contribution
                examples.setdefault((reason.facet, name), item.paper.id)
    return {
        facet: [
            Pull(name, by_name[name], examples[facet, name])
            for name in nlargest(_PULLS_SHOWN, by_name, by_name.__getitem__)
        ]
        for facet, by_name in strengths.items()
    }
