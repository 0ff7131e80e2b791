"""Why two records are, or are not, taken for one paper."""

from enum import StrEnum

from msgspec import Struct


class Agreement(StrEnum):
    AGREE = "agree"
    CLOSE = "close"
    """They differ as two databases do: a subtitle is cut, a name misspelt, the year is the next."""
    DIFFER = "differ"
    UNKNOWN = "unknown"
    """One of the records does not say."""


class Outcome(StrEnum):
    SAME = "same"
    DOUBTFUL = "doubtful"
    """Kept apart until the user says otherwise."""
    DIFFERENT = "different"


class Comparison(Struct, frozen=True):
    outcome: Outcome
    parts: dict[str, Agreement]
    """For title, authors, year, venue, volume, issue, pages and doi, which are named as in `Record`."""
