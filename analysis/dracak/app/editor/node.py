"""What every part of a form has: a place in the file, and a way to show a mistake there."""

from typing import TYPE_CHECKING, Any

from nicegui import ui

from dracak.app.widgets import box, capitalised, given
from dracak.editing.reading import at
from dracak.editing.shapes import Shape
from dracak.scenario.paths import Keys, dotted
from dracak.translation import translated

if TYPE_CHECKING:
    from dracak.app.editor.form import Form


class Node:
    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str, classes: str) -> None:
        self.form, self.keys, self.shape, self.name = form, keys, shape, capitalised(name)
        self.element = given(box(classes), data_path=dotted(keys))
        self._mistake: ui.label | None = None
        form.nodes.append(self)

    @property
    def written(self) -> Any:
        """As the file or its presets give it; None if they do not."""
        return at(self.form.reading.data, self.keys)

    @property
    def in_force(self) -> Any:
        return at(self.form.in_force, self.keys)

    @property
    def description(self) -> str:
        return translated(self.shape.description) if self.shape.description else ""

    def sync(self, is_foreign: bool) -> None:
        """Shows what the file says now. A foreign change is one that was not made in this form."""

    def reveal(self, keys: Keys) -> None:
        """Opens whatever hides this place, which lies within the node."""

    def mark(self, message: str) -> None:
        if message and not self._mistake:
            with self.element:
                self._mistake = given(ui.label().classes("mistake"), role="alert")
        if self._mistake:
            self._mistake.text = capitalised(message)
            self._mistake.set_visibility(bool(message))
            given(self.element, data_wrong=str(bool(message)).lower())
