"""What finding papers online asks for, and what it gives back."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Paper, Record

RECOMMENDATIONS_UPDATED = "Recommendations updated"
"""The progress stage by which a running fetch says that the lists are worth reading again."""


class Disclosure(Struct, frozen=True):
    """What one service would be told."""

    service: str
    addresses: tuple[str, ...]
    sent: str


class Ending(StrEnum):
    """Why a fetch stopped. After any but the first, the next fetch goes on from the same place."""

    FINISHED = "finished"
    BUDGET = "budget"
    NETWORK = "network"
    SERVICE = "service"
    KEY = "key"
    CANCELLED = "cancelled"
    CRASHED = "crashed"


class Outcome(Struct, frozen=True):
    ending: Ending
    message: str
    """What happened and what to do, in one line."""
    at: datetime
    resume_at: datetime | None = None
    """When a spent budget is renewed."""
    skipped: tuple[str, ...] = ()
    """What was left out because a service refused it, one sentence each."""
    capped: tuple[str, ...] = ()
    """The lists that were longer than a fetch takes, such as "what cites your papers"."""


class FetchReport(Struct, frozen=True):
    outcome: Outcome
    matched: int
    doubtful: int
    unmatched: int
    """With `matched` and `doubtful`, it adds up to the size of the library."""
    candidates: int
    """All the papers outside the library that online services have brought."""
    added: int
    """The papers that are new since this fetch began, its interrupted parts included."""
    requests: int
    credits: int
    resumed: Ending | None = None
    """What had interrupted the fetch that this one took up."""
    held_back: int = 0
    """Of the unmatched, those that were not looked up because nothing of them may be sent."""


class MatchState(StrEnum):
    MATCHED = "matched"
    DOUBTFUL = "doubtful"
    """Something similar was found. It is not used unless the user accepts it."""
    UNMATCHED = "unmatched"
    WAITING = "waiting"
    """Not looked up yet."""


class PaperMatch(Struct, frozen=True):
    paper: Paper
    state: MatchState
    found: Record | None = None
    """What a service says about the paper or, if the match is doubtful, may be saying about it."""
    held_back: bool = False
    """Nothing about it may be sent."""


class KeyPlace(StrEnum):
    NOWHERE = "nowhere"
    KEYRING = "keyring"
    ENVIRONMENT = "environment"


class Checkup(Struct, frozen=True):
    """How one service answered `doctor`."""

    service: str
    address: str
    healthy: bool
    detail: str


def parse_identifier(text: str) -> str:
    """The DOI, or OpenAlex, arXiv or PubMed id, that the user typed; or ""."""
    if doi := identifiers.parse_doi(text):
        return identifiers.of_doi(doi)
    return identifiers.parse_openalex(text) or identifiers.parse_arxiv(text) or identifiers.parse_pmid(text)
