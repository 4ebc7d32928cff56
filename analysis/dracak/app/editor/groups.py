"""The parts of a form that hold others: a table, a list of tables, and entries that go by name."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from nicegui import ui

from dracak.app.editor import captions
from dracak.app.editor.controls import control_for
from dracak.app.editor.node import Node
from dracak.app.widgets import aside, box, button, capitalised, focus, given, heading, icon_button
from dracak.editing.edits import amended_name, is_from_a_sheet, without_amendments
from dracak.editing.offers import PRESET_KINDS, abilities_for, first_value, rows_beside, with_preset
from dracak.editing.shapes import GAME, Shape, fields_of
from dracak.present.abilities import described
from dracak.scenario.games.game import SIDE_OF
from dracak.scenario.paths import OTHER_TRACK, SIDES, Keys
from dracak.scenario.presets import preset_names
from dracak.scenario.vocabulary import label, labels
from dracak.scenario.words import fold
from dracak.translation import _

if TYPE_CHECKING:
    from dracak.app.editor.form import Form

_SMALL = 6
"""A table with up to so many keys shows them all. A larger one shows its main keys and those that are given."""
_MAIN_KEYS = {
    "Hero": ("name", "stats", "attack", "weapon", "armour", *OTHER_TRACK, "abilities"),
    "Foe": ("name", "count", "weapon", "armour", *OTHER_TRACK, "abilities"),
    "Policy": ("base",),
    "Rules": ("dice", "strong", "weak", "trauma", "help", "first_aid", "retreat", "levelling"),
    "GM": ("hard", "story_only", "style"),
    "Danger": ("harm", "stat"),
    "BestPlay": ("aim",),
    "Effect": ("dealt", "taken", "complication"),
    "Cost": (),
    "Ability": (),
}
_FIRST_ENDURANCE = 6


def node_for(form: "Form", keys: Keys, shape: Shape, name: str) -> Node:
    if shape.kind == "table":
        return Group(form, keys, shape, name)
    if shape.kind == "named":
        return NamedEntries(form, keys, shape, name)
    return (Cards if shape.holds_tables else control_for)(form, keys, shape, name)


class Fold:
    """An expansion whose content is made when it is first opened, since most of a large form never is."""

    def __init__(self, form: "Form", keys: Keys, title: str, fill: Callable[[], object], classes: str) -> None:
        self._form, self._keys, self._fill, self._is_filled = form, keys, fill, False
        self.element = ui.expansion(title, on_value_change=form.tab.act(self._toggled)).classes(classes)
        given(self.element, dense=True, duration=120)
        self.element.value = keys in form.opened

    def _toggled(self) -> None:
        (self._form.opened.add if self.element.value else self._form.opened.discard)(self._keys)
        if self.element.value and not self._is_filled:
            self._is_filled = True
            with self.element:
                self._fill()


class Fields(Node):
    """The keys of one table."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape) -> None:
        super().__init__(form, keys, shape, "", "fields stats" if shape.table == "Stats" else "fields")
        with self.element:
            self._body = box("rows")
        self._build()

    def _fields(self) -> dict[str, Shape]:
        fields = dict(fields_of(self.shape, self.written))
        if self.form.reading.shape == GAME:
            fields.pop("count", None)  # A game's studies pick it.
        return fields

    def _wanted(self) -> list[str]:
        fields, written = self._fields(), self.written if isinstance(self.written, Mapping) else {}
        main = _MAIN_KEYS.get(self.shape.table, tuple(fields) if len(fields) <= _SMALL else ())
        own = [key for key, shape in fields.items() if shape.is_required or key in written]
        if self.shape.table == "Effect":  # What the chapter gives it.
            own += [key for key, value in (self.in_force or {}).items() if value and value != fields[key].default]
        if self.shape.table == "Ability" and "czech" in written:  # A shipped one is set by its parameters.
            own = [key for key in own if key not in ("name", "czech", "triggers")]
        wanted = dict.fromkeys(key for key in (*main, *own) if key in fields)
        return sorted(wanted, key=lambda key: fields[key].kind == "list" and fields[key].holds_tables)

    def _build(self) -> None:
        fields, self._shown = self._fields(), self._wanted()
        self._known, self._more = list(fields), None
        rest = [key for key in fields if key not in self._shown]

        def add(keys: list[str]) -> None:
            for key in keys:
                if key in OTHER_TRACK and OTHER_TRACK[key] in fields:
                    if key == "wounds":
                        HarmTrack(self.form, self.keys, self.shape)
                else:
                    within = self.shape.table if key in fields_of(self.shape) else "parameter"
                    node_for(self.form, (*self.keys, key), fields[key], label(key, within))

        with self._body.clear():
            add(self._shown)
            if rest:
                self._more = Fold(self.form, (*self.keys, ""), _("More settings"), lambda: add(rest), "more")

    def sync(self, is_foreign: bool) -> None:
        if list(self._fields()) != self._known or (is_foreign and not set(self._wanted()) <= set(self._shown)):
            self._build()

    def reveal(self, keys: Keys) -> None:
        key = keys[len(self.keys)] if len(keys) > len(self.keys) else None
        if self._more and key in self._known and key not in self._shown:
            self._more.element.value = True


