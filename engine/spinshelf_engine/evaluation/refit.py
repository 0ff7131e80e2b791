"""Fitting the shipped weights on many readers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.evaluation.selection import support
from spinshelf_engine.evaluation.tasks import Task
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.rank.catalogue import COLLEAGUE, GUESSED_FROM
from spinshelf_engine.rank.likeness import abstractness
from spinshelf_engine.rank.paths import personal
from spinshelf_engine.rank.paths.adjustments import ADJUSTMENTS, SHORTLIST
from spinshelf_engine.rank.paths.features import TEXT_FEATURES, Feature, features_of, shortlist
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.text import FromText
from spinshelf_engine.rank.paths.weights import (
    CROWD,
    FLOOR,
    MEANING,
    NAMES,
    SIGNED,
    SITUATIONS,
    TEXTS,
    Defaults,
    situation,
)
from spinshelf_engine.rank.reader import Colleagues

FEATURES = features_of()
_OF_COLLEAGUES = np.array([feature.group == COLLEAGUE.name for feature in FEATURES])
_BY_MEANING = {path.name for path in GUESSED_FROM}
_OF_MEANING = np.array([feature.group in _BY_MEANING for feature in FEATURES])
_FAME = ("age", "citations", "recent-citations", "venue-citations")
_FROM_ALL = np.array([feature.start in ("", "all") for feature in FEATURES])
_AS_FROM_ALL = [NAMES.index(feature.name.replace(f"/{feature.start}/", "/all/")) for feature in FEATURES]

_PULL, _SPARSITY, _STEPS = 0.02, 0.001, 40
_TEXT_PULL = 0.005
_FEW_READERS = 10
"""A kind of reader of whom a situation has only this many counts half."""
_LEAST_SHARE = 0.15
_COLLEAGUE_GUESS = 0.5
_LAB, _LAB_CIRCLE = 3, 20
_CROWD_READERS = 1500


class Case(NamedTuple):
    """One reader's shortlist, with their answers."""

    kind: str
    """Each kind of reader, such as the simulated or those of one real data set, counts equally."""
    mode: Mode
    situation: Array
    example: Example


def cases(task: Task, kind: str = "", progress: Progress = quiet) -> Iterator[Case]:
    pool = task.pool
    for done, question in enumerate(task.questions):
        progress(f"Reading {task.name}", done, len(task.questions))
        reader, answer = pool.reader(question), task.answers.get(str(question.reader))
        eligible = pool.request(question).eligible(pool.corpus.spin, reader)
        if answer and len(reader.papers) and eligible.any():
            eligible[pool.find(answer.ignore)] = False
            found = shortlist(pool.corpus, reader, eligible)
            wanted = np.isin(found.papers, pool.find(answer.wanted))
            yield Case(
                kind, question.task, situation(reader), Example(found.features.astype(np.float16), wanted)
            )


class TextCase(NamedTuple):
    """One text's shortlist, with its answers."""

    kind: str
    abstractness: float
    by_meaning: bool
    example: Example


def text_cases(task: Task, kind: str = "", progress: Progress = quiet) -> Iterator[TextCase]:
    """Each text by words alone, and by meaning too if the pool is encoded."""
    pool = task.pool
    corpora = [replace(pool.corpus, meaning=lambda: None), *[pool.corpus] * bool(pool.corpus.meaning())]
    for done, question in enumerate(task.questions):
        progress(f"Reading {task.name}", done, len(task.questions))
        reader, answer = pool.reader(question), task.answers.get(str(question.reader))
        eligible = pool.request(question).eligible(pool.corpus.spin, reader)
        for corpus in corpora if answer and reader.about and not len(reader.papers) else ():
            assert answer
            text = FromText(corpus, reader)
            found = shortlist(corpus, reader, eligible, first=text.promising(eligible, SHORTLIST))
            features = np.hstack([text.features(found.papers), found.features[:, -len(ADJUSTMENTS) :]])
            grades = answer.grades or dict.fromkeys(map(str, answer.wanted), 1.0)
            wanted = np.array([grades.get(key, 0) for key in pool.keys(found.papers)])
            yield TextCase(kind, abstractness(reader.about), text.by_meaning, Example(features, wanted))


def refit_texts(found: Sequence[TextCase]) -> dict[str, dict[str, float]]:
    """The sets for a question and for an abstract. A few words match many subjects, so fame has no say in them."""
    is_path = np.array([bool(feature.start) for feature in TEXT_FEATURES])
    is_fame = np.array([feature.name in _FAME for feature in TEXT_FEATURES])
    sets = {}
    for is_abstract, name in enumerate(TEXTS):
        for by_meaning in (False, True):
            alike = [case for case in found if case.by_meaning == by_meaning]
            shares = np.array([case.abstractness if is_abstract else 1 - case.abstractness for case in alike])
            if examples := alike and _weighed(alike, shares):
                free = is_path | (is_fame & bool(is_abstract))
                weights = fit(
                    examples, np.zeros(len(free)), ~is_path, free=free, pull=_TEXT_PULL, sparsity=_SPARSITY
                )
                sets[name + MEANING * by_meaning] = _named(weights, TEXT_FEATURES)
    return sets


