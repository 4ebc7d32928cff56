"""Keeps the library to one folder, for the app: what a page asks for must not reach the rest of the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from dracak.errors import InputError
from dracak.translation import _

OWN_FOLDER = ".dracak"
"""Within that folder, where dracak keeps unfinished work."""
_PACKAGE = Path(__file__).parent.resolve()
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    token = _folder.set(folder.resolve())
    try:
        yield
    finally:
        _folder.reset(token)


def confining_folder() -> Path | None:
    return _folder.get()


def check_readable(path: Path) -> None:
    """Links are followed first, so one that leads out of the folder is refused too."""
    real = Path(os.path.realpath(path))
    if (folder := _folder.get()) and not real.is_relative_to(folder) and not real.is_relative_to(_PACKAGE):
        raise InputError(_("{file}: lies outside the app's folder; copy it there", file=path.name))
