"""Words that papers of every field use. They count in a score, but would convince nobody as evidence."""

from collections.abc import Iterable
from functools import lru_cache

from spinshelf_engine.domain.stop_words import STOP_WORDS
from spinshelf_engine.domain.terms import stem

# These belong to no subject, and end a phrase as a stop word does.
_FILLER = """
    ability able accord account achieve additional address advantage aim allow alternative amongst amount apply
    approach appropriate argue article assess associate attempt available avoid background became become begin
    beneficial benefit best better beyond bring brought built call capable carry certain challenge clear come
    commonly comparable compare comprehensive conclude conclusion conduct conducted confirm consider
    considerable consist consistent contain contribute contribution create crucial currently define demonstrate
    depend derive describe despite detail determine develop different difficult discuss easily easy effective
    effectiveness efficient eight employ enable encourage enhance ensure entire especially essential establish
    evaluate examine example exist expect explain explore extend extensive facilitate feasibility find finding
    first five focus follow found four fourth furthermore get give given go goal good great held help highlight
    hundred identify illustrate implication importance important improve improvement include incorporate
    increase indicate insight instead interesting introduce introduction investigate investigation involve issue
    key know known lack last lead led leverage like likely look lot main major meet need next nine novel number
    objective obtain offer outperform overall overcome overview particular perform popular possible potential
    preliminary previous prior produce promise provide purpose recent reduce regard relate release relevant
    remain report represent require respect rethink reveal revisit second see seem seen select serve seven shown
    significant similar simple six special specific study substantial successful suggest suitable superior support
    tackle take taken ten thing third thousand top try twelve twenty typical understand undertake unique upon
    useful usefulness utilise utilize valuable variety various vary versus vs want way whilst wide widely
    written yield
"""
# These can be part of a subject, as in "language model", but are none alone or with each other.
_BROAD = """
    accuracy accurate action activity adult advance age algorithm analyse analysis analyze application area art
    artificial aspect assessment association automatic availability average baseline basic basis behavior
    behaviour benchmark big build capability case category change characteristic choice class classification
    clinical code collection combination combine common community comparative comparison complete complex
    complexity component computational computer concept concern condition content context continuous control
    core corpus cost criterion critical current data database dataset day definition degree description design
    detection development difference difficulty direct direction discussion distribution domain dynamic early
    effect efficacy efficiency effort element empirical end environment error estimate evaluation event evidence
    experience experiment experimental expert exploration exploratory factor fast feature female field fine form
    formal framework free full function functionality future gap general generate generation global group guide
    guideline hard high higher human hybrid idea identification impact implement implementation individual
    influence information initial input inspection instance integrate interactive interest interpretation item
    joint journal knowledge large larger late learn length level life limit limitation line literature local
    long low lower male material mean measure measurement mechanism method methodological methodology metric
    middle mix model modeling modelling modern modification module month multi multiple natural nature need
    negative non note novelty observation observe old open operation opportunity order organization original
    outcome output pair paradigm parameter part participant past patient pattern people percent performance
    period perspective phase pipeline place point population positive possibility post power practical practice
    pre predict prediction presentation primary principle problem procedure process production program project
    property prototype public publication qualitative quality quantitative question range rate real recognition
    record reduction reference region relation relationship relative reliability reliable representation
    requirement research researcher resource response review right risk robust role rule run sample scalable
    scale scenario scheme science scientific scientist score selection series set setting share short
    significance similarity single site size small software solution solve sota source space stable stage
    standard start state status step strategy strong structure style subject survey system systematic target
    task technique technology term test theme theoretical theory time tool toolkit topic total train treatment
    trend trial true type unified unit usability usage user value variable variation variety version view
    visible week whole work world year
"""


def _forms(words: Iterable[str]) -> frozenset[tuple[str, int]]:
    """Each word's stem, with the lengths that its inflections can have.

    A stem alone would take "organ" for "organization", and "conductivity" for "conduct".
    """
    return frozenset((stem(word), len(word) + ending) for word in words for ending in range(5))


_FILLERS = _forms(_FILLER.split())
_BROADS = _forms(_BROAD.split())


@lru_cache(maxsize=1 << 16)
def is_filler(word: str) -> bool:
    """For a word in lower case. One with hyphens is filler if it is generic, as "state-of-the-art" is."""
    if "-" in word:
        return is_generic(word)
    is_adverb = word.endswith(("ally", "ntly", "ively", "ously", "tely", "arly", "ully", "ctly"))
    return (
        word in STOP_WORDS
        or (stem(word), len(word)) in _FILLERS
        or is_adverb
        or word.isdigit()
        or (len(word) < 2 and word.isascii())
    )


@lru_cache(maxsize=1 << 16)
def is_generic(phrase: str) -> bool:
    """Whether none of its words names a subject."""
    words = phrase.lower().replace("-", " ").replace(",", " ").split()
    return all(is_filler(word) or (stem(word), len(word)) in _BROADS for word in words)
