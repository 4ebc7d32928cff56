"""Runs pieces of work in order, with more processes once a run has shown that it repays them."""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from dracak.engine.garbage import collect_rarely

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_ALONE_SECONDS = 0.1
_WORTH_SECONDS = 1.5
_BATCH_SECONDS = 0.1
_MOST_WAITING = 256
_WATCH_SECONDS = 0.2


def run_batch(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
    return [work(item) for item in items]


def end_with(parent: int) -> None:
    """Runs in each helper. A parent that is killed cannot stop them, and they would hold its pipes open."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _prepare(parent: int) -> None:
    collect_rarely()
    end_with(parent)


@contextmanager
def _pool(helpers: int) -> Iterator[Executor]:
    # loky starts clean processes on every system, needs no __main__ guard, and can send a lambda.
    from loky import ProcessPoolExecutor

    # It starts a helper afresh whose caches have grown, which loses nothing and is no news to a designer.
    warnings.filterwarnings("ignore", "A worker (was restarted|stopped) while")
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pool = ProcessPoolExecutor(helpers, initializer=_prepare, initargs=(os.getpid(),), env=one_thread)
    try:
        # Processes started while Ctrl-C is ignored go on ignoring it, which leaves it to this one.
        with ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
            pool.submit(int)
        yield pool
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _may_have_children() -> bool:
    """A daemon, such as a worker of `multiprocessing.Pool`, may not."""
    from multiprocessing import current_process

    return not current_process().daemon


class Workers:
    """This process, and helpers that last until `stack` closes. A `count` of None means one for each core."""

    def __init__(self, count: int | None, stack: ExitStack) -> None:
        self.count, self._stack = count, stack
        self._pool: Executor | None = None
        self._helpers_are_up = False
        self._spent = self._item_seconds = 0.0

    def in_order(self, work: Callable[[Item], Answer], items: Sequence[Item]) -> Iterator[Answer]:
        """`work` of each item. What a helper has failed at, or is slow to start on, this process does itself."""
        queue: deque[tuple[Sequence[Item], Future[list[Answer]]]] = deque()
        while items or queue:
            helpers = self._helpers(len(items))
            pending = [place for place, (_, future) in enumerate(queue) if not future.done()]
            if queue and queue[0][1].done():
                batch, future = queue.popleft()
                yield from self._itself(work, batch).result() if future.exception() else future.result()
            elif items and len(queue) < _MOST_WAITING + 2 * helpers:
                fitting = int(_BATCH_SECONDS / self._item_seconds) if helpers else 1
                size = max(1, min(fitting, len(items) // (4 * helpers or 1)))
                batch, items = items[:size], items[size:]
                sent = (
                    self._sent(work, batch) if len(items) > len(pending) // 2 and len(pending) < 2 * helpers else None
                )
                queue.append((batch, sent or self._itself(work, batch)))
            elif self._helpers_are_up and len(pending) <= helpers:
                wait([queue[0][1]])
            else:
                place = pending[0 if items else -1]
                queue[place] = queue[place][0], self._itself(work, queue[place][0])

    def _helpers(self, items_left: int) -> int:
        expected = self._spent + self._item_seconds * items_left
        if not self._pool and items_left > 1 and self._spent > _ALONE_SECONDS and expected > _WORTH_SECONDS:
            self.count = (self.count or _cores()) if _may_have_children() else 1
            if self.count > 1:
                self._pool = self._stack.enter_context(_pool(self.count - 1))
        return self.count - 1 if self._pool and self.count else 0

    def _itself(self, work: Callable[[Item], Answer], batch: Sequence[Item]) -> "Future[list[Answer]]":
        began, done = time.perf_counter(), Future[list[Answer]]()
        done.set_result(run_batch(work, batch))
        took = max(1e-6, time.perf_counter() - began)
        # The very first item also pays for tables and imports.
        self._item_seconds = took / len(batch) / (1 if self._spent or took > _WORTH_SECONDS else 20)
        self._spent += took
        return done

    def _sent(self, work: Callable[[Item], Answer], batch: Sequence[Item]) -> "Future[list[Answer]] | None":
        assert self._pool
        try:
            future = self._pool.submit(run_batch, work, batch)
        except BrokenExecutor:
            return None
        future.add_done_callback(lambda _future: setattr(self, "_helpers_are_up", True))
        return future
