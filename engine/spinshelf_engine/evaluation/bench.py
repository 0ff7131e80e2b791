"""Ranking for many readers, each alone, with the code that the app runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Learned, Mode
from spinshelf_engine.evaluation.tasks import Pool, Question
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.model import Model
from spinshelf_engine.rank.models import lacks_index, rank
from spinshelf_engine.rank.reader import Reader


def readers(pool: Pool, questions: Sequence[Question], with_colleagues: bool) -> Iterator[Reader]:
    everyone = pool.colleagues(questions) if with_colleagues else None
    for number, question in enumerate(questions):
        yield pool.reader(question, None if everyone is None else replace(everyone, me=number))


def rankings(
    model: Model,
    pool: Pool,
    questions: Sequence[Question],
    *,
    with_colleagues: bool = False,
    length: int = 100,
    progress: Progress = quiet,
) -> Iterator[Array]:
    """For each question, the positions of the best papers, or of all its `candidates`."""
    shared: Learned | None = None
    for done, (question, reader) in enumerate(
        zip(questions, readers(pool, questions, with_colleagues), strict=True)
    ):
        progress("Ranking", done, len(questions))
        if not done and lacks_index(model, pool.corpus):
            shared = model.learn(pool.corpus, reader, progress)
        learned = shared
        # As in the app, checking a manuscript learns nothing from it.
        if learned is None and question.task is not Mode.MANUSCRIPT:
            learned = model.learn(pool.corpus, reader, quiet)
            shared = learned if model.learns_for_all(reader) else None
        scores = rank(model, pool.corpus, reader, pool.request(question, length), learned)
        if reader.among is None:
            yield scores.papers[scores.order()[:length]]
        else:
            ranked = scores.papers[scores.order()]
            yield ranked[np.isin(ranked, reader.among)]
