"""A form for some of a file's keys. Its controls are changed in place, so that the one in use keeps the focus."""

from collections.abc import Awaitable
from typing import Any

from dracak.app.editor.groups import node_for
from dracak.app.editor.node import Node
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import box, notice
from dracak.editing.edits import with_value
from dracak.editing.lines import keys_of
from dracak.editing.shapes import fields_of
from dracak.scenario.nesting import shown_place
from dracak.scenario.paths import Keys
from dracak.scenario.vocabulary import label
from dracak.translation import _


class Form:
    def __init__(self, tab: Tab, session: Session, keys: list[str]) -> None:
        self.tab, self.session, self._keys = tab, session, keys
        self.reading = session.reading
        self.in_force = self.reading.in_force or session.start.in_force
        """While the file has a mistake, as it last was."""
        self.nodes: list[Node] = []
        self.opened: set[Keys] = set()
        """The cards that are open, which stay so when their list is made anew."""
        self._notices, self._body = box("problems"), box("form")

    def set(self, keys: Keys, value: Any) -> Awaitable[None]:
        return self.session.rewrite(lambda reading: with_value(reading, keys, value), self)

    def type_in(self, node: Node, value: Any) -> None:
        """None, for a box that is empty, holds back what was typed before."""
        rewritten = None if value is None else lambda reading: with_value(reading, node.keys, value)
        self.session.typed(node, rewritten, self.tab.act(self.session.do, lambda: None, self))

    def update(self, topic: Topic, origin: object) -> None:
        if topic != "text":
            return
        self.reading = reading = self.session.reading
        self.in_force = reading.in_force or self.in_force
        self._body.set_visibility(reading.data is not None)
        if reading.data is not None:
            self._sync(is_foreign=origin is not self)
        elsewhere = self._mark_mistakes() if reading.data is not None else list(reading.problems)
        with self._notices.clear():
            for place, message in elsewhere:
                notice(": ".join(filter(None, (shown_place(place, reading.shape.table), message))), "error")
            if reading.data is None:
                notice(_("The form comes back once the mistake is put right, under Text or with Undo."))
            for words in reading.notices:
                notice(words)

    def _sync(self, is_foreign: bool) -> None:
        if not self.nodes:
            fields = fields_of(self.reading.shape)
            with self._body:
                for key in self._keys:
                    node_for(self, (key,), fields[key], label(key, self.reading.shape.table))
        # A group may make its parts anew, and they come after it.
        for node in list(self.nodes):
            if not node.element.is_deleted:
                node.sync(is_foreign)

    def _holding(self, keys: Keys) -> list[Node]:
        """The nodes that hold this place, the innermost last."""
        self.nodes = [node for node in self.nodes if not node.element.is_deleted]
        holding = (node for node in self.nodes if keys[: len(node.keys)] == node.keys)
        return sorted(holding, key=lambda node: len(node.keys))

    def _mark_mistakes(self) -> list[tuple[str, str]]:
        """It gives those that belong under another tab."""
        marks: dict[Node, list[str]] = {}
        elsewhere = []
        for place, message in self.reading.problems:
            keys, revealed = keys_of(place), set()
            while hidden := [node for node in self._holding(keys) if node not in revealed]:
                hidden[0].reveal(keys)
                revealed.add(hidden[0])
            if not (holding := self._holding(keys)):
                elsewhere.append((place, message))
                continue
            rest = ".".join(str(key) for key in keys[len(holding[-1].keys) :] if key != "base")
            marks.setdefault(holding[-1], []).append(": ".join(filter(None, (rest, message))))
        for node in self.nodes:
            if not node.element.is_deleted:
                node.mark("\n".join(marks.get(node, ())))
        return elsewhere
