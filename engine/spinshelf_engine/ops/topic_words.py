"""The field's words for a topic: those that its best papers use, and those that the user added or struck."""

import numpy as np

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.terms import stems
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.domain.topics import Topic, TopicWord
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.graph.terms import word_terms
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import graph
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import sublists_of
from spinshelf_engine.rank.explain.phrases import vocabulary_of
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.strength import FAIR
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.database import writing

_BEST, _SHOWN = 20, 6


def words_of(profile: Profile, topic: Topic) -> list[TopicWord]:
    """The user's own, and then those that the topic's best papers use. Weak papers teach none."""
    chosen, corpus = stored_topics.words(profile.db, topic.id), graph.corpus(profile)
    if corpus is None:
        return chosen
    (sublist,) = sublists_of(profile, corpus, Request(), topic)
    best = sublist.scores.best(_BEST)
    good = sublist.scores.papers[best[sublist.scores.level(best) >= FAIR]]
    records = corpus.records(np.append(good, sublist.reader.papers[-_BEST:]).tolist())
    said = " ".join([topic.value, *(word.text for word in chosen)])
    return chosen + list(
        map(TopicWord, vocabulary_of(corpus.spin).typical(list(records.values()), said, _SHOWN))
    )


@operation(saves=True)
def choose_word(profile: Profile, topic_id: int, text: str, wanted: bool | None) -> None:
    """Papers that have a wanted word or phrase rise, and those with a struck one fall. None forgets the choice."""
    if not word_terms(text):
        raise InputError(f"{quoted(text)} has no word that could tell papers apart.")
    with writing(profile.db):
        same = [word for word in stored_topics.words(profile.db, topic_id) if stems(word.text) == stems(text)]
        if wanted is None and not same:
            raise InputError(f"{quoted(text)} was neither added to this topic nor struck from it.")
        for word in (*(TopicWord(each.text) for each in same), TopicWord(tidy(text), wanted)):
            stored_topics.set_word(profile.db, topic_id, word)