class HarmTrack(Node):
    """A hero or foe has either wound boxes or endurance."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape) -> None:
        super().__init__(form, keys, shape, _("Harm track"), "track")
        self._track = ""
        with self.element:
            options = {key: capitalised(label(key, shape.table)) for key in ("wounds", "endurance")}
            self._toggle = ui.toggle(options, on_change=form.tab.act(self._switch))
            given(self._toggle.props("no-caps dense unelevated spread"), aria_label=self.name)
            self._body = box("rows")
        self.sync(is_foreign=True)

    def sync(self, is_foreign: bool) -> None:
        track = "endurance" if isinstance(self.written, Mapping) and "endurance" in self.written else "wounds"
        if track != self._track:
            self._track, keys, shape = track, (*self.keys, track), fields_of(self.shape)[track]
            with self._body.clear():
                if track == "wounds":
                    Fields(self.form, keys, shape)
                else:
                    control_for(self.form, keys, shape, label(track, self.shape.table))
        self._toggle.value = track

    def _switch(self) -> Any:
        if (track := self._toggle.value) == self._track:
            return None
        value = first_value(fields_of(self.shape)[track]) if track == "wounds" else _FIRST_ENDURANCE
        return self.form.set((*self.keys, track), value)


class Group(Node):
    """A table under its name. One that may be left out has a switch."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str) -> None:
        super().__init__(form, keys, shape, name, "group")
        self._is_there = False
        with self.element:
            with box("title"):
                given(heading(self.name, 2 if len(keys) == 1 else 3), title=self.description)
                self._switch = None
                if shape.is_optional:
                    self._switch = given(ui.switch(on_change=form.tab.act(self._switched)), aria_label=self.name)
                    self._switch.props("dense")
                elif shape.table in PRESET_KINDS:
                    self._presets()
            if self.description and (len(keys) == 1 or shape.is_optional):
                aside(self.description)
            self._body = box("inside")
        self.sync(is_foreign=True)

    def _presets(self) -> None:
        kind = PRESET_KINDS[self.shape.table]
        with button(_("Ready-made"), None, "auto_fix_high").props("dense flat", remove="outline"), ui.menu():
            is_added = self.shape.table == "Rules"
            aside(
                _("It is added to the rules that are here.") if is_added else _("It takes the place of what is here.")
            ).classes("q-pa-sm")
            for name in preset_names(kind):
                ui.menu_item(capitalised(label(name, kind)), self.form.tab.act(self._use, name))

    def _use(self, preset: str) -> Any:
        return self.form.set(self.keys, with_preset(self.written, self.shape, preset))

    def _switched(self) -> Any:
        if not self._switch or self._switch.value == self._is_there:
            return None
        return self.form.set(self.keys, first_value(self.shape) if self._switch.value else None)

    def sync(self, is_foreign: bool) -> None:
        is_there = not self.shape.is_optional or self.written is not None
        if is_there != self._is_there:
            self._is_there = is_there
            with self._body.clear():
                if is_there:
                    Fields(self.form, self.keys, self.shape)
        if self._switch:
            self._switch.value = is_there


