"""Running trials on a Dask cluster."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

from dracak.engine.sampling.workers import Answer, Item, run_batch
from dracak.errors import InputError
from dracak.translation import N_, _, current, language

Client = Any
"""A client of `dask.distributed`, which need not be installed."""

_PATIENCE_SECONDS = 10
_MOST_BATCHES = 200
_RESUME = N_("run the same study again, and it resumes where it stopped")
# Each is asked through the standard library, which a worker has whatever its dracak is.
_VERSIONS: dict[str, tuple[Callable[[str], object], str]] = {
    "dracak": (version, "dracak"),
    N_("rules version"): (resolve_name, "dracak.rules:RULES_VERSION"),
    N_("sampler version"): (resolve_name, "dracak.engine.sampling.blocks:SAMPLER_VERSION"),
}


@contextmanager
def connected(scheduler: Any) -> Iterator[Client]:
    """`scheduler` is an address, or a `dask.distributed` client that stays the caller's to close."""
    if hasattr(scheduler, "get_executor"):
        with _explained(scheduler):
            _check_workers(scheduler)
        yield scheduler
        return
    try:
        import distributed
    except ImportError:
        raise InputError(_('scheduler: Dask is not installed; in the clone, run pip install ".[cluster]"')) from None
    try:
        client = distributed.Client(str(scheduler), timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            _("scheduler: no Dask scheduler answers at {address!r}; check the address", address=scheduler)
        ) from None
    with _without_client_log(), client:
        with _explained(client):
            try:
                client.wait_for_workers(1, timeout=6 * _PATIENCE_SECONDS)
            except TimeoutError:
                raise InputError(
                    _("scheduler: {address!r} has no workers; start one with dask worker", address=scheduler)
                ) from None
            _check_workers(client)
        yield client


def as_finished(
    client: Client, work: Callable[[Item], Answer], items: Sequence[Item]
) -> Generator[tuple[int, Answer], None, None]:
    """Each item's place and answer, as they come. Dask gives a lost worker's batches to another."""
    from distributed import as_completed

    size, batches = 1 + len(items) // _MOST_BATCHES, {}
    checked = partial(_checked_batch, _own_versions(), current(), work)
    try:
        with _explained(client):
            for at in range(0, len(items), size):
                batches[client.submit(checked, tuple(items[at : at + size]), pure=False)] = at
            for future in as_completed(batches, loop=client.loop):
                yield from enumerate(future.result(), batches[future])
    finally:
        if batches and client.status == "running":
            with suppress(OSError):
                client.cancel(list(batches))


def _own_versions() -> dict[str, object]:
    return {what: ask(name) for what, (ask, name) in _VERSIONS.items()}


def _mismatch(what: str, theirs: object, ours: object) -> InputError:
    has = _("{what} {theirs}, not {ours}", what=_(what), theirs=theirs, ours=ours)
    if isinstance(theirs, Exception):
        has = _("no dracak that it can run")
    return InputError(_("scheduler: a worker has {has}; install the same dracak as here on every worker", has=has))


def _check_workers(client: Client) -> None:
    for what, (ask, name) in _VERSIONS.items():
        for theirs in client.run(ask, name, on_error="return").values():
            # A worker that has just gone gives no answer, and will do no work either.
            if theirs != ask(name) and not isinstance(theirs, OSError):
                raise _mismatch(what, theirs, ask(name))


def _checked_batch(
    versions: dict[str, object], code: str, work: Callable[[Item], Answer], items: Sequence[Item]
) -> list[Answer]:
    """Runs on a worker, which may have joined after the others were checked. It refuses in the caller's language."""
    with language(code):
        for what, own in _own_versions().items():
            if own != versions[what]:
                raise _mismatch(what, own, versions[what])
        return run_batch(work, items)


@contextmanager
def _explained(client: Client) -> Iterator[None]:
    """Turns the failures of a cluster into refusals."""
    from distributed import KilledWorker
    from distributed.comm.core import CommClosedError

    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
            raise InputError(
                _("scheduler: the connection to it was lost; once it is back, {resume}", resume=_(_RESUME))
            ) from None
        _check_workers(client)
        if isinstance(error, KilledWorker):
            raise InputError(
                _("scheduler: workers keep dying on one variant; see their logs, then {resume}", resume=_(_RESUME))
            ) from None
        if "deserialization" in str(error):
            raise InputError(_("scheduler: it cannot read the work; install the same dracak as here on it")) from None
        raise


@contextmanager
def _without_client_log() -> Iterator[None]:
    """Dask logs a traceback for the failures that `_explained` puts into one line."""
    logger = logging.getLogger("distributed.client")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
