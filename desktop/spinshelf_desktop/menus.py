"""The menu bar, which holds every command and its shortcut."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from spinshelf_desktop.commands import manuscripts, me, online, profile, reviews, sharing, sources, topics
from spinshelf_desktop.dialogs.frame import Dialog, add_line, table, tell
from spinshelf_desktop.dialogs.settings import SettingsDialog
from spinshelf_desktop.panes import Panes
from spinshelf_desktop.session import Session, View
from spinshelf_desktop.widgets.basics import Callback
from spinshelf_desktop.work.catalogue import COLUMNS
from spinshelf_engine import __version__

Key = QKeySequence.StandardKey
_NUMBERED = (
    View.FOR_YOU,
    View.NEW,
    View.READING,
    View.LIBRARY,
    View.MAP,
    View.MANUSCRIPTS,
    View.COLLEAGUES,
    View.SOURCES,
    View.TASTE,
)


def build(bar: QMenuBar, panes: Panes, memory: QSettings) -> None:
    session = panes.session
    _fill_file(bar.addMenu("&File"), session)

    edit = bar.addMenu("&Edit")
    _add(edit, "&Undo", panes.undo, Key.Undo).setAutoRepeat(False)
    _add(edit, "&Search everything", partial(session.visit, View.SEARCH), "Ctrl+K")
    _add(edit, "&Find in this list", panes.focus_search, Key.Find, "/")
    _add(edit, "Add a &topic…", partial(topics.add, session), "Ctrl+T")
    _add(edit, "This is &me…", partial(me.choose, session))
    edit.addSeparator()
    settings = _add(edit, "S&ettings…", lambda: SettingsDialog(session, memory).open(), "Ctrl+,")
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)

    panes.selection.fill_menu(bar.addMenu("&Paper"))
    _fill_view(bar.addMenu("&View"), panes)

    help_menu = bar.addMenu("&Help")
    _add(help_menu, "&Keyboard shortcuts", partial(_show_shortcuts, bar), "F1", "?")
    _add(help_menu, "Try the &sample", partial(profile.open_sample, session))
    _add(help_menu, "&Check the online services", partial(online.doctor, session))
    _add(help_menu, "&About Spinshelf", partial(_show_about, session)).setMenuRole(QAction.MenuRole.AboutRole)


def _fill_file(menu: QMenu, session: Session) -> None:
    _add(menu, "&Import a file…", partial(sources.import_file, session), Key.Open)
    _add(menu, "Add a &folder of PDFs…", partial(sources.import_folder, session))
    _add(menu, "Link &Zotero…", partial(sources.link_zotero, session))
    _add(menu, "&Paste DOIs or entries…", partial(sources.paste, session), "Ctrl+Shift+V")
    _add(menu, "Add papers &to choose from…", partial(sources.add_to_pool, session), "Ctrl+Shift+O")
    _add(menu, "Link a co&lleague…", partial(sources.add_colleague, session))
    menu.addSeparator()
    _add(menu, "Fi&nd papers", partial(online.fetch, session), "Ctrl+Shift+F")
    _add(menu, "&Sync now", session.sync_wanted.emit, "Ctrl+Shift+R")
    _add(menu, "Check a ma&nuscript…", partial(manuscripts.choose, session), "Ctrl+Shift+M")
    _add(menu, "Screen a sear&ch…", partial(reviews.start, session))
    menu.addSeparator()
    _add(menu, "Export for &writing…", partial(sharing.export_for_writing, session))
    _add(menu, "S&hare my library…", partial(sharing.share_library, session))
    _add(menu, "Export my &decisions…", partial(sharing.export_decisions, session))
    _add(menu, "&Export all my data…", partial(sharing.export_user_data, session))
    _add(menu, "&Back up now", partial(profile.back_up, session))
    _add(menu, "&Restore a backup…", partial(profile.restore, session))
    menu.addSeparator()
    _add(menu, "&Quit", session.window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _fill_view(menu: QMenu, panes: Panes) -> None:
    visit = panes.session.visit
    for number, view in enumerate(_NUMBERED, start=1):
        _add(menu, view, partial(visit, view), f"Ctrl+{number}")
    _add(menu, View.HISTORY, partial(visit, View.HISTORY), "Ctrl+Shift+H")
    menu.addSeparator()
    _add(menu, "&Back", panes.go_back, Key.Back)
    _add(menu, "&Forward", panes.go_forward, Key.Forward)
    _add(menu, "Show the new &order", lambda: panes.page.sort_afresh(), "F5", "Ctrl+R")
    _add(menu, "Next &pane", panes.next_pane, "F6")
    sorting = menu.addMenu("&Sort the library by")
    for place, name in enumerate(COLUMNS):
        _add(sorting, name.capitalize(), partial(panes.sort_library, place))


def _add(menu: QMenu, text: str, do: Callback, *keys: str | QKeySequence.StandardKey) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: do())
    return action


def _show_shortcuts(bar: QMenuBar) -> None:
    dialog = Dialog(bar.window(), "Keyboard shortcuts", close="Close")
    listed = table("Shortcuts", "Command", "Keys", lines=14)
    menus = sorted(bar.findChildren(QMenu), key=lambda menu: menu.title() != "&Paper")
    for action in (action for menu in menus for action in menu.actions() if action.shortcuts()):
        keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
        add_line(listed, action.iconText(), "  or  ".join(keys))
    listed.setColumnWidth(0, listed.fontMetrics().averageCharWidth() * 36)
    dialog.add(listed)
    dialog.open()


def _show_about(session: Session) -> None:
    text = "Tells researchers what to read next, and why. Free software under the MIT licence."
    tell(session.window, f"Spinshelf {__version__}", f"{text}\n\nYour profile is in {session.home}")
