"""The file as text, with each mistake marked on its line."""

from typing import Any

from nicegui import ui

from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, notice
from dracak.editing.lines import line_of
from dracak.scenario.nesting import shown_place
from dracak.translation import _


class TextView:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session = tab, session
        self._is_syncing = False
        # The page's own undo takes the keys, so that there is one history.
        keymap: Any = dict.fromkeys(("Mod-z", "Mod-y", "Mod-Shift-z"), lambda: None)
        self._editor = ui.codemirror(
            session.reading.text, language="TOML", theme="githubLight", line_wrapping=True, keymap=keymap
        ).classes("code")
        self._editor.on_value_change(tab.act(self._typed))
        self._problems = box("problems")
        aside(_("To leave the text by keyboard, press Esc and then Tab."))

    def _typed(self) -> None:
        if not self._is_syncing:
            text = self._editor.value
            self._session.typed(self, lambda _reading: text, self._tab.act(self._session.do, lambda: None, self))

    def update(self, topic: Topic, origin: object) -> None:
        if topic != "text":
            return
        reading = self._session.reading
        if self._session.is_typed_in(self):
            return
        self._is_syncing = True
        self._editor.value = reading.text
        self._is_syncing = False
        lines = {line: message for place, message in reading.problems if (line := line_of(reading, place))}
        self._editor.decorations = [{"kind": "line", "line": line, "class": "wrong-line"} for line in lines]
        self._editor.line_tooltips = lines
        with self._problems.clear():
            for place, message in reading.problems:
                notice(": ".join(filter(None, (shown_place(place, reading.shape.table), message))), "error")
