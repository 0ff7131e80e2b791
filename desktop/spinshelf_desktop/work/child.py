"""What runs inside a job's process. It never loads Qt."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, SpinshelfError

_SECONDS_BETWEEN_REPORTS = 0.08


class JobProgress(Struct, frozen=True):
    stage: str
    done: int = 0
    total: int = 0


class Outcome(Struct, frozen=True):
    value: Any = None
    error: Exception | None = None


class Bug(Exception):
    """An error that nobody expected. Its text is the error's name alone, since a message might hold a key."""

    log: Path | None = None


def logged(home: Path, error: BaseException) -> Bug:
    bug = Bug(type(error).__name__)
    with suppress(OSError):
        bug.log = ops.error_log.write(home, error)
    return bug


def attempt(home: Path, work: Callable[[], Any]) -> Outcome:
    try:
        with ops.plain_errors():
            return Outcome(work())
    except (SpinshelfError, Cancelled) as error:
        return Outcome(error=error)
    except Exception as error:
        return Outcome(error=logged(home, error))


def main(
    home: Path, op: Callable[[ops.Profile], Any], agreed: bool, reports: Connection, orders: Connection
) -> None:
    # Ctrl+C in a terminal reaches this process too; the window decides what becomes of its jobs.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    gc.set_threshold(100_000)  # As for a command.
    cancelled = threading.Event()
    threading.Thread(target=_obey, args=(orders, cancelled), daemon=True).start()
    last_stage, last_time = "", 0.0

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last_stage, last_time
        if cancelled.is_set():
            raise Cancelled
        if stage != last_stage or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, time.monotonic()
            reports.send(JobProgress(stage, done, total))

    def work() -> Any:
        with ops.Profile(home) as profile:
            profile.agreed, profile.watching = agreed, lambda: nullcontext(progress)
            return op(profile)

    reports.send(attempt(home, work))


def _obey(orders: Connection, cancelled: threading.Event) -> None:
    try:
        while True:
            orders.recv()
            cancelled.set()
    except (EOFError, OSError):
        # The window is gone, perhaps killed. SQLite rolls back whatever was half written.
        os._exit(1)
