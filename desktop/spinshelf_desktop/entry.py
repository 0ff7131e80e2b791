"""The `spinshelf` command: the window when it is bare or given one file, and otherwise the command line."""

import gc
import multiprocessing
import os
import sys
from pathlib import Path

QT_PACKAGES = """\
On Debian or Ubuntu: sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 \
libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
On Fedora: sudo dnf install mesa-libEGL mesa-libGL fontconfig dbus-libs libxkbcommon-x11 \
xcb-util-cursor xcb-util-wm xcb-util-keysyms
The command line works without a window: see `spinshelf --help`."""


def main() -> None:
    # In a bundle, worker processes start this same program.
    multiprocessing.freeze_support()
    # Ranking's dense products are so small that threads only slow them. This must precede numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules and records are many and make few cycles, so frequent collections would find nothing.
    gc.set_threshold(100_000)
    arguments = sys.argv[1:]
    if not arguments:
        sys.exit(_open_window(None))
    from spinshelf_engine import cli

    # Unlike Path.is_file, this does not raise on a name that is too long.
    names_a_file = len(arguments) == 1 and os.path.isfile(arguments[0])  # noqa: PTH113
    if names_a_file and arguments[0] not in cli.spinshelf.commands:
        sys.exit(_open_window(Path(arguments[0]).resolve()))
    cli.main()


def _open_window(file: Path | None) -> int | str:
    """The exit status, or why there can be no window."""
    try:
        from PySide6 import QtWidgets  # noqa: F401
    except ImportError as error:
        return f"Spinshelf cannot load Qt ({error}). Install its system libraries.\n{QT_PACKAGES}"
    from spinshelf_desktop import app

    return app.run(file, advice=QT_PACKAGES)
