"""Running trials on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from typing import Any

from dracak.engine.workers import Answer, Item, run_batch
from dracak.errors import InputError

_PATIENCE_SECONDS = 10
_MOST_BATCHES = 200


@contextmanager
def connected(scheduler: Any) -> Iterator[Executor]:
    """`scheduler` is an address, or a `dask.distributed` client that stays the caller's to close."""
    if hasattr(scheduler, "get_executor"):
        yield scheduler.get_executor(pure=False)
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('scheduler: Dask is not installed; in the clone, run pip install ".[cluster]"') from None
    try:
        client = Client(str(scheduler), timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"scheduler: no Dask scheduler answers at {scheduler!r}; check the address") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError(f"scheduler: {scheduler!r} has no workers; start one with dask worker") from None
        yield client.get_executor(pure=False)


def as_finished(
    executor: Executor, work: Callable[[Item], Answer], items: Sequence[Item]
) -> Generator[tuple[int, Answer], None, None]:
    """Each item's place and answer, as they come. Dask gives a lost worker's batches to another."""
    size = 1 + len(items) // _MOST_BATCHES
    batches = {executor.submit(run_batch, work, items[at : at + size]): at for at in range(0, len(items), size)}
    try:
        for future in as_completed(batches):
            yield from enumerate(future.result(), batches[future])
    finally:
        for future in batches:
            future.cancel()
