"""Fitting the shipped weights on many readers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.evaluation.selection import support
from spinshelf_engine.evaluation.tasks import Task
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.rank.catalogue import COLLEAGUE
from spinshelf_engine.rank.paths import personal
from spinshelf_engine.rank.paths.features import features_of, shortlist
from spinshelf_engine.rank.paths.fitting import Example, fit
from spinshelf_engine.rank.paths.weights import CROWD, HELD_OUT, Defaults
from spinshelf_engine.rank.reader import Colleagues

FEATURES = features_of()
_SIGNED = np.array([not feature.start for feature in FEATURES])
_OF_COLLEAGUES = np.array([feature.group == COLLEAGUE.name for feature in FEATURES])
_FROM_ALL = np.array([feature.start in ("", "all") for feature in FEATURES])
_PLAIN = np.array([feature.name == f"{feature.group}/all/concave" for feature in FEATURES])

_PULL, _SPARSITY = 0.02, 0.001
_LEAST_WEIGHT = 0.05
"""Every path keeps a voice, so that a link which the user can see is never ignored."""
_COLLEAGUE_GUESS = 0.5
_LAB, _LAB_CIRCLE = 3, 20
_CROWD_READERS = 1500


def refit(tasks: Sequence[Task], crowd: Task | None = None, progress: Progress = quiet) -> Defaults:
    """Each mode is fitted on the tasks' answers. `HELD_OUT`, `CROWD` and the weights of colleagues use only
    readers' libraries; without a crowd to learn those last from, they are a plain guess."""
    sets: dict[str, Array] = {}
    for done, mode in enumerate(Mode):
        progress("Fitting", done, len(Mode) + 2)
        chosen = [task for task in tasks if task.mode is mode]
        if not chosen:
            raise InputError(f"None of the folders has a {mode} task with answers.")
        sets[mode] = fit_mode(mode, [example for task in chosen for example in examples(task)])
    progress("Fitting", len(Mode), len(Mode) + 2)
    held_out = [example for task in tasks if task.mode is Mode.FOR_YOU for example in _held_out(task)]
    sets[HELD_OUT] = fit_mode(Mode.FOR_YOU, held_out)

    progress("Fitting", len(Mode) + 1, len(Mode) + 2)
    in_a_lab = np.where(_OF_COLLEAGUES, _PLAIN * _COLLEAGUE_GUESS, sets[Mode.FOR_YOU])
    if crowd:
        in_a_lab = _refined(in_a_lab, list(_with_colleagues(crowd, _LAB)), _OF_COLLEAGUES & _FROM_ALL)
    sets = {name: np.where(_OF_COLLEAGUES, in_a_lab, weights) for name, weights in sets.items()}
    if crowd:
        sets[CROWD] = _refined(
            in_a_lab, list(_with_colleagues(crowd)), np.ones(len(FEATURES), bool), _PULL / 10
        )
    return Defaults({str(name): _named(weights) for name, weights in sets.items()})


def examples(task: Task) -> Iterator[Example]:
    """Each reader's shortlist, with their answers."""
    pool = task.pool
    for question in task.questions:
        reader, answer = pool.reader(question), task.answers[str(question.reader)]
        eligible = pool.request(question).eligible(pool.corpus.spin, reader)
        eligible[pool.find(answer.ignore)] = False
        found = shortlist(pool.corpus.spin, reader, eligible)
        yield Example(found.features, np.isin(found.papers, pool.find(answer.wanted)))


def fit_mode(mode: Mode, found: Sequence[Example], among: Array | bool = True) -> Array:
    """Weights for the features that pass the hits and accuracy tests, and that the mask `among` allows."""
    if not found:
        return np.where(_PLAIN, _LEAST_WEIGHT, 0)
    walked = support([(np.abs(example.features), example.wanted) for example in found]).passes
    # A manuscript's references have no dates, so all of its starts are the same.
    free = among & (_SIGNED | walked) & (_FROM_ALL | (mode is not Mode.MANUSCRIPT))
    weights = _refined(np.zeros(len(FEATURES)), found, free)
    return np.where(among & _PLAIN, np.maximum(weights, _LEAST_WEIGHT), weights)


def _refined(prior: Array, found: Sequence[Example], free: Array, pull: float = _PULL) -> Array:
    """The prior, with the free features fitted. Each reader counts once."""
    fixed = np.where(free, 0, prior)
    narrowed = [
        Example(each.features[:, free], each.wanted, 1 / len(found), each.features @ fixed) for each in found
    ]
    weights = prior.copy()
    sparsity = 0 if prior[free].any() else _SPARSITY
    weights[free] = fit(narrowed, prior[free], _SIGNED[free], pull=pull, sparsity=sparsity)
    return weights


def _held_out(task: Task) -> Iterator[Example]:
    spin = task.pool.corpus.spin
    for number, question in enumerate(task.questions):
        # Half of them lose their dates, as a library from a plain .bib file has none.
        reader = task.pool.reader(question if number % 2 else structs.replace(question, added=None))
        for split in personal.splits(spin, reader)[0][:1]:
            yield personal.held_out_example(spin, reader, split)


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
            yield personal.held_out_example(spin, reader, personal.Split(hidden, hidden))


def _named(weights: Array) -> dict[str, float]:
    rounded = zip(FEATURES, np.round(weights, 4).tolist(), strict=True)
    return {feature.name: weight for feature, weight in sorted(rounded) if weight}
