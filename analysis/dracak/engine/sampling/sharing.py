"""Fights that differ only in how many foes there are share their tables, which are most of a short run's work.

What is drawn from a table does not depend on what else is in it, so sharing changes no result.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.sampling.kernels import DirectKernel

_MOST_KEPT = 4
_kept: dict[tuple[object, ...], DirectKernel] = {}
_lock = Lock()


@contextmanager
def shared_kernel(cast: EncodedCast) -> Iterator[DirectKernel]:
    """For a fight under listed policies and a fair GM. Nobody else has the kernel until the block ends."""
    written = cast.scenario.model_dump_json(
        exclude_unset=True, exclude={"values": True, "foes": {"__all__": {"count"}}}
    )
    functions = tuple(policy.function for policy in cast.policies)
    key = written, functions, cast.can_have_idle_foes, min(len(cast.foes), 2)
    with _lock:
        kernel = _kept.pop(key, None)
    if kernel:
        kernel.tables.recast(cast)
    yield (kernel := kernel or DirectKernel(cast))
    with _lock:
        _kept[key] = kernel
        while len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
