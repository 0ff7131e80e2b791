"""The one module that starts threads and processes.

Quick ops run in order on a worker thread. Long ones are jobs, each in a process of its own, because Python
code in a thread would hold the interpreter and stall painting. Every reply arrives on the GUI thread.
"""

import gc
import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from itertools import cycle
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from spinshelf_desktop.work import child
from spinshelf_desktop.work.child import JobProgress, Outcome
from spinshelf_engine import ops
from spinshelf_engine.domain.errors import Cancelled, SpinshelfError

P = ParamSpec("P")
T = TypeVar("T")

_SPAWN = multiprocessing.get_context("spawn")
_STAGE_SHARE = 0.8


class Reply(Generic[T]):
    """The answer to come. A failure that nobody claims with `otherwise` goes to `Tasks.failed`."""

    def __init__(self) -> None:
        self.dropped = False
        self.on_end: list[Callable[[], object]] = []
        self.on_value: list[Callable[[T], object]] = []
        self.on_error: list[Callable[[Exception], object]] = []

    def always(self, do: Callable[[], object]) -> Self:
        """Whether it succeeds or fails, and before the outcome is passed on."""
        self.on_end.append(do)
        return self

    def then(self, receive: Callable[[T], object]) -> Self:
        self.on_value.append(receive)
        return self

    def otherwise(self, receive: Callable[[Exception], object]) -> Self:
        self.on_error.append(receive)
        return self


class Lane(Enum):
    """The jobs of a lane run one at a time."""

    LOCAL = auto()
    ONLINE = auto()
    LOOKUP = auto()
    """One question online, which must not wait for a fetch."""
    BACKGROUND = auto()
    """Long work that nothing waits for."""


class Job(Reply[T]):
    def __init__(self, title: str, op: Callable[[ops.Profile], T], lane: Lane, agreed: bool = False) -> None:
        super().__init__()
        self.title, self.op, self.lane, self.agreed = title, op, lane, agreed
        self.step = JobProgress("Waiting")
        self.on_step: Callable[[JobProgress], object] = lambda step: None
        self.cancelled = False
        self.changes_lists = True
        self.run: _Run | None = None
        self.advance = 0.0
        """From 0 towards 1. It only rises."""
        self._fraction = self._floor = 0.0

    def take_step(self, step: JobProgress) -> None:
        """A job may count each stage from zero, and never says how many follow, so each fills most of what is left."""
        self.step = step
        if step.total:
            fraction = min(step.done / step.total, 1)
            if fraction < self._fraction:
                self._floor = self.advance
            self._fraction = fraction
            self.advance = self._floor + (1 - self._floor) * _STAGE_SHARE * fraction
        self.on_step(step)


class _Run:
    """A job's process, and the thread that listens to it."""

    def __init__(self, home: Path, job: Job[Any], hear: Callable[[JobProgress | Outcome], None]) -> None:
        reports, their_reports = _SPAWN.Pipe(duplex=False)
        their_orders, self._orders = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(
            target=child.main, args=(home, job.op, job.agreed, their_reports, their_orders)
        )
        self._process.start()
        their_reports.close()
        their_orders.close()
        self._listener = threading.Thread(target=self._listen, args=(reports, hear), daemon=True)
        self._listener.start()

    def ask_to_stop(self) -> None:
        with suppress(OSError):
            self._orders.send(None)

    def kill(self) -> None:
        self._process.kill()

    def wait(self) -> None:
        self._listener.join()
        self._orders.close()

    def _next(self, reports: Connection) -> Any:
        # On Windows, a process that is killed while it starts leaves its end of the pipe open.
        wait([reports, self._process.sentinel])
        if not reports.poll():
            raise EOFError
        return reports.recv()

    def _listen(self, reports: Connection, hear: Callable[[JobProgress | Outcome], None]) -> None:
        with reports:
            try:
                while isinstance(message := self._next(reports), JobProgress):
                    hear(message)
            except (EOFError, OSError):
                why = "The job ended before it was done, perhaps for lack of memory. Nothing was lost."
                message = Outcome(error=SpinshelfError(why))
        # A large process takes a while to go, and it is better that this thread waits than the GUI's.
        self.kill()
        self._process.join()
        hear(message)


