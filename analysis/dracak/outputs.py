"""Writing a file whole or not at all, and never in place of a file of another kind."""

import errno
import json
import os
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from uuid import uuid4

from dracak import limits
from dracak.errors import InputError
from dracak.foreign import why_not
from dracak.translation import N_, _

PathLike = str | os.PathLike[str]
TABLE_ENDINGS = (".csv", ".xlsx")
CHART_ENDINGS = (".png", ".svg", ".pdf")
STUDY_ENDINGS = (*TABLE_ENDINGS, ".json", *CHART_ENDINGS)
PLAN_ENDINGS = (*STUDY_ENDINGS, ".toml")
RESULT_ENDINGS = (".json", ".xlsx")

SCENARIO, RESULT, STUDY, SCHEMA = N_("a scenario"), N_("a saved result"), N_("a saved study"), N_("a schema")
ROSTER = N_("heroes or foes")
_KIND_WRITTEN: dict[tuple[str, ...], str] = {RESULT_ENDINGS: RESULT, STUDY_ENDINGS: STUDY, PLAN_ENDINGS: STUDY}
_JSON_KEYS = {RESULT: {"format", "metrics"}, STUDY: {"study", "rows"}, SCHEMA: {"$schema", "$defs"}}
_SCENARIO_KEYS = {"heroes", "foes", "use", "classes", "bestiary"}

_CURES = {
    errno.EACCES: N_("choose a place that you may write to"),
    errno.EPERM: N_("choose a place that you may write to"),
    errno.EROFS: N_("choose a place that you may write to"),
    errno.ENOSPC: N_("free some space, or choose another disk"),
    errno.EDQUOT: N_("free some space, or choose another disk"),
    errno.ENAMETOOLONG: N_("choose a shorter name"),
}


def check_target(path: PathLike, endings: Iterable[str] = ()) -> Path:
    """Refuses a place that cannot be written, before any long work is done for it.

    With `endings` it also refuses to replace one of dracak's files that is not of the kind that has those endings.
    """
    target, endings = Path(path), tuple(endings)
    if endings and target.suffix.lower() not in endings:
        listing = _(" or ").join(endings)
        raise InputError(_("{target}: the name must end in {listing}", target=target, listing=listing))
    if os.path.isdir(target):
        raise InputError(_("{target}: this is a folder; give the name of a file", target=target))
    if os.path.exists(target) and not os.path.isfile(target):
        raise InputError(_("{target}: this is not an ordinary file; choose another name", target=target))
    if endings and (kind := kind_of(target)) and kind != _KIND_WRITTEN.get(endings):
        raise InputError(
            _("{target}: this file holds {kind} and is left as it is; choose another name", target=target, kind=_(kind))
        )
    with _explained(target), _draft_for(target) as draft:
        # A whole byte, since a full disk still takes an empty file.
        draft.write_bytes(b"\n")
        with suppress(FileNotFoundError):
            os.close(os.open(target, os.O_WRONLY))
    return target


def study_endings(kind: str) -> tuple[str, ...]:
    return PLAN_ENDINGS if kind == "plan" else STUDY_ENDINGS


def kind_of(path: PathLike) -> str | None:
    """Which of dracak's files this is, if any."""
    if not os.path.isfile(path):
        return None
    if _holds_combatants(Path(path)):
        return ROSTER
    with suppress(OSError, ValueError, RecursionError):
        if os.path.getsize(path) <= limits.RESULT_BYTES:
            text = Path(path).read_text(encoding="utf-8-sig")
            if text.lstrip().startswith("{"):
                keys = json.loads(text).keys()
                return next((kind for kind, needed in _JSON_KEYS.items() if needed <= keys), None)
            if _SCENARIO_KEYS & tomllib.loads(text).keys():
                return SCENARIO
    return SCENARIO if os.path.realpath(path).lower().endswith(".toml") else None


def _holds_combatants(path: Path) -> bool:
    if path.suffix.lower() in TABLE_ENDINGS:
        with suppress(InputError):
            return bool(resolve_name("dracak.scenario.sheets.books:book_at")(path).has_rosters)
    return False


def write_whole(path: PathLike, content: bytes, *, replace: bool = True) -> Path:
    """Until the new content is all on disk, any earlier file stays as it was. Its permissions are kept."""
    if not replace and os.path.lexists(path) and not os.path.isdir(path):
        raise InputError(
            _("{target}: this file already exists and is left as it is; choose another name", target=Path(path))
        )
    target = check_target(path)
    with _explained(target), _draft_for(target) as draft:
        with draft.open("xb") as file:
            if target.exists():
                _copy_permissions(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(os.path.realpath(target))
    return target


@contextmanager
def _draft_for(target: Path) -> Iterator[Path]:
    """A free name in the folder of the real file, with nothing left under it afterwards."""
    draft = Path(os.path.realpath(target)).with_name(f".{uuid4().hex}.part")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(earlier: Path, draft: Path) -> None:
    # Only root may give a file away, and some file systems have neither owners nor modes.
    if hasattr(os, "chown"):
        status = earlier.stat()
        with suppress(OSError):
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(earlier, draft)


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        folder = Path(os.path.realpath(target)).parent if os.path.islink(target) else target.parent
        if isinstance(error, FileNotFoundError | NotADirectoryError) and not os.path.isdir(folder):
            raise InputError(
                _("{target}: there is no folder {folder}; create it first", target=target, folder=folder)
            ) from None
        cure = _(_CURES[error.errno]) if error.errno in _CURES else _("choose another place")
        # Windows refuses a file that is open elsewhere as it does one that is read-only.
        if os.name == "nt" and isinstance(error, PermissionError) and os.path.exists(target):
            cure = _("close it if it is open in another program, or {cure}", cure=cure)
        raise InputError(
            _("{target}: cannot be written ({why}); {cure}", target=target, why=why_not(error), cure=cure)
        ) from None
