"""The settings. Each takes effect at once."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QLayout, QLineEdit

from spinshelf_desktop.commands import online, profile
from spinshelf_desktop.dialogs.frame import Dialog, confirm, tell
from spinshelf_desktop.look import appearance
from spinshelf_desktop.session import Change, Session
from spinshelf_desktop.upkeep import ENCODING
from spinshelf_desktop.widgets.basics import Button, Chooser, Label, aside, check_box, field
from spinshelf_desktop.widgets.layout import STRETCH, Part, column, row, rule
from spinshelf_desktop.work.tasks import Lane, Latest
from spinshelf_engine import ops
from spinshelf_engine.domain.models import MODELS
from spinshelf_engine.domain.online import KeyPlace

_KEY_PLACES = {
    KeyPlace.NOWHERE: "Optional. It raises the daily allowance, and is kept in the system keyring.",
    KeyPlace.KEYRING: "A key is in the system keyring. Save an empty one to remove it.",
    KeyPlace.ENVIRONMENT: "The key in OPENALEX_API_KEY is used.",
}
_DAILY = "It runs in the background, while Spinshelf is open. Otherwise nothing is sent until you ask."
_POOL_LIMITS = (10_000, 30_000, 100_000, 300_000)


class SettingsDialog(Dialog):
    def __init__(self, session: Session, memory: QSettings) -> None:
        super().__init__(session.window, "Settings", close="Close", letters=84)
        self._session = session
        self._query, self._meaning_query = Latest(session.tasks), Latest(session.tasks)
        self.look = Chooser("Appearance", appearance.CHOICES)
        self.look.show_value(appearance.chosen(memory))
        self.look.activated.connect(lambda: appearance.choose(memory, self.look.currentData()))
        self.model = Chooser("Ranking model", {name: each.label for name, each in MODELS.items()})
        self.model.activated.connect(self._choose_model)
        limits = sorted({*_POOL_LIMITS, session.snapshot.settings.pool_limit})
        self._limit = Chooser(
            "Most papers to keep",
            {str(limit): f"Keep at most {limit:,} papers from online services" for limit in limits},
        )
        self._limit.activated.connect(self._change_limit)
        self.consent = check_box("Allow looking for papers online")
        self.consent.clicked.connect(self._change_consent)
        self._daily = check_box("Look for new papers once a day")
        self._daily.clicked.connect(self._change_daily)
        self._key = field("OpenAlex key", "Paste your key")
        self._key_place = aside(_KEY_PLACES[KeyPlace.NOWHERE])
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self.get_encoder = Button("Download", self._download_encoder)
        self.get_encoder.hide()
        self.meaning = Label("")
        backups = row(
            Button("Back up now", partial(profile.back_up, session)),
            Button("Restore…", partial(profile.restore, session)),
            STRETCH,
        )
        self.add(
            self._setting("Appearance", self.look),
            self._setting("Ranking model", self.model),
            self._setting("Meaning", row(self.meaning, self.get_encoder, STRETCH)),
            4,
            rule(),
            4,
            self._setting("Online", column(self.consent, self._daily), aside(_DAILY)),
            self._setting("Storage", self._limit),
            self._setting("OpenAlex key", row(self._key, Button("Save", self._save_key)), self._key_place),
            4,
            rule(),
            4,
            self._setting(
                "Backups", backups, aside("Once you have ratings or topics, one is made each day.")
            ),
        )
        session.snapshot_changed.connect(self._show_settings)
        self.finished.connect(self._query.drop)
        self.finished.connect(self._meaning_query.drop)
        self._show_settings()

    def _setting(self, name: str, control: Part, note: Part = None) -> QLayout:
        label = Label(name)
        indent = self.fontMetrics().horizontalAdvance("0") * 15
        label.setFixedWidth(indent)
        return column(
            row(label, control, gap=0),
            row(indent, note, gap=0) if note else None,
            gap=3,
            margins=(0, 2, 0, 2),
        )

    def _show_settings(self) -> None:
        settings = self._session.snapshot.settings
        self.model.show_value(settings.model)
        self._meaning_query.ask(ops.encoder.meaning_status).then(self._show_meaning)
        self._limit.show_value(str(settings.pool_limit))
        self._query.ask(lambda profile: (ops.online.has_consent(profile), ops.online.key_place())).then(
            self._show_online
        )

    def _show_meaning(self, status: ops.encoder.MeaningStatus) -> None:
        read = f"{status.encoded:,} of {status.encoded + status.waiting:,} papers have been read for their meaning"
        self.meaning.setText(read if status.on_disk else "Papers are matched by their words alone")
        self.get_encoder.setVisible(bool(status.download))
        self._download = status.download

    def _download_encoder(self) -> None:
        def agree() -> None:
            self.get_encoder.hide()
            self._session.start(ENCODING, ops.encoder.encode, Change.LEARNED, Lane.BACKGROUND, agreed=True)

        told = " ".join(
            f"{each.service} ({', '.join(each.addresses)}) is sent: {each.sent}" for each in self._download
        )
        confirm(self, "Download the text encoder?", told, "Agree and download", agree)

    def _show_online(self, state: tuple[bool, KeyPlace]) -> None:
        self.consent.setChecked(state[0])
        self._daily.setChecked(state[0] and self._session.snapshot.settings.refresh_daily)
        self._key_place.setText(_KEY_PLACES[state[1]])

    def _change_daily(self, wanted: bool) -> None:
        change = partial(self._session.change_settings, Change(0), refresh_daily=wanted)
        self._daily.setChecked(False)
        if wanted:
            online.with_consent(self._session, change)
        else:
            change()

    def _change_limit(self) -> None:
        self._session.change_settings(Change(0), pool_limit=int(self._limit.currentData()))

    def _choose_model(self) -> None:
        name = self.model.currentData()
        if MODELS[name].needs_encoder:
            self.model.show_value(self._session.snapshot.settings.model)
            self._session.tasks.run(ops.encoder.encoder_status).then(
                partial(_check_encoder, self._session, name)
            )
        else:
            _use_model(self._session, name)

    def _change_consent(self, wanted: bool) -> None:
        self.consent.setChecked(False)
        if wanted:
            online.with_consent(self._session, lambda: None)
        else:
            online.withdraw_consent(self._session)

    def _save_key(self) -> None:
        key = self._key.text()
        self._key.clear()
        self._session.change(Change(0), lambda _: ops.online.set_key(key))


def _check_encoder(session: Session, name: str, status: ops.encoder.EncoderStatus) -> None:
    def agree() -> None:
        session.tasks.run(ops.encoder.set_encoder_consent, True).then(lambda _: _use_model(session, name))

    if not status.installed:
        tell(session.window, f"{MODELS[name].title} is not installed", status.text)
    elif not (status.on_disk or status.on_hub):
        tell(session.window, f"{MODELS[name].title} has no text encoder", status.text)
    elif status.needs_consent:
        confirm(session.window, "Download a text encoder?", status.text, "Agree and download", agree)
    else:
        _use_model(session, name)


def _use_model(session: Session, name: str) -> None:
    # Learning for the old model, which may take many minutes, is of no more use.
    session.job_wanted.emit()
    session.change_settings(Change.ORDER, model=name)
