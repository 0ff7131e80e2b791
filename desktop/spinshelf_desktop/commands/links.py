"""Opening a paper somewhere else."""

from functools import partial
from urllib.parse import quote

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from spinshelf_desktop.session import Session
from spinshelf_engine import ops
from spinshelf_engine.domain.identifiers import doi_link
from spinshelf_engine.domain.records import Paper, Record

_SCHEMES = ("http://", "https://", "zotero://")
_REGISTRIES = {"arxiv": "https://arxiv.org/abs/", "pmid": "https://pubmed.ncbi.nlm.nih.gov/"}


def web_page(record: Record) -> str:
    if record.doi:
        return doi_link(record.doi)
    named = (identifier.partition(":") for identifier in record.ids)
    listed = (_REGISTRIES[scheme] + quote(value) for scheme, _, value in named if scheme in _REGISTRIES)
    return _first_safe(record.url, *listed, record.open_access_url)


def open_pdf(session: Session, paper: Paper) -> None:
    def found(pdf: ops.pdf.Pdf | None) -> None:
        if pdf:
            follow(session, pdf.url)
        else:
            page = web_page(paper.record)
            offer = ("Open its page", partial(follow, session, page)) if page else None
            session.say("No PDF of this paper is on this computer, in Zotero or known to be free", offer)

    session.tasks.run(ops.pdf.pdf_of, paper.id).then(found)


def in_zotero(record: Record) -> str:
    return _first_safe(record.zotero_link)


def follow(session: Session, link: str) -> None:
    if not QDesktopServices.openUrl(QUrl(link)):
        session.say(f"No program on this computer opens {link}")


def _first_safe(*links: str) -> str:
    """A file's `url` may name anything, even a program."""
    return next((link for link in links if link.lower().startswith(_SCHEMES)), "")
