"""Keeps the library to one folder, for the app: what a page asks for must not reach the rest of the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from dracak.errors import InputError
from dracak.translation import _

OWN_FOLDER = ".dracak"
"""Within that folder, where dracak keeps unfinished work."""
_PACKAGE = Path(__file__).parent.resolve()
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)
_read: ContextVar[set[Path] | None] = ContextVar("read", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[set[Path]]:
    """It gives the files of the folder that are asked for within the block."""
    read: set[Path] = set()
    folder_token, read_token = _folder.set(folder.resolve()), _read.set(read)
    try:
        yield read
    finally:
        _folder.reset(folder_token)
        _read.reset(read_token)


def confining_folder() -> Path | None:
    return _folder.get()


def own_folder_in(folder: Path) -> Path:
    """It is made if need be. A link there could lead what is written in it anywhere."""
    own = folder / OWN_FOLDER
    if any(path.is_symlink() for path in (own, *own.glob("*"))):
        raise InputError(_("{folder}: is a link or holds one; delete it", folder=own))
    with suppress(OSError):  # Writing a file there will say why not.
        own.mkdir(exist_ok=True)
    return own


def check_readable(path: Path, shipped_too: bool = True) -> None:
    """Links are followed first, so one that leads out of the folder is refused too."""
    if (folder := _folder.get()) is None or (read := _read.get()) is None:
        return
    real = Path(os.path.realpath(path))
    if real.is_relative_to(folder):
        read.add(real)
    elif not (shipped_too and real.is_relative_to(_PACKAGE)):
        raise InputError(_("{file}: lies outside the app's folder; copy it there", file=path.name))