class Card(Node):
    """One entry of a list, or one that goes by name, which opens to show its keys."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str, actions: Callable[[], object]) -> None:
        super().__init__(form, keys, shape, name, "entry")

        def fill() -> None:
            if shape.kind == "table":
                Fields(form, keys, shape)
            else:
                NamedEntries(form, keys, shape, "")
            with box("buttons actions"):
                actions()

        with self.element:
            self._fold = Fold(form, keys, self.name, fill, "card")
        if len(keys) == 2 and keys[0] in SIDE_OF:
            self._fold.element.on_value_change(form.tab.act(self._bring_into_the_fight))
        self.sync(is_foreign=True)

    def sync(self, is_foreign: bool) -> None:
        entry = self.written if isinstance(self.written, Mapping) else self.in_force
        title, caption = captions.of_an_entry(self.shape, entry, self.in_force if self.form.reading.subject else None)
        if self.form.reading.shape == GAME and len(self.keys) == 2 and amended_name(self.form.reading, self.keys):
            caption = _("{caption} (changed from the workbook)", caption=caption)
        self._fold.element.text = title or self.name
        given(self._fold.element, toggle_aria_label=title or self.name)
        # A mistake leaves the caption as it was, or the field that is being typed in would jump.
        if self.form.reading.subject:
            given(self._fold.element, caption=caption)

    def _bring_into_the_fight(self) -> None:
        """Or the figures of a game would not move with the class or monster that is being changed."""
        session = self.form.session
        if self._fold.element.value and session.reading.subject:
            session.choose(session.pick.showing(str(self.keys[0]), self.in_force["name"]))

    def reveal(self, keys: Keys) -> None:
        self._fold.element.value = True


def _small_button(text: str, icon: str, handler: Callable[[], None] | None) -> ui.button:
    return button(text, handler, icon).props("dense flat", remove="outline")


class Cards(Node):
    """A list of tables: heroes, abilities, the rounds of a script."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str) -> None:
        super().__init__(form, keys, shape, name, "group")
        self._item, self._count, self._is_changing = shape.item or Shape(), -1, False
        self._is_a_sheet = len(keys) == 1 and is_from_a_sheet(form.reading, str(keys[0]))
        with self.element:
            with box("title"):
                given(heading(self.name, 2 if len(keys) == 1 else 3), title=self.description)
                if not self._is_a_sheet:
                    self._adding()
            if self._is_a_sheet:
                aside(_("Add and remove rows in the workbook; this page follows it. Changes here leave it as it is."))
            elif len(keys) == 1 and keys[0] not in SIDES:
                aside(self.description)
            self._body = box("entries")
        if len(self._entries) == 1 and len(keys) == 1:
            form.opened.add((*keys, 0))
        self.sync(is_foreign=True)

    @property
    def _entries(self) -> list[Any]:
        is_ever_a_default = self.keys == ("situations",)
        entries = self.in_force if self.written is None and is_ever_a_default else self.written
        return entries if isinstance(entries, list) else []

    def _adding(self) -> None:
        act, kind = self.form.tab.act, PRESET_KINDS.get(self._item.table)
        blank = act(lambda: self._add(first_value(self._item, captions.numbered(self._item, len(self._entries) + 1))))
        adding = given(_small_button(_("Add"), "add", None if kind else blank), aria_label=f"{self.name}: " + _("add"))
        self._adding_button = adding
        if not kind:
            return

        async def offer() -> None:
            offers = await asyncio.to_thread(self._offers, kind)
            with menu.clear(), ui.list().props("dense").classes("offers"):
                ui.menu_item(_("One of your own"), blank)
                for name, words, use in offers:
                    with ui.menu_item(on_click=act(self._add, use)), ui.item_section():
                        ui.item_label(name)
                        ui.item_label(words).props("caption lines=2")
            menu.open()

        # It opens only once it is filled, or it would not know how much room it needs.
        with adding.on_click(act(offer)):
            menu = ui.menu().props("no-parent-event")

    def _offers(self, kind: str) -> list[tuple[str, str, str]]:
        """Each as its name, a line on it, and what to write in `use`."""
        if kind in SIDES:
            rows = [(name, use.partition("#")[0], use) for name, use in rows_beside(self.form.reading.path, kind)]
            presets = dict.fromkeys(preset_names(kind), "")
        else:
            side = "heroes" if self.keys[0] in ("heroes", "classes") else "foes"
            rows, presets = [], {name: described(ability) for name, ability in abilities_for(side).items()}
        shipped = [(capitalised(label(name, kind)), words, name) for name, words in presets.items()]
        return rows + sorted(shipped, key=lambda offer: fold(offer[0]))

    async def _add(self, entry: Any) -> None:
        self.form.opened.add(keys := (*self.keys, len(self._entries)))
        await self._change(keys, entry)

    async def _change(self, keys: Keys, entry: Any) -> None:
        """The second half of a double click would be about the entry that has taken this one's place."""
        if self._is_changing:
            return
        self._is_changing = True
        try:
            await self.form.set(keys, entry)
        finally:
            self._is_changing = False
        focus(self._adding_button)

    def _actions(self, number: int) -> None:
        act, keys, session = self.form.tab.act, (*self.keys, number), self.form.session
        if self._is_a_sheet:
            undoing = act(session.rewrite, lambda reading: without_amendments(reading, keys))
            _small_button(_("Back to the workbook's figures"), "restore", undoing)
        else:
            _small_button(_("Copy"), "content_copy", act(lambda: self._add(self._entries[number])))
            _small_button(_("Remove"), "delete", act(self._remove, keys))

    def _remove(self, keys: Keys) -> Any:
        self.form.opened.discard(keys)
        return self._change(keys, None)

    def sync(self, is_foreign: bool) -> None:
        if (count := len(self._entries)) != self._count:
            self._count = count
            with self._body.clear():
                for number in range(count):
                    name = captions.numbered(self._item, number + 1)
                    Card(self.form, (*self.keys, number), self._item, name, lambda own=number: self._actions(own))  # type: ignore[misc]


