"""From what was named on the command line or in a notebook to a folder, and the file to open in it."""

import os
from pathlib import Path

from dracak.confinement import confined_to
from dracak.editing.folders import checked_name, example_draft, examples, new_draft, text_of
from dracak.errors import InputError
from dracak.scenario.loading import Source, load
from dracak.scenario.presets import preset_path
from dracak.translation import _


def folder_and_file(source: Source | None) -> tuple[Path, str]:
    """The name is empty for a folder. An example, or a scenario that has no file, becomes unsaved work."""
    here = Path.cwd()
    if source is None:
        return here, ""
    if not isinstance(source, str | os.PathLike):
        return here, new_draft(here, "scenario.toml", text_of(load(source))).name
    if os.path.isdir(source):
        return Path(source).resolve(), ""
    if os.path.isfile(source):
        with confined_to(folder := Path(source).resolve().parent):
            return folder, checked_name(folder, Path(source).resolve().name)
    if preset := preset_path("scenarios", str(source)) or preset_path("games", str(source)):
        return here, example_draft(here, preset.stem).name
    message = _(
        "{file}: there is no such file or folder; or name an example: {examples}",
        file=source,
        examples=", ".join(examples()),
    )
    raise InputError(message)
