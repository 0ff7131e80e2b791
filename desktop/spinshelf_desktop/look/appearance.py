"""Changing the scheme of a running application."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from spinshelf_desktop.look import icons, theme

CHOICES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


def chosen(memory: QSettings) -> str:
    return str(memory.value("appearance", "system"))


def choose(memory: QSettings, choice: str) -> None:
    memory.setValue("appearance", choice)
    apply(memory)


def apply(memory: QSettings) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme.apply(application, chosen(memory))
    icons.retint()
