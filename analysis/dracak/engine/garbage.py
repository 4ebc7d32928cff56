"""Python looks for garbage after every 700 new objects, and the trees of a study are millions that all stay."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 20_000


def collect_rarely() -> None:
    """For a process that is dracak's own."""
    first, *others = gc.get_threshold()
    gc.set_threshold(first and max(first, _NEW_OBJECTS), *others)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a while, in somebody else's program."""
    usual = gc.get_threshold()
    collect_rarely()
    # Of several threads, only the one that raised it puts it back.
    has_raised = gc.get_threshold() != usual
    try:
        yield
    finally:
        if has_raised:
            gc.set_threshold(*usual)
