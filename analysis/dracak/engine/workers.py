"""Runs pieces of work in order, with more processes once a run has shown that it repays them."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_ALONE_SECONDS = 0.1
_WORTH_SECONDS = 1.5
_BATCH_SECONDS = 0.1
_MOST_WAITING = 256


def run_batch(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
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


def in_order(
    work: Callable[[Item], Answer], items: Sequence[Item], workers: int | None
) -> Generator[Answer, None, None]:
    """`work` of each item. This process is one of the workers; None means one for each core.

    It never waits for a helper: what a helper has not finished, or has failed at, it does itself.
    """
    began, item_seconds = time.perf_counter(), 0.0
    for done, item in enumerate(items):
        before, left = time.perf_counter(), len(items) - done
        if before - began > _ALONE_SECONDS and item_seconds * left > _WORTH_SECONDS and left > 1:
            workers = workers or _cores()
            if workers > 1:
                yield from _shared(work, items[done:], min(workers, left) - 1, item_seconds)
                return
        answer = work(item)
        # The first item also pays for tables and imports.
        item_seconds = (time.perf_counter() - before) / (1 if done else 20)
        yield answer


def _shared(
    work: Callable[[Item], Answer], left: Sequence[Item], helpers: int, item_seconds: float
) -> Iterator[Answer]:
    queue: deque[tuple[Sequence[Item], Future[list[Answer]]]] = deque()
    with _pool(helpers) as pool:
        while left or queue:
            has_room = left and len(queue) < _MOST_WAITING + 3 * helpers
            if queue and (queue[0][1].done() or not has_room):
                yield from _collected(work, *queue.popleft())
                continue
            size = max(1, min(int(_BATCH_SECONDS / item_seconds), len(left) // (4 * helpers)))
            batch, left = left[:size], left[size:]
            if left and sum(not future.done() for _, future in queue) < 3 * helpers:
                with suppress(BrokenExecutor):
                    queue.append((batch, pool.submit(run_batch, work, batch)))
                    continue
            before = time.perf_counter()
            queue.append((batch, Future()))
            queue[-1][1].set_result(run_batch(work, batch))
            item_seconds = max(1e-6, (time.perf_counter() - before) / len(batch))


def _collected(
    work: Callable[[Item], Answer], batch: Sequence[Item], future: "Future[list[Answer]]"
) -> Iterator[Answer]:
    for place, item in enumerate(batch):
        if future.done() and not future.exception():
            yield from future.result()[place:]
            return
        yield work(item)
