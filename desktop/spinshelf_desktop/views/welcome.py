"""The first run: it starts from whatever the user has."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from spinshelf_desktop.commands import me, profile, sources, topics
from spinshelf_desktop.look import icons, theme
from spinshelf_desktop.session import Session
from spinshelf_desktop.widgets.basics import Button, Label, aside, field
from spinshelf_desktop.widgets.choice import Choice
from spinshelf_desktop.widgets.layout import STRETCH, Scroller, boxed, column, row

_WAYS_IN = (
    ("zotero", "Link Zotero", "Follows your library as it changes", sources.link_zotero),
    ("import", "Import a file", "BibTeX, RIS, EndNote, CSV and more", sources.import_file),
    ("folder", "Add a folder of PDFs", "Or drop PDFs on this window", sources.import_folder),
    ("copy", "Paste DOIs", "Or a reference list", sources.paste),
    ("author", "Find my own papers", "By your name or ORCID", me.choose),
    ("for-you", "Try the sample", "Look around first", profile.open_sample),
)


class Welcome(Scroller):
    def __init__(self, session: Session) -> None:
        super().__init__("Welcome")
        logo = QLabel()
        logo.setPixmap(icons.application_icon().pixmap(64, 64))
        title = Label("Welcome to Spinshelf", font=theme.strong(1.8))
        pitch = Label("It tells you what to read next, and why.", "muted", wrap=True)
        otherwise = Label("Or start from the papers that you have", "muted")
        promise = aside("No account is needed, and nothing leaves this computer unless you agree.")
        for label in (logo, title, pitch, otherwise, promise):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        question = field("Your question", "Type a research question, or paste an abstract")
        question.setMinimumHeight(38)
        start = Button("Start", lambda: topics.from_text(session, question.text()), look="primary")
        start.setMinimumSize(80, 38)
        question.returnPressed.connect(start.click)
        ways = QGridLayout()
        ways.setSpacing(8)
        ways.setColumnStretch(0, 1)
        ways.setColumnStretch(1, 1)
        for place, (icon, name, text, command) in enumerate(_WAYS_IN):
            ways.addWidget(Choice(icon, name, text, partial(command, session)), *divmod(place, 2))
        middle = boxed(column(logo, title, pitch, 14, row(question, start), 14, otherwise, ways, 10, promise))
        middle.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 86)
        across = row(STRETCH, middle, STRETCH)
        across.setStretch(1, 100)
        self.fill(column(STRETCH, across, STRETCH, margins=(0, 0, 0, 24)))
        self.setFocusProxy(question)
