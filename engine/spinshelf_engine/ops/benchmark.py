"""The benchmark commands, which touch no profile."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.evaluation.bench import rankings
from spinshelf_engine.evaluation.refit import refit
from spinshelf_engine.evaluation.tasks import Pool, read_questions, read_tasks
from spinshelf_engine.rank.models import model_named


def bench_rank(
    pool_file: Path,
    readers_file: Path,
    *,
    model: str,
    with_colleagues: bool = False,
    progress: Progress = quiet,
) -> Iterator[tuple[str | int, list[str]]]:
    """Each reader's name, and the pool ids of their best 100 papers."""
    chosen, questions = model_named(model), read_questions(readers_file)
    pool = Pool.read(pool_file, progress)
    found = rankings(chosen, pool, questions, with_colleagues=with_colleagues, progress=progress)
    for question, positions in zip(questions, found, strict=True):
        yield question.reader, pool.keys(positions)


def refit_weights(folders: Sequence[Path], crowd: Path | None, *, progress: Progress = quiet) -> object:
    """The content of the shipped weights file, fitted on these task folders."""
    tasks = [task for folder in folders for task in read_tasks(folder)]
    return refit(tasks, read_tasks(crowd)[0] if crowd else None, progress).sets
