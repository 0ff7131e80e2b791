"""What manuscripts in LaTeX, Markdown and Typst have in common: they cite by key, and include other files."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.importers.source import open_source

EVERY_KEY = "*"
LATEX = (".tex", ".ltx", ".rnw", ".aux", ".bcf")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
TYPST = (".typ",)
DRAFT_ENDINGS = (*LATEX, *MARKDOWN, *TYPST)


class NoBibliography(InputError):
    """The manuscript cites by key, and the file that holds the entries was not found."""

    about = "bibliography"


class Draft(NamedTuple):
    keys: frozenset[str]
    bibliographies: tuple[str, ...]
    """The files that it names, as it spells them."""
    title: str = ""
    abstract: str = ""
    unread: tuple[str, ...] = ()
    """The parts that it names, and that could not be found or read."""


def with_included(
    main: Path,
    text: str,
    cleaned: Callable[[str], str],
    included: Callable[[str], Iterable[str]],
    ending: str = "",
) -> tuple[str, tuple[str, ...]]:
    """The text of each file that the main one reads, once and without its comments; and the names of those absent.

    A name may leave out the `ending`.
    """
    seen, queue, texts, absent = {main.resolve()}, [(main, text)], [], []
    while queue:
        path, text = queue.pop()
        texts.append(cleaned(text))
        for name in included(texts[-1]):
            file = find(name + ending, main.parent, path.parent) or find(name, main.parent, path.parent)
            if not file:
                absent.append(name)
            elif file not in seen:
                seen.add(file)
                queue.append((file, open_source(file, quiet).text()))
    return "\n".join(texts), tuple(dict.fromkeys(absent))


def find(name: str, *folders: Path) -> Path | None:
    """None for a file that is not there, such as one that TeX itself provides."""
    # Path.is_file and Path.expanduser raise on names that a text may hold.
    candidates = (folder / os.path.expanduser(name) for folder in folders)  # noqa: PTH111
    return next((each.resolve() for each in candidates if os.path.isfile(each)), None)  # noqa: PTH113
