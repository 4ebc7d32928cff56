"""The control for one value: a stepper for a number, a list to pick from for a word, a switch for yes or no."""

import re
from typing import TYPE_CHECKING, Any

from nicegui import ui

from dracak.app.editor.node import Node
from dracak.app.widgets import given
from dracak.editing.offers import words_on_offer
from dracak.editing.shapes import Shape
from dracak.editing.typed import as_typed, from_typed, stepped
from dracak.present.terms import dice
from dracak.scenario.paths import Keys
from dracak.scenario.vocabulary import labels
from dracak.translation import _

if TYPE_CHECKING:
    from dracak.app.editor.form import Form


class Control(Node):
    input: Any

    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str) -> None:
        super().__init__(form, keys, shape, name, f"field {shape.kind}")
        self._is_syncing, self._unanswered = False, 0
        with self.element:
            given(ui.label(self.name).classes("name"), title=self.description)
            self.input = given(self._make().classes("input"), aria_label=self.name)
            if self.description:
                ui.label(f"{self.name}: {self.description}").classes("hint")
        self.sync(is_foreign=True)
        self.input.on_value_change(form.tab.act(self._changed))

    def _make(self) -> Any:
        raise NotImplementedError

    def _show(self, value: Any) -> None:
        self.input.value = value

    def _changed(self) -> Any:
        return None if self._is_syncing else self._send(self.input.value)

    def _send(self, value: Any) -> Any:
        async def answered() -> None:
            try:
                await self.form.set(self.keys, value)
            finally:
                self._unanswered -= 1
                if not self.element.is_deleted:
                    self.sync(is_foreign=False)

        self._unanswered += 1
        return answered()

    @property
    def value(self) -> Any:
        return next((each for each in (self.written, self.in_force, self.shape.default) if each is not None), None)

    def sync(self, is_foreign: bool) -> None:
        # An answer to an earlier click must not undo a later one.
        if not (self._unanswered or self.form.session.is_typed_in(self)):
            self._is_syncing = True
            self._show(self.value)
            self._is_syncing = False


class Typed(Control):
    """It takes a formula or dice as well as a number, so it is a text box. Emptied, it goes back to the default."""

    def _make(self) -> ui.input:
        # A value given later is sent once the page has connected, and would replace what was typed until then.
        act, field = self.form.tab.act, ui.input(value=self._text_of(self.value)).props("outlined dense")
        field.on("blur", act(self._left)).on("keydown.enter", act(self._left))
        self._steppers: list[ui.button] = []
        if self.shape.kind in ("whole", "number", "chance"):
            for slot, icon, key, step in (("prepend", "remove", "down", -1), ("append", "add", "up", 1)):
                field.on(f"keydown.{key}.prevent", act(self._step, step))
                with field.add_slot(slot):
                    name = _("more") if step > 0 else _("less")
                    stepper = ui.button(icon=icon, on_click=act(self._step, step)).props("flat dense tabindex=-1")
                    self._steppers.append(given(stepper, aria_label=f"{self.name}: {name}"))
        return field

    @property
    def _typed(self) -> Any:
        return from_typed(self.input.value or "", self.shape)

    def _text_of(self, value: Any) -> str:
        text = as_typed(value, self.shape)
        return dice(text) if re.fullmatch(r"\d*d\d[\d+ -]*", text) else text

    def _show(self, value: Any) -> None:
        if value != self._typed or type(value) is not type(self._typed):
            self.input.value = self._text_of(value)
        is_a_number = stepped(value, self.shape, 1) is not None
        for stepper in self._steppers:
            stepper.set_visibility(is_a_number)
        is_worked_out = isinstance(value, str) and isinstance(self.in_force, int | float) and self.form.reading.subject
        suffix = f"= {as_typed(self.in_force, self.shape)}" if is_worked_out else ""
        given(self.input, suffix=suffix, placeholder="–")
        given(self.element, data_long=str(bool(self._steppers) and len(self.input.value or "") > 8).lower())

    def _changed(self) -> None:
        if not self._is_syncing:
            self.form.type_in(self, self._typed)

    def _left(self) -> Any:
        return self._send(None) if self._typed is None and self.value is not None else None

    def _step(self, step: int) -> Any:
        if (value := stepped(self._typed, self.shape, step)) is None:
            return None
        self._is_syncing = True
        self.input.value = as_typed(value, self.shape)
        self._is_syncing = False
        return self._send(value)


class Switch(Control):
    def _make(self) -> ui.switch:
        return ui.switch().props("dense")

    def _show(self, value: Any) -> None:
        self.input.value = value if isinstance(value, bool) else bool(self.in_force)


class Choice(Control):
    """One word, or several in order. What the file has is on offer even if it is wrong."""

    def _make(self) -> ui.select:
        is_open = not (self.shape.item or self.shape).choices and self.shape.kind != "flag"
        field = ui.select({}, multiple=self.shape.kind == "list", new_value_mode="add-unique" if is_open else None)
        field.props("outlined dense options-dense")
        return field.props("use-chips" if self.shape.kind == "list" else "clearable" * self.shape.is_optional)

    def _show(self, value: Any) -> None:
        options: dict[Any, str] = {True: _("yes"), False: _("no")}
        if self.shape.kind != "flag":
            words = (self.shape.item or self.shape).choices
            options = labels(words or words_on_offer(self.keys, self.form.in_force))
        if self.shape.kind == "list":
            value = [str(each) for each in (value if isinstance(value, list) else [value]) if each is not None]
        elif not isinstance(value, str | bool | None):
            value = str(value)
        options |= {each: str(each) for each in (value if isinstance(value, list) else [value]) if each not in options}
        options.pop(None, None)
        if options != self.input.options or value != self.input.value:
            self.input.set_options(options, value=value)
        given(self.element, data_empty=str(value in (None, [])).lower())


def control_for(form: "Form", keys: Keys, shape: Shape, name: str) -> Control:
    if shape.kind == "flag" and not shape.is_optional:
        return Switch(form, keys, shape, name)
    has_words = keys[-1] == "harm_kind" or (shape.item is not None and shape.item.kind in ("choice", "text"))
    return (Choice if shape.kind in ("choice", "flag") or has_words else Typed)(form, keys, shape, name)
