"""Every path: the single source of its score, its evidence and its wording."""

from dataclasses import dataclass, replace

from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.rank.schema import (
    CITED_BY,
    CITED_BY_AUTHOR,
    CITES,
    CLOSE_IN_MEANING,
    HAS_CITED,
    HAS_TAG,
    HAS_TITLE_WORD,
    HAS_WORD,
    PUBLISHED,
    PUBLISHED_IN,
    READ,
    READ_BY,
    REFERRED_BY,
    REFERS_TO,
    TAG_OF,
    TITLE_WORD_OF,
    WORD_OF,
    WRITTEN_BY,
    WROTE,
)
from spinshelf_engine.rank.walks import Walk


@dataclass(frozen=True)
class Path:
    name: str
    label: str
    kind: Kind
    steps: Walk
    sentence: str
    """{paper} is one of the reader's papers, and {yours} all that the first step links, with their number.
    {via} is the node in between."""
    via: int = 1
    """The step after which that node is reached."""
    twins: tuple[Walk, ...] = ()
    """The same relations with other discounts. They have weights of their own, and show as one reason."""
    evidence_steps: Walk = ()
    """A twin to trace for evidence instead, if its strongest links tell a reader more."""
    scout: float = 0
    """Its say in choosing the shortlist. Only paths that have one are walked across the whole pool."""
    floor: float = 0
    """A path is scaled to its strongest candidates. If they reach only this, it counts half."""
    start: str = "U-P"
    """The route to where its steps begin. Q is a text."""

    @property
    def follows_citations(self) -> bool:
        return any(
            step.relation in (CITES, CITED_BY, REFERS_TO, CITED_BY_AUTHOR, HAS_CITED) for step in self.steps
        )

    @property
    def route(self) -> str:
        return "-".join([self.start, *(step.relation.target.value for step in self.steps)])


_BY_RARER_TAGS = (HAS_TAG(leave=1), TAG_OF(leave=0.7, arrive=0.2))
_WORDED_ALIKE = (HAS_WORD(lift=0.6), WORD_OF())

CITED_BY_YOURS = Path(
    "cited-by-yours",
    "cited in your library",
    Kind.CITATION,
    (CITES(leave=0.3),),
    "It is cited by {yours}.",
    scout=0.5,
)
CITES_YOURS = Path(
    "cites-yours",
    "cites your library",
    Kind.CITATION,
    (CITED_BY(leave=0.5, arrive=0.3),),
    "It cites {yours}.",
    scout=0.5,
)
CITED_TOGETHER = Path(
    "cited-together",
    "cited together",
    Kind.NEIGHBOUR,
    (CITED_BY(leave=0.5), CITES(leave=0.5, arrive=0.3, recent=True)),
    "{via} cites it together with {yours}.",
    scout=1,
)
SHARED_REFERENCES = Path(
    "shared-references",
    "shared references",
    Kind.NEIGHBOUR,
    (REFERS_TO(leave=0.5), REFERRED_BY(leave=0.5, arrive=0.5)),
    "It cites {via}, in common with {yours}.",
    scout=0.7,
)
FOLLOW_UP = Path(
    "follow-up",
    "builds on a follow-up",
    Kind.NEIGHBOUR,
    (CITED_BY(leave=0.5), CITED_BY(leave=0.7, arrive=0.3)),
    "It cites {via}, which cites {yours}.",
)
CITED_BY_SIMILAR = Path(
    "cited-by-similar",
    "cited by similar papers",
    Kind.NEIGHBOUR,
    (*_WORDED_ALIKE, CITES(leave=0.3, arrive=0.3, power=3, recent=True, outside=True)),
    "It is cited by {via}, whose words resemble those of {paper}.",
    via=2,
    scout=1,
)
SAME_AUTHOR = Path(
    "same-author",
    "same author",
    Kind.AUTHOR,
    (WRITTEN_BY(leave=0.5), WROTE(leave=0.5, arrive=0.5)),
    "{via} also wrote {yours}.",
    twins=((WRITTEN_BY(lift=1.2), WROTE()),),
    scout=0.5,
)
KNOWN_TO_FELLOW_READERS = Path(
    "known-to-fellow-readers",
    "cited by the same people",
    Kind.PEOPLE,
    (CITED_BY_AUTHOR(leave=0.5, arrive=0.5), HAS_CITED(arrive=0.4, power=1.5)),
    "It is cited by an author, {via}, who has also cited {yours}.",
    scout=0.7,
)
COLLEAGUE = Path(
    "colleague",
    "a colleague has it",
    Kind.PEOPLE,
    (READ_BY(leave=0.5), READ(leave=1)),
    "{via} has it, as well as {yours}.",
    twins=(
        (READ_BY(leave=0.5, arrive=0.5), READ(leave=0.3, arrive=0.3, power=2)),
        (READ_BY(), READ(ridge=30)),
        (READ_BY(leave=0.4), READ(ridge=100, arrive=0.3)),
    ),
    scout=4,
    floor=0.05,
)
SHARED_TAG = Path(
    "shared-tag",
    "shared tag",
    Kind.TAG,
    (HAS_TAG(leave=0.5), TAG_OF(leave=0.5, arrive=0.5)),
    "It shares the tag {via} with {yours}.",
    twins=(
        (HAS_TAG(leave=0.5), TAG_OF(leave=1, arrive=0.3, power=2)),
        _BY_RARER_TAGS,
    ),
    evidence_steps=_BY_RARER_TAGS,
    scout=1,
)
SAME_VENUE = Path(
    "same-venue",
    "same venue",
    Kind.VENUE,
    (PUBLISHED_IN(), PUBLISHED(leave=1)),
    "{via} also published {yours}.",
    twins=((PUBLISHED_IN(), PUBLISHED()), (PUBLISHED_IN(lift=2), PUBLISHED())),
    scout=0.05,
)
SIMILAR_WORDS = Path(
    "similar-words",
    "similar words",
    Kind.WORDS,
    _WORDED_ALIKE,
    "It shares {via} with {paper}.",
    twins=((HAS_WORD(), WORD_OF()),),
    scout=3,
)
SIMILAR_TITLE = Path(
    "similar-title",
    "similar title",
    Kind.WORDS,
    (HAS_TITLE_WORD(), TITLE_WORD_OF()),
    "Its title shares {via} with {paper}.",
    twins=((HAS_TITLE_WORD(lift=1.2), TITLE_WORD_OF()),),
)
SIMILAR_MEANING = Path(
    "similar-meaning",
    "similar meaning",
    Kind.WORDS,
    (CLOSE_IN_MEANING(),),
    "It is close in meaning to {paper}.",
    twins=((CLOSE_IN_MEANING(power=3),),),
    scout=1,
)

