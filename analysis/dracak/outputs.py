"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from dracak.errors import InputError

PathLike = str | os.PathLike[str]
TABLE_ENDINGS = (".csv", ".xlsx")
CHART_ENDINGS = (".png", ".svg", ".pdf")
STUDY_ENDINGS = (*TABLE_ENDINGS, ".json", *CHART_ENDINGS)
RESULT_ENDINGS = (".json", ".xlsx")


def check_target(path: PathLike, endings: Iterable[str] = ()) -> Path:
    """Refuses a place that cannot be written, before any long work is done for it."""
    target, endings = Path(path), tuple(endings)
    if endings and target.suffix.lower() not in endings:
        raise InputError(f"{target}: the name must end in {' or '.join(endings)}")
    if os.path.isdir(target):
        raise InputError(f"{target}: this is a folder; give the name of a file")
    if not os.path.isdir(target.parent):
        raise InputError(f"{target}: there is no folder {target.parent}; create it first")
    return target


def write_whole(path: PathLike, content: bytes, *, replace: bool = True) -> Path:
    """Until the new content is all on disk, any earlier file stays as it was."""
    target = check_target(path)
    if not replace and os.path.lexists(target):
        raise InputError(f"{target}: this file already exists and is left as it is; choose another name")
    if os.path.exists(target) and not os.path.isfile(target):
        raise InputError(f"{target}: this is not an ordinary file; choose another name")
    final = Path(os.path.realpath(target))
    partial = final.with_name(f".{uuid4().hex}.part")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(final)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror}); is it open in another program?") from None
    finally:
        partial.unlink(missing_ok=True)
    return target