class NamedEntries(Node):
    """Values, weights, or the rows of the move tables. Those in force are shown though the file does not give them."""

    def __init__(self, form: "Form", keys: Keys, shape: Shape, name: str) -> None:
        super().__init__(form, keys, shape, name, "group")
        self._item = shape.item or Shape()
        self._names: dict[str, bool] | None = None
        with self.element:
            if name:
                given(heading(self.name, 2 if len(keys) == 1 else 3), title=self.description)
                aside(self.description)
            self._body = box("entries")
            with box("field adding"):
                self._new = ui.input(placeholder=_("Name of a new one")).props("outlined dense")
                given(self._new, aria_label=_("Name of a new one")).on("keydown.enter", form.tab.act(self._add))
                _small_button(_("Add"), "add", form.tab.act(self._add))
        self.sync(is_foreign=True)

    def _add(self) -> Any:
        name, self._new.value = fold(self._new.value or ""), ""
        if not name or name in (self._names or ()):
            return None
        self.form.opened.add((*self.keys, name))
        return self.form.set((*self.keys, name), first_value(self._item, name))

    def sync(self, is_foreign: bool) -> None:
        written, in_force = (own if isinstance(own, Mapping) else {} for own in (self.written, self.in_force))
        is_laid_over = "rules" in self.keys or self.keys[0] == "gm"
        names = dict.fromkeys([*(in_force if is_laid_over else ()), *written], not is_laid_over)
        if names == self._names:
            return
        self._names = names
        with self._body.clear():
            for key, name in labels(list(names)).items():
                self._entry((*self.keys, key), name)

    def _entry(self, keys: Keys, name: str) -> None:
        removing = self.form.tab.act(self.form.set, keys, None)
        if self._item.holds_tables:
            Card(
                self.form, keys, self._item, name, lambda: _small_button(_("Take my changes back"), "restore", removing)
            )
            return
        with control_for(self.form, keys, self._item, name).element:
            if self.keys[0] != "gm":
                icon_button("close", f"{name}: " + _("remove"), removing)