def refit(
    found: Sequence[Case], crowd: Task | None = None, progress: Progress = quiet, among: Array | bool = True
) -> Defaults:
    """One set is fitted on all the cases, and each mode and situation moves from it as far as its own cases say.

    Only features that the mask `among` allows, and that pass the hits and accuracy tests, are fitted. `CROWD` and
    the weights of colleagues use only the crowd's libraries; without a crowd, those last are a plain guess.
    Meaning is fitted last, on the cases that have it, so that the other weights suit a reader without an encoder.
    """
    walked = support(
        [(np.abs(case.example.features, dtype=np.float32), case.example.wanted) for case in found]
    ).passes
    free, floor = among & (SIGNED | walked) & ~_OF_MEANING, np.where(among, FLOOR, 0)
    is_encoded = np.array([case.example.features[:, _OF_MEANING].any() for case in found])
    common = _refined(np.zeros(len(FEATURES)), _weighed(found, np.ones(len(found))), free)
    common_meaning = _refined(common, _weighed(found, is_encoded * 1.0), among & _OF_MEANING) - common
    sets: dict[str, Array] = {}
    for mode in Mode:
        for number, name in enumerate(SITUATIONS):
            progress("Fitting", len(sets), len(Mode) * len(SITUATIONS))
            shares = np.array([case.situation[number] * (case.mode is mode) for case in found])
            weights = _refined(common, _weighed(found, shares), free)
            weights = _refined(
                weights + common_meaning, _weighed(found, shares * is_encoded), among & _OF_MEANING
            )
            if mode is Mode.MANUSCRIPT:
                # A manuscript starts from all of its references alike, whenever they were added and by whom.
                weights = np.bincount(_AS_FROM_ALL, weights, len(weights))
            sets[mode + name] = np.maximum(weights, floor)

    in_a_lab = np.where(_OF_COLLEAGUES, (floor > 0) * _COLLEAGUE_GUESS, sets[Mode.FOR_YOU])
    if crowd:
        progress("Fitting colleagues", 0, 0)
        in_a_lab = _refined(in_a_lab, list(_with_colleagues(crowd, _LAB)), _OF_COLLEAGUES & _FROM_ALL)
    sets = {name: np.where(_OF_COLLEAGUES, in_a_lab, weights) for name, weights in sets.items()}
    if crowd:
        sets[CROWD] = _refined(
            in_a_lab, list(_with_colleagues(crowd)), np.ones(len(FEATURES), bool), _PULL / 10, 150
        )
    return Defaults({name: _named(weights) for name, weights in sets.items()})


def _weighed(found: Sequence[Case] | Sequence[TextCase], shares: Array) -> list[Example]:
    """The cases that have a real share, weighted so that each kind counts equally."""
    kinds = np.unique([case.kind for case in found], return_inverse=True)[1]
    totals = np.bincount(kinds, shares)
    says = totals / (totals + _FEW_READERS)
    weights = shares / (totals + _FEW_READERS)[kinds] / max(says.sum(), 1)
    return [
        found[at].example._replace(weight=weights[at])
        for at in np.flatnonzero(shares > _LEAST_SHARE).tolist()
    ]


def _refined(
    prior: Array, found: Sequence[Example], free: Array, pull: float = _PULL, steps: int = _STEPS
) -> Array:
    """The prior, with the free features fitted."""
    sparsity = 0 if prior[free].any() else _SPARSITY
    return fit(found, prior, SIGNED, free=free, pull=pull, sparsity=sparsity, steps=steps)


def _with_colleagues(task: Task, lab: int | None = None) -> Iterator[Example]:
    """Readers with a part of their library hidden, and as colleagues everyone, or a few like-minded readers."""
    spin, random = task.pool.corpus.spin, np.random.default_rng(0)
    libraries = [random.permutation(task.pool.find(question.library)) for question in task.questions]
    chosen = random.permutation(len(libraries))[:_CROWD_READERS].tolist()
    held_out = {number: libraries[number][: len(libraries[number]) // 6] for number in chosen}
    # A held-out paper must not count its own reader among those who have it.
    shown = {str(n): library[len(held_out.get(n, ())) :] for n, library in enumerate(libraries)}
    everyone = Colleagues.of(spin, shown)
    for number, hidden in held_out.items():
        reader = task.pool.reader(task.questions[number], replace(everyone, me=number))
        if lab:
            overlaps: Array = everyone.read_by.forward[np.setdiff1d(reader.papers, hidden)].sum(axis=0)
            mates = random.permutation(np.setdiff1d(largest(overlaps, _LAB_CIRCLE), number))[:lab]
            reader = replace(
                reader, colleagues=Colleagues.of(spin, {str(mate): shown[str(mate)] for mate in mates})
            )
        if len(hidden):
            example = personal.held_out_example(task.pool.corpus, reader, personal.Split(hidden, hidden))
            yield example._replace(weight=1 / len(chosen))


def _named(weights: Array, features: list[Feature] = FEATURES) -> dict[str, float]:
    rounded = zip(features, np.round(weights, 4).tolist(), strict=True)
    return {feature.name: weight for feature, weight in sorted(rounded) if weight}
