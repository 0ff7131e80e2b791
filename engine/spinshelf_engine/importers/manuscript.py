"""The references of a manuscript, from its own file or from any file that holds them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Caution, Problem, Record
from spinshelf_engine.importers import documents, foreign, workers
from spinshelf_engine.importers.documents import office, pdf, reference_list
from spinshelf_engine.importers.documents.drafts import (
    EVERY_KEY,
    LATEX,
    MARKDOWN,
    TYPST,
    Draft,
    NoBibliography,
    find,
)
from spinshelf_engine.importers.documents.latex import read_latex
from spinshelf_engine.importers.documents.markdown import read_markdown
from spinshelf_engine.importers.documents.typst import read_typst
from spinshelf_engine.importers.reading import read_file
from spinshelf_engine.importers.source import Entry, open_source

_READERS: dict[str, Callable[[Path, str], Draft]] = {
    **dict.fromkeys(LATEX, read_latex),
    **dict.fromkeys(MARKDOWN, read_markdown),
    **dict.fromkeys(TYPST, read_typst),
}
_CHOICE = "Choose the manuscript's .tex, .aux or .bcf file, or its Markdown, Quarto or Typst file."
_KEY_OR_ALIASES = re.compile(r"@\w+\s*[{(]\s*([^\s,{}]+)\s*,|\bids\s*=\s*[{\"]([^{}\"]*)", re.IGNORECASE)
_SECONDS_FOR_A_WHOLE_PDF = 90


class Cited(NamedTuple):
    entries: list[Entry]
    own: Record = Record()
    """The manuscript's title and abstract."""
    missing_keys: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """About a file of references as a whole, such as the encoding that was assumed."""


def read_manuscript(path: Path, cited: Path | None = None, progress: Progress = quiet) -> Cited:
    """With `cited`, `path` is the bibliography, of which only the entries that `cited` uses count."""
    if cited:
        return _cited_from([path], read_draft(cited), cited, progress)
    if documents.is_pdf(path):
        own, entries = workers.one(pdf.manuscript, path, progress, _SECONDS_FOR_A_WHOLE_PDF)
        if not entries:
            raise InputError(
                f"No reference list was found in {path.name}. Check the file that it was made from."
            )
        return Cited([replace(e, caution=Caution.PDF) if isinstance(e, Record) else e for e in entries], own)
    if documents.may_be_office(path) and (document := office.read_office(path)):
        return Cited(document.cited(), document.about())
    if path.suffix.lower() not in _READERS:
        reading = read_file(path, progress)
        return Cited(list(reading.entries), warnings=tuple(reading.warnings))
    draft = read_draft(path)
    found = {name: find(name, path.parent) for name in draft.bibliographies}
    if found and all(found.values()):
        return _cited_from(list(dict.fromkeys(filter(None, found.values()))), draft, path, progress)
    return _without_bibliography(path, draft, [name for name, file in found.items() if not file], progress)


def bibliographies(path: Path) -> list[Path]:
    """The files that a manuscript names as its bibliography. None if it cannot be read."""
    try:
        names = read_draft(path).bibliographies if path.suffix.lower() in _READERS else ()
    except InputError:
        return []
    return [file for name in names if (file := find(name, path.parent))]


def read_draft(path: Path) -> Draft:
    """Raises `InputError` for a file that is no text that cites by key."""
    source = open_source(path, quiet)
    if documents.is_pdf(path) or foreign.binary_kind(source.head):
        raise InputError(f"{path.name} is no text that cites by key. {_CHOICE}")
    text = source.text()
    read = _READERS.get(path.suffix.lower(), read_latex if "\\" in text or "<bcf:" in text else read_markdown)
    if read is read_latex and "\\" not in text and "<bcf:" not in text:
        raise InputError(f"{path.name} holds no LaTeX. {_CHOICE}")
    return read(path, text)


def _without_bibliography(path: Path, draft: Draft, absent: list[str], progress: Progress) -> Cited:
    """The references may be typed into the manuscript, or lie typeset beside it, as in arXiv's sources."""
    source = open_source(path, quiet)
    text = source.text()
    if typeset := path if documents.BBL.found_in(text) else find(f"{path.stem}.bbl", path.parent):
        return _cited_from([typeset], draft, path, progress)
    prose = re.sub(r"[*_]{1,2}(?=\w)(?<!\w[*_])|(?<=\S)[*_]{1,2}(?!\w)", "", text)
    if not absent and (typed := reference_list.bibliography_in(prose.split("\n"), "line")):
        own = Record(title=draft.title, abstract=draft.abstract)
        return Cited([*typed, *_unread(draft)], own, warnings=tuple(source.warnings))
    named = f"{absent[0]}, which is not there" if absent else "no bibliography"
    raise NoBibliography(f"{path.name} names {named}.")


def _cited_from(files: list[Path], draft: Draft, path: Path, progress: Progress) -> Cited:
    readings = [read_file(file, progress) for file in files]
    entries = [entry for reading in readings for entry in reading.entries]
    # BibTeX itself ignores the letter case of keys.
    present = {entry.key.casefold() for entry in entries}
    meant = {key: key.casefold() for key in draft.keys - {EVERY_KEY}}
    if not present.issuperset(meant.values()):
        aliases = {
            alias: key for file in files for alias, key in _aliases(file).items() if alias not in present
        }
        meant = {key: aliases.get(folded, folded) for key, folded in meant.items()}
    if EVERY_KEY not in draft.keys:
        wanted = set(meant.values())
        entries = [entry for entry in entries if entry.key.casefold() in wanted]
    if not any(isinstance(entry, Record) for entry in entries):
        advice = (
            f"Its part {draft.unread[0]} could not be read."
            if draft.unread
            else "Check that the two belong together."
        )
        raise InputError(f"{path} cites nothing from {files[0]}. {advice}")
    missing = sorted(key for key, folded in meant.items() if folded not in present)
    own = Record(title=draft.title, abstract=draft.abstract)
    warnings = tuple(warning for reading in readings for warning in reading.warnings)
    return Cited([*entries, *_unread(draft)], own, tuple(missing), warnings)


def _unread(draft: Draft) -> list[Problem]:
    why = "This part of the manuscript is missing or cannot be read, so what it cites was not checked."
    return [Problem(name, why) for name in draft.unread]


def _aliases(file: Path) -> dict[str, str]:
    """The keys that biblatex's `ids` fields stand for. They matter to no library, so records do not hold them."""
    aliases: dict[str, str] = {}
    key = ""
    for own, others in (
        _KEY_OR_ALIASES.findall(open_source(file, quiet).text()) if file.suffix.lower() == ".bib" else ()
    ):
        key = own.casefold() or key
        aliases |= {alias.strip().casefold(): key for alias in others.split(",") if alias.strip()}
    return aliases
