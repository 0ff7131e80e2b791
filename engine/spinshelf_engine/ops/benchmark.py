"""The benchmark commands, which touch no profile."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.evaluation.bench import rankings
from spinshelf_engine.evaluation.refit import cases, refit
from spinshelf_engine.evaluation.simulate import write_tasks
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


def cut_tasks(pool_file: Path, year: int, folder: Path, *, progress: Progress = quiet) -> dict[str, int]:
    """Makes a task folder of simulated readers, and says how many each task has."""
    return write_tasks(Pool.read(pool_file, progress), year, folder)


def refit_weights(
    folders: Sequence[Path], crowd: Path | None, *, real: Sequence[Path] = (), progress: Progress = quiet
) -> object:
    """The content of the shipped weights file. Each folder of real readers counts as much as all of `folders`."""
    kinds = [*((folder, "") for folder in folders), *((folder, str(folder)) for folder in real)]
    found = [
        case for folder, kind in kinds for task in read_tasks(folder) for case in cases(task, kind, progress)
    ]
    if not found:
        raise InputError("None of the folders has a reader with a library and answers.")
    return refit(found, read_tasks(crowd)[0] if crowd else None, progress).sets