class Tasks(QObject):
    failed = Signal(object)
    jobs_changed = Signal()
    _heard = Signal(object, object)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.every_job: list[Job[Any]] = []
        self._profile: ops.Profile | None = None
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="profile")
        self.awaited = 0
        """How many ops the worker thread has yet to answer."""
        self._closed = False
        self._heard.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        # One paint takes the interpreter hundreds of times, and waits this long for a busy worker each time.
        sys.setswitchinterval(0.0002)
        # The collector runs on whichever thread allocates, and only this one may destroy Qt's objects.
        gc.disable()
        self._collector = QTimer(self, interval=10_000)
        # A full collection walks the whole library, which is a pause that can be felt.
        generations = cycle([1] * 29 + [2])
        self._collector.timeout.connect(lambda: gc.collect(next(generations)))
        self._collector.start()

    @property
    def jobs(self) -> list[Job[Any]]:
        """Those that a view, or further work, may wait for."""
        return [job for job in self.every_job if job.lane is not Lane.BACKGROUND]

    @property
    def idle(self) -> bool:
        return not (self.awaited or self.jobs or any(pause.isActive() for pause in self.findChildren(Pause)))

    def run(
        self, op: Callable[Concatenate[ops.Profile, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Reply[T]:
        return self._submit(lambda: op(self._opened(), *args, **kwargs))

    def run_closed(self, work: Callable[[], T]) -> Reply[T]:
        """Runs `work` while the database is closed, as it must be to be replaced or if it is damaged."""

        def closed_first() -> T:
            self._close_profile()
            return work()

        return self._submit(closed_first)

    def start(
        self,
        title: str,
        op: Callable[[ops.Profile], T],
        lane: Lane = Lane.LOCAL,
        agreed: bool = False,
        changes_lists: bool = True,
    ) -> Job[T]:
        """Queues an operation, which must be picklable. `agreed` is consent to go online for this job alone."""
        job = Job(title, op, lane, agreed)
        job.changes_lists = changes_lists
        self.every_job.append(job)
        self._advance()
        return job

    @property
    def changing(self) -> list[Job[Any]]:
        """The jobs that a list may wait for. One such as a backup ends without any list being read again."""
        return [job for job in self.jobs if job.changes_lists]

    def cancel(self, job: Job[Any], milliseconds_to_obey: int = 2_000) -> None:
        job.cancelled = True
        if job.run:
            job.run.ask_to_stop()
            # PySide 6.8.0 does not keep a bound method's object alive, and crashes once it is gone.
            QTimer.singleShot(milliseconds_to_obey, self, partial(_Run.kill, job.run))
            self.jobs_changed.emit()
        else:
            self._receive(job, Outcome(error=Cancelled()))

    def end_jobs(self) -> None:
        """Ends them at once and without a reply. Their transactions roll back."""
        jobs, self.every_job = self.every_job, []
        for job in jobs:
            if job.run:
                job.run.kill()
                job.run.wait()
        self.jobs_changed.emit()

    def close(self) -> None:
        """Returns once no process is left, and every change that the user made is stored."""
        if self._closed:
            return
        self._closed = True
        self.end_jobs()
        self._worker.submit(self._close_profile)
        self._worker.shutdown()
        for timer in self.findChildren(QTimer):
            timer.stop()
        gc.enable()

    def _opened(self) -> ops.Profile:
        self._profile = self._profile or ops.Profile(self.home, auto_refresh=False)
        return self._profile

    def _close_profile(self) -> None:
        if self._profile:
            self._profile.close()
            self._profile = None

    def _submit(self, work: Callable[[], T]) -> Reply[T]:
        reply = Reply[T]()

        def answer() -> None:
            self._heard.emit(reply, Outcome() if reply.dropped else child.attempt(self.home, work))

        if not self._closed:
            self.awaited += 1
            self._worker.submit(answer)
        return reply

    def _advance(self) -> None:
        for lane in Lane:
            job = next((job for job in self.every_job if job.lane is lane), None)
            if job and not job.run and not self._closed:
                job.step = JobProgress("Starting")
                job.run = _Run(self.home, job, partial(self._heard.emit, job))
        self.jobs_changed.emit()

    def _receive(self, reply: Reply[Any], message: JobProgress | Outcome) -> None:
        if self._closed or (isinstance(reply, Job) and reply not in self.every_job):
            return
        if isinstance(message, JobProgress):
            assert isinstance(reply, Job)
            reply.take_step(message)
            self.jobs_changed.emit()
            return
        if isinstance(reply, Job):
            self.every_job.remove(reply)
            if reply.run:
                reply.run.wait()
            if reply.cancelled and message.error:
                message = Outcome(error=Cancelled())
            self._advance()
        else:
            self.awaited -= 1
        if not reply.dropped:
            self._deliver(reply, message)

    def _deliver(self, reply: Reply[Any], outcome: Outcome) -> None:
        for do in reply.on_end:
            do()
        if outcome.error is None:
            for receive in reply.on_value:
                receive(outcome.value)
        else:
            for report in reply.on_error or [self.failed.emit]:
                report(outcome.error)


class Latest:
    """A line of questions in which only the last one matters."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._reply: Reply[Any] = Reply()

    def ask(
        self, op: Callable[Concatenate[ops.Profile, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Reply[T]:
        self.drop()
        self._reply = self._tasks.run(op, *args, **kwargs)
        return self._reply

    def drop(self) -> None:
        self._reply.dropped = True


class Pause(QTimer):
    """Work that waits until the keys have been still for a moment. Each `start` begins the wait anew."""

    def __init__(self, tasks: Tasks, milliseconds: int, work: Callable[[], object]) -> None:
        super().__init__(tasks, singleShot=True, interval=milliseconds)
        self.timeout.connect(work)


class WhenFree(Pause):
    """Work that also lets every question which is on its way be answered first."""

    def __init__(self, tasks: Tasks, milliseconds: int, work: Callable[[], object]) -> None:
        super().__init__(tasks, milliseconds, lambda: self.start() if tasks.awaited else work())