PATHS = (
    CITED_BY_YOURS,
    CITES_YOURS,
    CITED_TOGETHER,
    SHARED_REFERENCES,
    FOLLOW_UP,
    CITED_BY_SIMILAR,
    SAME_AUTHOR,
    KNOWN_TO_FELLOW_READERS,
    COLLEAGUE,
    SHARED_TAG,
    SAME_VENUE,
    SIMILAR_WORDS,
    SIMILAR_TITLE,
    SIMILAR_MEANING,
)

MATCHES_TEXT = Path(
    "matches-text", "matches your text", Kind.WORDS, (), "It shares {via} with your text.", start="Q-W-P"
)
MATCHES_MEANING = Path(
    "matches-meaning",
    "close in meaning",
    Kind.WORDS,
    (),
    "It is close in meaning to your text.",
    start="Q-P",
)


def _from_closest(path: Path, name: str, label: str, steps: Walk = ()) -> Path:
    """The same path, from the papers that stand in for a text."""
    return replace(path, name=name, label=label, steps=steps or path.steps, twins=(), start="Q-W-P")


CITED_BY_CLOSEST = _from_closest(CITED_BY_YOURS, "cited-by-closest", "cited by the best matches")
WORDS_OF_CLOSEST = _from_closest(
    SIMILAR_WORDS, "words-of-closest", "worded like the best matches", (HAS_WORD(), WORD_OF())
)
MEANING_OF_CLOSEST = _from_closest(SIMILAR_MEANING, "meaning-of-closest", "same subject as the best matches")
CLOSEST_PATHS = (
    CITED_BY_CLOSEST,
    _from_closest(CITES_YOURS, "cites-closest", "cites the best matches"),
    _from_closest(CITED_TOGETHER, "cited-with-closest", "cited with the best matches"),
    _from_closest(SHARED_REFERENCES, "references-of-closest", "same references as the best matches"),
    _from_closest(SAME_AUTHOR, "authors-of-closest", "same author as the best matches"),
    _from_closest(SHARED_TAG, "tags-of-closest", "tagged like the best matches"),
    WORDS_OF_CLOSEST,
    MEANING_OF_CLOSEST,
)
TEXT_PATHS = (MATCHES_TEXT, MATCHES_MEANING, *CLOSEST_PATHS)

GUESSED_FROM = {
    SIMILAR_MEANING: SIMILAR_WORDS,
    MATCHES_MEANING: MATCHES_TEXT,
    MEANING_OF_CLOSEST: WORDS_OF_CLOSEST,
}
"""For a paper that is not encoded, a path by meaning is guessed from one by words, and shows as part of that."""
