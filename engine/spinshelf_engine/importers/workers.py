"""Processes for parsers in native code, which one file can crash, hang or make fill the memory."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.source import STAGE

Result = TypeVar("Result")

_SPAWN = multiprocessing.get_context("spawn")
_FILES_PER_WORKER = 40
_MOST_WORKERS = 4
_SECONDS_TO_START = 120


class Failure(NamedTuple):
    why: str
    is_lasting: bool = True
    """False if the fault may lie with the moment and not the file, as on a drive that is slow or away."""


def one(read: Callable[[Path], Result], file: Path, progress: Progress, seconds: int | None = None) -> Result:
    """`read` is a module's function. It raises `InputError` with a sentence about "it", the file."""
    ((_, reply),) = each(read, [file], progress, seconds)
    if isinstance(reply, Failure):
        raise InputError(f"{file.name} cannot be read. {reply.why}")
    return reply


def each(
    read: Callable[[Path], Result],
    files: Sequence[Path],
    progress: Progress,
    seconds: int | None = None,
    stage: str = STAGE,
) -> Generator[tuple[Path, Result | Failure], None, None]:
    """What `read` makes of every file, in the order in which they finish."""
    waiting, done = list(reversed(files)), 0
    most = min(_MOST_WORKERS, os.cpu_count() or 1, 1 + len(files) // _FILES_PER_WORKER)
    workers: list[_Worker] = []
    try:
        while done < len(files):
            while waiting and len(workers) < most:
                workers.append(_Worker(read, seconds or limits.WORKER_SECONDS))
            progress(stage, done, len(files))
            ready = wait([worker.pipe for worker in workers], timeout=0.2)
            for worker in [each for each in workers if each.pipe in ready or each.is_overdue()]:
                file, reply, is_alive = worker.file, *worker.reply()
                if is_alive and waiting:
                    worker.ask(waiting.pop())
                else:
                    workers.remove(worker)
                    worker.stop()
                if file:
                    done += 1
                    yield file, reply
                elif not is_alive:
                    raise InputError(
                        "The process that reads such files could not be started. Install Spinshelf again."
                    )
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, read: Callable[[Path], Any], seconds: int) -> None:
        self._seconds = seconds
        self.pipe, theirs = _SPAWN.Pipe()
        self.file: Path | None = None
        """None until it has said that it is ready."""
        self._deadline = time.monotonic() + _SECONDS_TO_START
        self._process = _SPAWN.Process(target=_serve, args=(read, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def ask(self, file: Path) -> None:
        self.file, self._deadline = file, time.monotonic() + self._seconds
        with suppress(OSError):
            self.pipe.send(file)

    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def reply(self) -> tuple[Any, bool]:
        """Its answer, and whether it can take another file."""
        try:
            if self.pipe.poll():
                return self.pipe.recv(), True
        except (EOFError, OSError):
            memory = limits.WORKER_MEMORY_BYTES // 2**20
            return Failure(
                f"It crashed its reader, or needs more than the limit of {memory} MB of memory."
            ), False
        return Failure(f"Reading it takes longer than the limit of {self._seconds} seconds.", False), False

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(read: Callable[[Path], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Native code reports its own death on the user's terminal.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _cap_memory()
    reply: Any = None
    with suppress(EOFError, OSError):
        while True:
            pipe.send(reply)
            file = pipe.recv()
            try:
                reply = read(file)
            except InputError as error:
                reply = Failure(str(error))
            except OSError as error:
                reply = Failure(f"It cannot be read: {error.strerror or 'it is missing'}.", False)
            except Exception:
                os._exit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _cap_memory() -> None:
    """macOS enforces no such limit, so there the time limit alone applies."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        kernel.SetErrorMode(0x3)  # A crash ends the process without asking the user.
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with JOB_OBJECT_LIMIT_PROCESS_MEMORY and ProcessMemoryLimit.
        information = (ctypes.c_uint64 * 18)()
        information[2], information[14] = 0x100, limits.WORKER_MEMORY_BYTES
        kernel.SetInformationJobObject(job, 9, information, ctypes.sizeof(information))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        import resource

        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (in_use + limits.WORKER_MEMORY_BYTES,) * 2)
