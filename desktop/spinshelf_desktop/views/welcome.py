"""The first run."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from spinshelf_desktop.commands import profile, sources
from spinshelf_desktop.look import icons, theme
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Label, aside
from spinshelf_desktop.widgets.choice import Choice
from spinshelf_desktop.widgets.layout import STRETCH, boxed, column, row


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icons.application_icon().pixmap(72, 72))
        title = Label("Welcome to Spinshelf", font=theme.strong(1.8))
        pitch = Label(
            "Show it the papers that you have. It tells you what to read next, and why.", "muted", wrap=True
        )
        promise = aside("No account is needed, and nothing leaves this computer unless you agree.")
        for label in (logo, title, pitch, promise):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        choices = [
            Choice(icon, name, text, partial(command, session))
            for icon, name, text, command in (
                (
                    "import",
                    "Import a file",
                    "BibTeX, RIS, CSL-JSON, PubMed, EndNote or CSV. Or drop it here.",
                    sources.import_file,
                ),
                (
                    "zotero",
                    "Link Zotero",
                    "Follows your library as it changes, and never writes to it.",
                    sources.link_zotero,
                ),
                (
                    "sources",
                    "Add local metadata",
                    "A file of papers to recommend from, for working offline.",
                    sources.add_metadata,
                ),
                (
                    "for-you",
                    "Try the sample",
                    "A small library to look around in, kept apart from yours.",
                    profile.open_sample,
                ),
            )
        ]
        middle = boxed(column(logo, 2, title, pitch, 14, *choices, 10, promise))
        middle.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 68)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH, margins=(0, 0, 0, 24)))
