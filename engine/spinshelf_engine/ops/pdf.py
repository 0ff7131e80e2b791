"""Where a paper's PDF is."""

import os
import re
from enum import StrEnum
from pathlib import Path

from msgspec import Struct

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.full_texts import Quotation
from spinshelf_engine.domain.records import Role
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers


class Where(StrEnum):
    FILE = "file"
    ZOTERO = "zotero"
    OPEN_ACCESS = "open-access"


class Pdf(Struct, frozen=True):
    where: Where
    url: str


def pdf_of(profile: Profile, paper_id: int) -> Pdf | None:
    """The nearest copy: a file that is still there, then Zotero's, then a free one online."""
    said = papers.statements_of(profile.db, [paper_id]).get(paper_id)
    if not said:
        return None
    for statement in sorted(said, key=lambda each: each.role is not Role.LIBRARY):
        file = Path(statement.record.file)
        if _is_safe_to_open(file) and not statement.record.zotero_pdf_link:
            return Pdf(Where.FILE, file.as_uri())
    record = as_shown(said)
    if record.zotero_pdf_link.startswith("zotero://"):
        return Pdf(Where.ZOTERO, record.zotero_pdf_link)
    if re.match("https?://", record.open_access_url):
        return Pdf(Where.OPEN_ACCESS, record.open_access_url)
    preprints = (
        name.removeprefix("arxiv:") for name in identifiers.assigned(record) if name.startswith("arxiv:")
    )
    return next((Pdf(Where.OPEN_ACCESS, f"https://arxiv.org/pdf/{number}") for number in preprints), None)


def pdf_at(profile: Profile, quotation: Quotation) -> Pdf:
    """The file that a quotation is from. Zotero opens it at the page; the system has no way to ask a viewer for one."""
    for statement in papers.statements_of(profile.db, [quotation.paper_id]).get(quotation.paper_id, ()):
        if statement.record.file == quotation.file and statement.record.zotero_pdf_link.startswith(
            "zotero://"
        ):
            return Pdf(Where.ZOTERO, f"{statement.record.zotero_pdf_link}?page={quotation.page}")
    if not _is_safe_to_open(Path(quotation.file)):
        raise InputError(f"{quotation.file} is missing, or its name does not end in .pdf.")
    return Pdf(Where.FILE, Path(quotation.file).as_uri())


def _is_safe_to_open(file: Path) -> bool:
    """The system opens a file by its ending, and would run a program."""
    return file.suffix.lower() == ".pdf" and file.is_absolute() and os.path.isfile(file)  # noqa: PTH113
