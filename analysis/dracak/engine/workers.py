"""Runs numbered pieces of work in order, with more processes once a run has shown that it repays them."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_ALONE_SECONDS = 0.15
_WORTH_SECONDS = 1.5
_BATCH_SECONDS = 0.1
_MOST_WAITING = 256


class _Batch(NamedTuple, Generic[T]):
    items: range
    future: "Future[list[T]]"


def _run(work: Callable[[int], T], items: range) -> list[T]:
    return [work(item) for item in items]


@contextmanager
def _pool(helpers: int) -> Iterator[Executor]:
    # loky starts clean processes on every system, needs no __main__ guard, and can send a lambda.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(helpers, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})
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


def in_order(work: Callable[[int], T], count: int, workers: int | None) -> Generator[T, None, None]:
    """`work(0)`, `work(1)`... This process is one of the workers; None means one for each core.

    It never waits for a helper: what a helper has not finished, or has failed at, it does itself.
    """
    began, item_seconds, done = time.perf_counter(), 0.0, 0
    while done < count:
        before = time.perf_counter()
        if (
            before - began > _ALONE_SECONDS
            and item_seconds * (count - done) > _WORTH_SECONDS
            and count - done > 1
        ):
            workers = workers or _cores()
            if workers > 1:
                yield from _shared(work, range(done, count), workers - 1, item_seconds)
                return
        result = work(done)
        # The first item also pays for tables and imports.
        item_seconds, done = (time.perf_counter() - before) / (1 if done else 20), done + 1
        yield result


def _shared(work: Callable[[int], T], left: range, helpers: int, item_seconds: float) -> Iterator[T]:
    queue: deque[_Batch[T]] = deque()
    with _pool(min(helpers, len(left) - 1)) as pool:
        while left or queue:
            size = max(1, min(int(_BATCH_SECONDS / item_seconds), len(left) // (4 * helpers)))
            room = left and len(queue) < _MOST_WAITING + 2 * helpers
            if queue and (queue[0].future.done() or not room):
                items, future = queue.popleft()
                for place, item in enumerate(items):
                    if future.done() and not future.exception():
                        yield from future.result()[place:]
                        break
                    yield work(item)
                continue
            items, left = left[:size], left[size:]
            if len(left) and sum(not batch.future.done() for batch in queue) < 2 * helpers:
                with suppress(BrokenExecutor):
                    queue.append(_Batch(items, pool.submit(_run, work, items)))
                    continue
            before = time.perf_counter()
            queue.append(_Batch(items, Future()))
            queue[-1].future.set_result(_run(work, items))
            item_seconds = max(1e-6, (time.perf_counter() - before) / len(items))
