"""Runs the app's calculations in processes of their own, so that the page never waits and each can be stopped."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import psutil

from dracak.confinement import confined_to
from dracak.engine.garbage import collect_rarely
from dracak.errors import InputError
from dracak.translation import N_, _, current, language, translated

Work = Callable[..., Iterator[Any]]
"""It takes a function to report progress to, then its own arguments, and yields its answer in parts."""
_POLL_SECONDS, _PROGRESS_SECONDS = 0.02, 0.1
_NICENESS = 5
_GRACE_SECONDS = 1.0
"""A job that has not come to a stop by then is killed, at the cost of what its process had cached."""
_DIED = N_("The calculation stopped short, perhaps for want of memory. Try a smaller fight.")


class Job:
    """`on_change` is called in the event loop, with each part of the answer or with None for any other news."""

    def __init__(self, work: Work, arguments: tuple[Any, ...], on_change: Callable[[Any], None]) -> None:
        self.request = work, arguments, current()
        self.state: Literal["waiting", "running", "done", "failed", "cancelled"] = "waiting"
        self.progress: tuple[str, int, int] | None = None
        self.error = ""
        self._on_change, self._loop = on_change, asyncio.get_running_loop()

    @property
    def is_going(self) -> bool:
        return self.state in ("waiting", "running")

    def cancel(self) -> None:
        if self.is_going:
            self.state = "cancelled"

    def post(self, kind: str, content: Any = None) -> None:
        with suppress(RuntimeError):  # The app is closing.
            self._loop.call_soon_threadsafe(self._take, kind, content)

    def _take(self, kind: Any, content: Any) -> None:
        if not self.is_going:
            return
        if kind == "progress":
            self.progress = content
        elif kind != "part":
            self.state, self.error = kind, content or ""
        self._on_change(content if kind == "part" else None)


class Lane:
    """One process, which takes its jobs in turn and keeps its caches from one to the next."""

    def __init__(self, folder: Path, warm_up: Work | None = None, is_urgent: bool = False) -> None:
        self._settings = folder, warm_up, is_urgent
        self._queue = ThreadPoolExecutor(1)
        self._process: Any = None
        self._is_closed = False

    def prepare(self) -> None:
        self._queue.submit(self._start)

    def submit(self, work: Work, *arguments: Any, on_change: Callable[[Any], None]) -> Job:
        self._queue.submit(self._follow, job := Job(work, arguments, on_change))
        return job

    def close(self) -> None:
        self._is_closed = True
        self._queue.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()

    def _start(self) -> None:
        if self._is_closed or (self._process and self._process.is_alive()):
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._stop = context.RawValue("b", False)
        self._process = context.Process(target=_serve, args=(theirs, self._stop, *self._settings))
        self._process.start()
        theirs.close()

    def _follow(self, job: Job) -> None:
        if not job.is_going:
            return
        try:
            self._start()
            self._stop.value = False
            self._pipe.send(job.request)
            if not self._relay(job):
                self._process.kill()
                self._process.join()
                self._start()
        except (EOFError, OSError):
            self._process.join(_GRACE_SECONDS)
            with language(job.request[-1]):
                job.post("failed", translated(_DIED))

    def _relay(self, job: Job) -> bool:
        """Whether the job came to an end, or stopped when it was asked to."""
        deadline, has_begun = None, False
        while deadline is None or time.monotonic() < deadline:
            if self._pipe.poll(_POLL_SECONDS):
                kind, content = self._pipe.recv()
                job.post(kind, content)
                has_begun = True
                if kind in ("done", "failed", "cancelled"):
                    return True
            if not job.is_going:
                self._stop.value = True
                # A process that is still starting would gain nothing from being started again.
                deadline = deadline or (time.monotonic() + _GRACE_SECONDS if has_begun else None)
        return False


class _CancelledError(BaseException):
    """It is raised only where a job reports progress, so that no cache is left half filled."""


def _serve(pipe: Any, stop: Any, folder: Path, warm_up: Work | None, is_urgent: bool) -> None:
    with suppress(psutil.AccessDenied):  # It may be lower already.
        if not is_urgent:
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    for _part in warm_up(lambda *_progress: None) if warm_up else ():
        pass
    with suppress(EOFError, OSError):
        while True:
            work, arguments, code = pipe.recv()
            with language(code), confined_to(folder):
                pipe.send(_do(work, arguments, pipe, stop))


def _end_with_the_app() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _do(work: Work, arguments: tuple[Any, ...], pipe: Any, stop: Any) -> tuple[str, str]:
    reported = 0.0

    def send(kind: str, content: Any) -> None:
        if stop.value:
            raise _CancelledError
        pipe.send((kind, content))

    def progress(what: str, done: int, total: int) -> None:
        nonlocal reported
        if stop.value or time.monotonic() - reported > _PROGRESS_SECONDS:
            reported = time.monotonic()
            send("progress", (what, done, total))

    try:
        send("running", None)
        for part in work(progress, *arguments):
            send("part", part)
    except _CancelledError:
        return "cancelled", ""
    except InputError as error:
        return "failed", str(error)
    except MemoryError:
        return "failed", translated(_DIED)
    except Exception as error:
        logging.exception("A calculation failed")
        return "failed", _("dracak ran into a fault of its own, not a mistake of yours: {error}", error=repr(error))
    return "done", ""
