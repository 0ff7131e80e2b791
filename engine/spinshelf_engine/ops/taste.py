"""What has been learned about the user, for them to see."""

from collections import defaultdict
from heapq import nlargest

from msgspec import Struct

from spinshelf_engine.domain.list_wording import NOT_PREPARED
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind, Learned, Recommendation, SelfTest
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.ops.listing import find
from spinshelf_engine.ops.settings import override_weight
from spinshelf_engine.profile import graph, learning, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import get_settings, weight_overrides
from spinshelf_engine.rank.cah.metapaths import META_PATHS
from spinshelf_engine.rank.catalogue import PATHS
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.models import model_named
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS
from spinshelf_engine.rank.paths.personal import SELF_TEST_TOP
from spinshelf_engine.store.database import writing

_PULLS_SHOWN = 8
_FEWEST_HIDDEN = 15
_FEWEST_FOUND = 4


class PathWeight(Struct, frozen=True):
    path: str
    label: str
    kind: Kind
    """An adjustment's weight may be negative; a path's never is."""
    shipped: float
    learned: float
    override: float | None

    @property
    def unit(self) -> float:
        """What the user's own setting is a multiple of. One that was learned to be nothing can still be raised."""
        return self.learned or self.shipped


class Influence(Struct, frozen=True):
    """One kind of link, with all of its paths."""

    kind: Kind
    share: float
    """Of all that speaks for the first 50 papers."""
    learned: float
    """Its weight as a multiple of that with which every reader starts."""
    chosen: float
    """The user's own setting, as a multiple of the learned weight."""


class Pull(Struct, frozen=True):
    """An author, tag or venue that draws papers into the list."""

    name: str
    strength: float
    """What the reasons that it leads add to the scores of the first 50 papers."""
    paper_id: int
    """One of those papers, for `set_preference`."""


class Taste(Struct, frozen=True):
    influences: list[Influence]
    """Only the kinds that apply to this reader, the largest first."""
    weights: list[PathWeight]
    note: str
    self_test: SelfTest | None
    self_test_text: str
    pulls: dict[Facet, list[Pull]]
    listed: int = 0
    """How many papers the shares are taken from."""
    with_citation: int = 0
    """Those of them whose headline gives a citation. It is chosen for being easy to check, not for its weight."""
    stand_in: bool = False
    """The chosen model is not ready, so the standard one ranks."""


def taste(profile: Profile, *, topic: Topic | None = None) -> Taste:
    corpus = graph.corpus(profile)
    if corpus is None:
        return Taste([], [], NOT_PREPARED, None, "", {})
    weights, learned = _weights(profile, corpus, topic)
    note, test = (learned.note, learned.self_test) if learned else (NOT_PREPARED, None)
    ranking = find(profile, Query(topic))
    found = ranking.cards
    influences, told = _influences(weights, found), self_test_text(test)
    cited = sum(any(each.leads and each.kind is Kind.CITATION for each in item.reasons) for item in found)
    return Taste(influences, weights, note, test, told, _pulls(found), len(found), cited, ranking.stand_in)


def weigh_kind(profile: Profile, kind: Kind, times: float, *, topic: Topic | None = None) -> None:
    """Makes every path of one kind count so many times what was learned. At 1, learning has its way again."""
    corpus = graph.corpus(profile)
    weights = [] if corpus is None else _weights(profile, corpus, topic)[0]
    with writing(profile.db):
        for weight in weights:
            if weight.kind is kind:
                override_weight(
                    profile, weight.path, None if times == 1 else times * weight.learned, topic=topic
                )


def self_test_text(test: SelfTest | None) -> str:
    if test is None:
        return ""
    which = (
        f"the {test.hidden} papers that you added last"
        if test.latest
        else f"{test.hidden} of your papers at random"
    )
    method = f"Spinshelf hid {which}, and looked for them among its first {SELF_TEST_TOP} recommendations."
    best = max(test.personal, test.shipped, test.equal, test.text_only)
    if test.hidden < _FEWEST_HIDDEN or best < _FEWEST_FOUND:
        return f"{method} It found {test.personal}. With numbers this small, it cannot tell how well it works for you."
    return (
        f"{method} It found {test.personal} of them. "
        f"Matching words alone found {test.text_only}, "
        f"{_verdict(test.personal, test.text_only)}. Before it adapted to you, it found {test.shipped}, "
        f"{_verdict(test.personal, test.shipped)}."
    )


def _verdict(ours: int, theirs: int) -> str:
    """Two counts differ by up to twice the root of their sum by chance alone."""
    if abs(ours - theirs) < 2 * (ours + theirs) ** 0.5:
        return "the same" if ours == theirs else "which is too close to tell apart"
    return "clearly fewer" if ours > theirs else "clearly more"


def _weights(
    profile: Profile, corpus: Corpus, topic: Topic | None
) -> tuple[list[PathWeight], Learned | None]:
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
    return weights, learned


def _influences(weights: list[PathWeight], found: list[Recommendation]) -> list[Influence]:
    parts: dict[Kind, float] = defaultdict(float)
    for reason in (reason for item in found for reason in item.reasons):
        if reason.kind is not Kind.ADJUSTMENT and reason.contribution > 0:
            parts[reason.kind] += reason.contribution
    total, influences = sum(parts.values()) or 1, []
    for kind in Kind:
        own = [weight for weight in weights if weight.kind is kind and kind is not Kind.ADJUSTMENT]
        learned = sum(weight.learned for weight in own)
        if learned > 0 and (kind in parts or any(weight.override is not None for weight in own)):
            chosen = sum(weight.learned if weight.override is None else weight.override for weight in own)
            shipped = sum(weight.shipped for weight in own) or learned
            influences.append(Influence(kind, parts[kind] / total, learned / shipped, chosen / learned))
    return sorted(influences, key=lambda each: -each.share)


def _pulls(found: list[Recommendation]) -> dict[Facet, list[Pull]]:
    strengths: dict[Facet, dict[str, float]] = {facet: defaultdict(float) for facet in Facet}
    examples: dict[tuple[Facet, str], int] = {}
    spellings: dict[tuple[Facet, str], str] = {}
    for item in found:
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
