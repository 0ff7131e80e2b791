"""What ranking gives back."""

from enum import StrEnum

from msgspec import Struct

from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.records import Paper


class Mode(StrEnum):
    """Each mode has its own weights. The values are the tasks of a readers file."""

    FOR_YOU = "next-reads"
    NEW = "new-papers"
    MANUSCRIPT = "manuscript"


class Kind(StrEnum):
    """The family of a reason, which gives it its colour and icon."""

    AUTHOR = "author"
    TAG = "tag"
    VENUE = "venue"
    CITATION = "citation"
    NEIGHBOUR = "neighbour"
    """Cited together, shared references, and other links through a third paper."""
    WORDS = "words"
    PEOPLE = "people"
    """Colleagues, and authors who read what the user reads."""
    ADJUSTMENT = "adjustment"


class Strength(StrEnum):
    """How good a recommendation is, on a scale that means the same in every topic and week."""

    STRONG = "strong"
    FAIR = "fair"
    WEAK = "weak"


class Section(StrEnum):
    """The parts of New, in their order."""

    CITES_YOUR_WORK = "cites-your-work"
    FOLLOWED = "followed"
    """These two are alerts, whatever their strength."""
    GOOD = "good"
    WAITING = "waiting"
    """In the window, the strong papers and alerts of earlier visits that are not yet rated."""
    WEAK = "weak"


class Evidence(Struct, frozen=True):
    """One walk from a paper of the user's to the recommended one."""

    paper: int
    title: str
    via: str | None
    """The author, tag, venue, word, colleague or title of the paper in between."""
    via_paper: int | None = None


class Reason(Struct, frozen=True):
    path: str
    label: str
    kind: Kind
    contribution: float
    text: str
    evidence: tuple[Evidence, ...] = ()
    facet: Facet | None = None
    """Set when each `via` is an author, tag or venue of the recommended paper, which the user can act on."""
    route: str = ""
    """The meta-path, such as "U-P-A-P"."""
    leads: bool = False
    """The card's headline says it."""


def chief_links(reasons: tuple[Reason, ...]) -> tuple[Reason, ...]:
    """The two that a printed list has room for: those that the headline says, and else the largest."""
    links = [reason for reason in reasons if reason.kind is not Kind.ADJUSTMENT]
    return tuple(sorted(links, key=lambda reason: not reason.leads)[:2])


class Recommendation(Struct, frozen=True):
    paper: Paper
    score: float
    reasons: tuple[Reason, ...]
    """Largest first. Their contributions add up to the score."""
    topic: str = ""
    """The topic whose share of the list this paper fills, if the paper fits it."""
    headline: str = ""
    """One true sentence for the card."""
    strength: Strength = Strength.FAIR
    brief: bool = False
    """The reasons are only the paths' contributions, with no text or evidence."""
    section: Section = Section.GOOD
    passage: Quotation | None = None
    """In a search, the place in its PDF that matches best."""
    contexts: tuple[Quotation, ...] = ()
    """Among references or citers, what the citing paper says of the cited one."""


class SelfTest(Struct, frozen=True):
    """How many of the hidden library papers came back in the top 20, with each set of weights."""

    hidden: int
    latest: bool
    """They were the latest additions; a library without dates has a random part hidden."""
    personal: int
    shipped: int
    equal: int
    text_only: int


class Learned(Struct, frozen=True):
    weights: dict[str, float]
    """By the model's own feature names."""
    personal: bool
    note: str
    """What was learned from, or why nothing was, in one sentence."""
    self_test: SelfTest | None = None
    features: dict[str, float] = {}
    """Finer weights within the paths, if the model has them."""


class Filters(Struct, frozen=True, kw_only=True):
    since: int | None = None
    until: int | None = None
    words: str = ""
    author: str = ""
    venue: str = ""
    tag: str = ""
    open_access: bool = False
    pdf: bool = False
    """The user has a PDF of it, or a free one is known."""
