"""The benchmark commands, which touch no profile."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.evaluation.bench import rankings
from spinshelf_engine.evaluation.refit import Case, TextCase, cases, refit, refit_texts, text_cases
from spinshelf_engine.evaluation.simulate import write_tasks
from spinshelf_engine.evaluation.tasks import Pool, read_questions, read_tasks
from spinshelf_engine.profile.profile import default_home
from spinshelf_engine.rank import encoder
from spinshelf_engine.rank.models import model_named
from spinshelf_engine.rank.vectors import Vectors


def bench_rank(
    pool_file: Path,
    readers_file: Path,
    *,
    model: str,
    with_colleagues: bool = False,
    meaning: bool = False,
    progress: Progress = quiet,
) -> Iterator[tuple[str | int, list[str]]]:
    """Each reader's name, and the pool ids of their best 100 papers or of all their candidates."""
    chosen, questions = model_named(model), read_questions(readers_file)
    with _encoding(meaning, progress) as encoded:
        pool = encoded(Pool.read(pool_file, progress))
    found = rankings(chosen, pool, questions, with_colleagues=with_colleagues, progress=progress)
    for question, positions in zip(questions, found, strict=True):
        yield question.reader, pool.keys(positions)


def cut_tasks(pool_file: Path, year: int, folder: Path, *, progress: Progress = quiet) -> dict[str, int]:
    """Makes a task folder of simulated readers, and says how many each task has."""
    return write_tasks(Pool.read(pool_file, progress), year, folder)


def refit_weights(
    folders: Sequence[Path],
    crowd: Path | None,
    *,
    real: Sequence[Path] = (),
    meaning: bool = False,
    progress: Progress = quiet,
) -> object:
    """The content of the shipped weights file. Each folder of real readers counts as much as all of `folders`."""
    kinds = [*((folder, "") for folder in folders), *((folder, str(folder)) for folder in real)]
    found, texts = list[Case](), list[TextCase]()
    with _encoding(meaning, progress) as encoded:
        for folder, kind in kinds:
            for task in (replace(task, pool=encoded(task.pool)) for task in read_tasks(folder)):
                found += cases(task, kind, progress)
                texts += text_cases(task, kind, progress)
    if not found:
        raise InputError("None of the folders has a reader with a library and answers.")
    return {**refit(found, read_tasks(crowd)[0] if crowd else None, progress).sets, **refit_texts(texts)}


@contextmanager
def _encoding(is_wanted: bool, progress: Progress) -> Iterator[Callable[[Pool], Pool]]:
    """What gives a pool its meaning, if that is wanted. The vectors are not kept."""
    found = encoder.find(default_home()) if is_wanted else None
    if is_wanted and not found:
        raise InputError(encoder.complaint(), about="encoder")
    with TemporaryDirectory() as folder:
        yield lambda pool: pool.encoded(Vectors(Path(folder), found), progress) if found else pool
