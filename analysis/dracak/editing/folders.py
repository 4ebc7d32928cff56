"""The folder that the app works in: what can be opened there, and how new work gets a name."""

import os
import re
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path, PurePosixPath

from dracak.confinement import check_readable
from dracak.editing.drafts import Draft, is_drafted
from dracak.editing.shapes import SCENARIO
from dracak.editing.writing import Document
from dracak.errors import InputError
from dracak.outputs import write_whole
from dracak.scenario.fights import title_of
from dracak.scenario.loading import load
from dracak.scenario.model import Scenario
from dracak.scenario.presets import preset_names, preset_text
from dracak.scenario.sheets.books import book_at
from dracak.scenario.sheets.grids import ENDINGS as SHEET_ENDINGS
from dracak.scenario.vocabulary import label
from dracak.scenario.words import fold
from dracak.translation import _

ENDINGS = (".toml", *SHEET_ENDINGS)
_MOST_FOLDERS, _MOST_LISTED, _DEEPEST = 300, 200, 2
_NOT_IN_A_NAME = r'[<>:"|?*\\#\x00-\x1f]'


def files_in(folder: Path) -> list[str]:
    """Those that may be scenarios or workbooks, down to two folders deep."""

    def found() -> Iterator[str]:
        for place, inner, names in islice(os.walk(folder), _MOST_FOLDERS):
            within = Path(place).relative_to(folder)
            inner[:] = sorted(name for name in inner if name[0] != "." and len(within.parts) < _DEEPEST)
            # A spreadsheet program keeps a file that starts with ~ beside each one that is open.
            own = (name for name in sorted(names) if name.lower().endswith(ENDINGS) and name[0] not in ".~")
            yield from ((within / name).as_posix() for name in own if name != "pyproject.toml")

    return list(islice(found(), _MOST_LISTED))


def checked_name(folder: Path, name: str) -> str:
    """A name that came from a page. It must be that of an ordinary file within the folder."""
    path = PurePosixPath(name.strip())
    is_ordinary = not (path.is_absolute() or re.search(_NOT_IN_A_NAME, name) or any(p[0] == "." for p in path.parts))
    if not (is_ordinary and path.stem and path.suffix.lower() in ENDINGS):
        raise InputError(_("{file!r} is not the name of a scenario or a workbook in the app's folder.", file=name))
    check_readable(folder / path, shipped_too=False)
    return path.as_posix()


def name_beside(draft: Draft, typed: str) -> str:
    """For a copy. It stays beside the first, since the files that it uses are named from there."""
    name = PurePosixPath(typed.strip().replace("\\", "/")).name
    name = name if name.lower().endswith(".toml") else f"{name}.toml"
    return checked_name(draft.folder, str(PurePosixPath(draft.name).parent / name))


def names_like(name: str) -> Iterator[str]:
    """The name, and then the same with a number."""
    path = PurePosixPath(name)
    yield name
    yield from (str(path.with_stem(f"{path.stem}-{number}")) for number in count(2))


def _is_free(folder: Path, name: str) -> bool:
    return not (os.path.lexists(folder / name) or is_drafted(folder, name))


def free_name(folder: Path, name: str) -> str:
    return next(own for own in names_like(name) if _is_free(folder, own))


def new_draft(folder: Path, name: str, text: str) -> Draft:
    """Under a name that is free. Unsaved work that began from the same text goes on instead."""
    for free in names_like(checked_name(folder, name)):
        if is_drafted(folder, free):
            if (draft := Draft.open(folder, free)).start == text:
                return draft
        elif not os.path.lexists(folder / free):
            break
    (draft := Draft(folder, free, text, None)).keep()
    return draft


def draft_of(folder: Path, name: str) -> Draft:
    """A workbook is never written to: what is changed of it goes into a file of its own, which uses it."""
    path = PurePosixPath(name := checked_name(folder, name))
    if path.suffix.lower() == ".toml":
        return Draft.open(folder, name)
    text = _text_for_a_workbook(folder / path)
    for own in names_like(str(path.with_suffix(".toml"))):
        if _is_free(folder, own):
            return new_draft(folder, own, text)
        if path.name in (draft := Draft.open(folder, own)).text:
            break
    return draft


def _text_for_a_workbook(path: Path) -> str:
    """With both sides it is a game. With one, the first row of it meets an example."""
    book, document = book_at(path), Document("", SCENARIO)
    rows = {side: [row for own in book.of_the_side(side) for row in own.entries] for side in ("heroes", "foes")}
    if all(rows.values()) or not any(rows.values()):
        document.put(("use",), path.name)
    else:
        for side, example in (("heroes", "valecnik"), ("foes", "orc")):
            document.put((side,), [f"{path.name}#{rows[side][0].name}" if rows[side] else example])
    return document.text()


def text_of(scenario: Scenario) -> str:
    """A scenario that has no file, as the text of one."""
    if any(scenario.policy_for(hero).function for hero in scenario.heroes):
        raise InputError(_("The app runs no Python, so a policy that is a function cannot be opened in it."))
    (document := Document("", SCENARIO)).put((), scenario.written("json"))
    return document.text()


def copied_in(folder: Path, name: str, content: bytes) -> str:
    """Under a name that is free, unless the very same file is there already."""
    for free in names_like(checked_name(folder, re.sub(_NOT_IN_A_NAME, "_", PurePosixPath(name).name))):
        path = folder / free
        if path.is_file() and not path.is_symlink() and path.read_bytes() == content:
            break
        if _is_free(folder, free):
            write_whole(path, content, replace=False)
            break
    return free


def examples() -> list[str]:
    return [*preset_names("scenarios"), *preset_names("games")]


def example_draft(folder: Path, example: str) -> Draft:
    """A shipped scenario, as a file to change; or for the example game, a file that uses it."""
    if example in preset_names("games"):
        name, text = label(example, "games"), f'use = "{example}"\n'
    else:
        name, text = label(example, "scenarios"), preset_text("scenarios", example)
        # A title that only says who fights would go on saying so once others do.
        if title_of(shipped := load({"use": example})) == title_of(shipped.vary({"title": None})):
            (document := Document(text, SCENARIO)).put(("title",), None)
            text = document.text()
    return new_draft(folder, f"{fold(name).replace('_', '-')}.toml", text)
