"""How quickly the real window answers, with 6,000 library papers in four topics and a pool of 30,000.

    python -m tests.benchmarks.window [--folder FOLDER]
    python -m tests.benchmarks.window --profile HOME      only the launch, on a prepared profile

Times are by the wall clock, so run it on an idle machine. On a busy one, `--cpu` counts the processor time of the
window's own process instead. With no display it paints offscreen.
"""

import argparse
import gc
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from spinshelf_desktop.app import Spinshelf
from spinshelf_desktop.commands import sources
from spinshelf_desktop.session import Change, View
from spinshelf_engine import ops
from spinshelf_engine.domain.records import Role
from tests.benchmarks import grow, vectors

LAUNCH = """
import os, time
from spinshelf_desktop import entry
from spinshelf_desktop.widgets.cards import CardList

def painted(self, event, paint=CardList.paintEvent):
    paint(self, event)
    if self.cards:
        print(time.process_time(), flush=True)
        os._exit(0)

CardList.paintEvent = painted
entry.main()
"""
SEARCHES = ("graph layout", "bone", "the", "smith 2015")
clock = time.perf_counter


class Paints(QObject):
    """The times at which a widget finished painting."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint:
            QTimer.singleShot(0, self, lambda: self.times.append(clock()))
        return False


def wait_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=4)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def settle(window):
    wait_until(lambda: window.session.tasks.idle)
    QApplication.processEvents()


def report(name, seconds):
    print(f"{name:<44} median {1000 * median(seconds):6.0f} ms   worst {1000 * max(seconds):6.0f} ms")


def frame_gaps(window, start):
    """Asks for the whole window to be painted 60 times a second while the work runs."""
    paints, ticker = Paints(window.sidebar), QTimer(interval=16)
    ticker.timeout.connect(window.update)
    ticker.start()
    start()
    settle(window)
    ticker.stop()
    return [later - earlier for earlier, later in pairwise(paints.times)]


def time_to_repaint(widget, model, act, resets):
    """From the act to the first finished paint after the model has been replaced this many times."""
    paints, replaced = Paints(widget), []
    connection = model.modelReset.connect(lambda: replaced.append(clock()))
    began = clock()
    act()
    wait_until(lambda: len(replaced) >= resets and paints.times and paints.times[-1] > replaced[resets - 1])
    model.modelReset.disconnect(connection)
    paints.deleteLater()
    return [next(at for at in paints.times if at > reset) - began for reset in replaced[:resets]]


def time_ratings(window, name):
    window.session.visit(View.FOR_YOU)
    settle(window)
    cards, times = window.page.list, []
    for key in "KLD" * 3:
        times.append(
            time_to_repaint(
                cards.viewport(),
                cards.source,
                lambda key=key: QTest.keySequence(cards, QKeySequence(key)),
                resets=2,
            )
        )
    report(f"rating to repaint, {name}", [first for first, _ in times])
    report(f"rating to re-ranked repaint, {name}", [second for _, second in times])


def time_searches(window):
    window.session.visit(View.LIBRARY)
    settle(window)
    page, times = window.page, []
    for words in SEARCHES:
        for length in range(1, len(words) + 1):
            began = clock()
            page.search.setText(words[:length])
            wait_until(lambda: not window.session.tasks.awaited)
            QApplication.processEvents()
            times.append(clock() - began)
    report("library search, each key to repaint", times)


def time_launch(home):
    report("launch, with no kept list", launches(home, forget=True))
    report("launch, with the profile as it was left", launches(home, forget=False))


def launches(home, forget):
    """Times to painted recommendations, with or without the list that the last window kept."""
    times = []
    for _ in range(3):
        if forget:
            (home / "cache" / "for-you.msgpack").unlink(missing_ok=True)
        began = clock()
        environment = os.environ | {"SPINSHELF_HOME": str(home)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode.
        with subprocess.Popen(
            [sys.executable, "-c", LAUNCH], env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as window:
            processor_time = float(window.stdout.readline())
            times.append(processor_time if clock is time.process_time else clock() - began)
    return times


def use_window(home, library, pool):
    os.environ["SPINSHELF_HOME"] = str(home)
    vectors.lend(home)
    spinshelf = Spinshelf(QApplication([]))
    window, session = spinshelf.window, spinshelf.window.session
    session.tasks.failed.connect(lambda error: sys.exit(f"A job failed: {error}"))
    window.resize(1280, 720)
    window.activateWindow()
    settle(window)
    gc.freeze()

    def add_topics():
        session.change(
            Change.TOPICS,
            lambda profile: [ops.topics.create_topic(profile, name, collection=name) for name in grow.TOPICS],
        )

    report("frame gap, importing the library", frame_gaps(window, lambda: sources.link(session, library)))
    report(
        "frame gap, adding the pool, learning, encoding",
        frame_gaps(window, lambda: sources.link(session, pool, Role.POOL)),
    )
    time_ratings(window, "no topics")
    report("frame gap, learning four topics", frame_gaps(window, add_topics))
    time_ratings(window, "four topics")
    time_searches(window)
    window.close()


def main():
    global clock
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--folder", type=Path, help="keeps the grown corpus between runs")
    parser.add_argument("--profile", type=Path)
    parser.add_argument("--cpu", action="store_true")
    arguments = parser.parse_args()
    if arguments.cpu:
        clock = time.process_time
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if arguments.profile:
        time_launch(arguments.profile)
        return
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch) / "profile"
        use_window(home, *grow.write(arguments.folder or Path(scratch), 30_000))
        time_launch(home)


if __name__ == "__main__":
    main()
