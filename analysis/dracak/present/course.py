"""Copying out the notebooks."""

import os
from pathlib import Path

from dracak.errors import InputError
from dracak.outputs import write_whole
from dracak.translation import _

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; an editable install has them at the top of the clone.
_HOMES = (_PACKAGE / "notebooks", _PACKAGE.parents[1] / "notebooks")


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Each target, and whether it was written; one that exists is not."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            _("{folder}: cannot be made a folder ({reason}); choose another name", folder=folder, reason=error.strerror)
        ) from None
    copied = {}
    for notebook in sorted(next(filter(Path.is_dir, _HOMES)).glob("*.ipynb")):
        target = folder / notebook.name
        copied[target] = not os.path.lexists(target)
        if copied[target]:
            write_whole(target, notebook.read_bytes(), replace=False)
    return copied
