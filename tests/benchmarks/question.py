"""A new user's question in the real window, from Return to the first cards, against the stand-in with the VIS corpus.

    python -m tests.benchmarks.question

It is timed by the wall clock, since the work is spread over several processes, so run it on an idle machine.
"""

import gzip
import json
import os
import tempfile
import time
from statistics import median

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from spinshelf_desktop.app import Spinshelf
from spinshelf_engine.services.web import Clock
from tests.benchmarks.searching import QUESTIONS
from tests.benchmarks.window import wait_until
from tests.desktop.user import User
from tests.online.stand_in import StandIn
from tests.real_data import DATA


class Bot:
    """What `User` needs of pytest-qt."""

    def wait(self, milliseconds):
        QTest.qWait(milliseconds)

    def waitUntil(self, condition, timeout):
        wait_until(condition)


def time_question(application, question):
    user = User(Bot(), Spinshelf(application), [])
    user.type("Your question", question)
    began = time.perf_counter()
    user.press("Return")
    user.click("Find papers")
    user.click("Agree", settle=False)
    user.wait_until(lambda: user.titles)
    seconds = time.perf_counter() - began
    user.settle()
    user.window.close()
    return seconds


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, times = QApplication([]), []
    with gzip.open(DATA / "corpora" / "ieee-vis.jsonl.gz", "rt", encoding="utf-8") as lines:
        corpus = list(map(json.loads, lines))
    with StandIn(corpus, clock=Clock()) as services, tempfile.TemporaryDirectory() as folder:
        for number, (_, question) in enumerate(QUESTIONS[:5]):
            os.environ.update(services.environment, SPINSHELF_HOME=f"{folder}/{number}")
            times.append(time_question(application, question))
    print(f"median {median(times):.2f} s, worst {max(times):.2f} s")


if __name__ == "__main__":
    main()
