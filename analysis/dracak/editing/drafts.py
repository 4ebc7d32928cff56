"""A file that is being edited. Each change goes to disk at once, beside the file, so that a restart loses nothing."""

import hashlib
import json
import time
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from dracak import limits
from dracak.confinement import OWN_FOLDER, own_folder_in
from dracak.errors import InputError
from dracak.outputs import write_whole
from dracak.scenario.toml_file import read_text
from dracak.translation import _

_MOST_STEPS, _MOST_LETTERS = 200, 4_000_000
_ONE_STEP_SECONDS = 1.5


class Draft:
    """`name` is the file's path within `folder`. The file itself is written only by `save`."""

    def __init__(self, folder: Path, name: str, text: str, on_disk: str | None) -> None:
        self.folder, self.name, self.text = folder, name, text
        self.start = text
        """What the figures are set beside."""
        self.on_disk = on_disk
        """The file as it was last read or written; None if it is yet to be saved."""
        self.earlier: list[str] = []
        self.later: list[str] = []
        self._typing: tuple[object, float] = None, 0

    @classmethod
    def open(cls, folder: Path, name: str) -> "Draft":
        """As it was left, or else from the file."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads(_kept_at(folder, name).read_text(encoding="utf-8"))
            draft = cls(folder, name, kept["text"], kept["on_disk"])
            draft.start, draft.earlier, draft.later = kept["start"], kept["earlier"], kept["later"]
            if draft.is_saved:
                # With nothing left unsaved, the work starts anew from the file as it is now.
                draft.take_the_file()
                draft.start = draft.text
            return draft
        text = read_text(folder / name, limits.FILE_BYTES)
        return cls(folder, name, text, text)

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @property
    def is_saved(self) -> bool:
        return self.text == self.on_disk

    def change(self, text: str, typed_in: object = None) -> None:
        """What is typed in one place without a pause is undone in one step."""
        if text == self.text:
            return
        place, when = self._typing
        if typed_in is None or typed_in != place or time.monotonic() - when > _ONE_STEP_SECONDS:
            self.earlier = [*self.earlier[1 - _MOST_STEPS :], self.text]
            while len(self.earlier) > 1 and sum(map(len, self.earlier)) > _MOST_LETTERS:
                del self.earlier[0]
        self.text, self.later, self._typing = text, [], (typed_in, time.monotonic())
        self.keep()

    def undo(self) -> None:
        self._step(self.earlier, self.later)

    def redo(self) -> None:
        self._step(self.later, self.earlier)

    def _step(self, towards: list[str], behind: list[str]) -> None:
        if towards:
            behind.append(self.text)
            self.text, self._typing = towards.pop(), (None, 0)
            self.keep()

    def start_here(self) -> None:
        self.start = self.text
        self.keep()

    def changed_outside(self) -> str | None:
        """The file's text, if something else has changed it. One that is gone is simply no longer saved."""
        if not self.path.exists():
            self.on_disk = None
            return None
        text = read_text(self.path, limits.FILE_BYTES)
        return None if text == self.on_disk else text

    def take_the_file(self) -> None:
        """What was here before is one undo away."""
        if (text := self.changed_outside()) is not None:
            self.on_disk = text
            self.change(text)
            self.keep()

    def save(self) -> None:
        if self.changed_outside() not in (None, self.text):
            raise InputError(_("{file} was changed by another program, and is left as it is.", file=self.name))
        write_whole(self.path, self._as_the_file_is_kept())
        self.on_disk, self._typing = self.text, (None, 0)
        self.keep()

    def _as_the_file_is_kept(self) -> bytes:
        """With its line endings and its byte-order mark."""
        before = self.path.read_bytes() if self.path.exists() else b""
        text = self.text.replace("\n", "\r\n") if b"\r\n" in before else self.text
        return text.encode("utf-8-sig" if before.startswith(BOM_UTF8) else "utf-8")

    def save_as(self, name: str) -> "Draft":
        """The work goes on in the copy, with the same start and history. No file is ever replaced."""
        if is_drafted(self.folder, name):
            raise InputError(_("{file} is the name of work that is not saved yet; choose another.", file=name))
        write_whole(self.folder / name, self.text.encode(), replace=False)
        copy = Draft(self.folder, name, self.text, self.text)
        copy.start, copy.earlier = self.start, list(self.earlier)
        copy.keep()
        return copy

    def keep(self) -> None:
        keys = ("name", "text", "start", "on_disk", "earlier", "later")
        own_folder_in(self.folder)
        write_whole(_kept_at(self.folder, self.name), json.dumps({key: getattr(self, key) for key in keys}).encode())

    def discard(self) -> None:
        _kept_at(self.folder, self.name).unlink(missing_ok=True)


def _kept_at(folder: Path, name: str) -> Path:
    return folder / OWN_FOLDER / f"draft-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:24]}.json"


def unsaved_in(folder: Path) -> list[str]:
    """The names of the drafts that differ from their files, the latest first."""
    names = []
    for path in sorted((folder / OWN_FOLDER).glob("draft-*.json"), key=lambda path: -path.stat().st_mtime):
        with suppress(OSError, ValueError, KeyError, TypeError):
            kept = json.loads(path.read_text(encoding="utf-8"))
            names += [kept["name"]] * (kept["text"] != kept["on_disk"] or not (folder / kept["name"]).exists())
    return names


def is_drafted(folder: Path, name: str) -> bool:
    return name in unsaved_in(folder) and not (folder / name).exists()
