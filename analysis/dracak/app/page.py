"""The page of one open file: the editor on the left, and what comes of it on the right."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Protocol

from nicegui import events, ui

from dracak.app.editor.sections import editor_views
from dracak.app.results.detail import DetailView
from dracak.app.results.headline import Headline
from dracak.app.results.overview import Overview
from dracak.app.results.questions import QuestionsView
from dracak.app.results.replay import ReplayView
from dracak.app.results.report import ReportView
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import box, button, given, icon_button, language_switch, notice
from dracak.editing.folders import free_name, name_beside
from dracak.translation import _


class View(Protocol):
    def update(self, topic: Topic, origin: object) -> None: ...


class Tabs:
    """A view is made when it is first shown, and is told the news only while it is showing."""

    def __init__(
        self, tab: Tab, views: Mapping[str, Callable[[], View]], remembered: dict[str, int], side: str
    ) -> None:
        self._makers, self._remembered, self._side = list(views.values()), remembered, side
        self._views: dict[int, View] = {}
        with ui.tabs(on_change=tab.act(self._show)).props("no-caps dense align=left outside-arrows") as self._tabs:
            for number, name in enumerate(views):
                ui.tab(str(number), name)
        self._panels = [given(box("panel"), role="tabpanel", aria_label=name) for name in views]
        self._tabs.value = str(remembered.get(side, 0))

    def _show(self) -> None:
        shown = self._remembered[self._side] = int(str(self._tabs.value))
        for number, panel in enumerate(self._panels):
            panel.set_visibility(number == shown)
        if shown not in self._views:
            with self._panels[shown]:
                self._views[shown] = self._makers[shown]()
        self.update("text", None)

    def update(self, topic: Topic, origin: object) -> None:
        self._views[int(str(self._tabs.value))].update(topic, origin)


class Page:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session, self._shape = tab, session, session.reading.shape
        ui.page_title(f"{session.draft.name} – dracak")
        self._bar()
        self._notices = box("notices")
        with box("panes", "main"):
            with given(box("pane editor", "section"), aria_label=_("What you set")):
                editor = Tabs(tab, editor_views(tab, session), session.shown_tabs, "editor")
            with given(box("pane results", "section"), aria_label=_("What comes of it")):
                headline = Headline(tab, session)
                results = Tabs(tab, self._result_views(), session.shown_tabs, "results")
        self._parts: list[View] = [self, editor, headline, results]
        self.update("text", None)
        ui.keyboard(self._shortcut, repeating=False, ignore=[])
        session.listeners.append(self._hear)
        tab.client.on_delete(lambda: session.listeners.remove(self._hear))

    def _result_views(self) -> dict[str, Callable[[], View]]:
        tab, session = self._tab, self._session
        return {
            _("How it goes"): lambda: Overview(tab, session),
            _("In detail"): lambda: DetailView(tab, session),
            _("Questions"): lambda: QuestionsView(tab, session),
            _("One fight"): lambda: ReplayView(tab, session),
            _("Report"): lambda: ReportView(tab, session),
        }

    def _bar(self) -> None:
        tab, session = self._tab, self._session
        with box("bar", "header"):
            given(ui.link("dracak", tab.url()).classes("brand"), title=_("All files and examples"))
            ui.label(session.draft.name).classes("file-name")
            self._state = given(ui.label().classes("badge"), role="status")
            ui.space()
            self._undo = icon_button("undo", _("Undo (Ctrl+Z)"), tab.act(session.do, session.draft.undo))
            self._redo = icon_button("redo", _("Redo (Ctrl+Y)"), tab.act(session.do, session.draft.redo))
            given(button(_("Save"), tab.act(self._save), "save", is_main=True), title="Ctrl+S")
            button(_("Save as…"), tab.act(self._ask_for_a_name))
            button(_("Open…"), tab.act(tab.go_to, ""))
            language_switch(tab, session.draft.name)

    def _hear(self, topic: Topic, origin: object) -> None:
        with self._tab.active():
            if self._session.moved_to is not None:
                self._tab.go_to(self._session.moved_to)
                return
            reading = self._session.reading
            if topic == "text" and reading.data is not None and reading.shape != self._shape:
                ui.navigate.reload()  # A scenario became a game, or the reverse.
                return
            for part in self._parts:
                part.update(topic, origin)

    def update(self, topic: Topic, origin: object) -> None:
        if topic != "text":
            return
        session, draft = self._session, self._session.draft
        self._state.text = _("saved") if draft.is_saved else _("not saved")
        given(self._state, data_saved=str(draft.is_saved).lower())
        self._undo.enabled, self._redo.enabled = bool(draft.earlier), bool(draft.later)
        with self._notices.clear():
            if session.is_gone:
                notice(_("{file} is no longer in the folder. Save writes it again.", file=draft.name))
            if session.is_in_conflict:
                with notice(_("Another program changed {file}, and you have unsaved changes here.", file=draft.name)):
                    button(_("Load the file; Undo brings mine back"), self._tab.act(self._take_the_file))
                    button(_("Save mine under another name"), self._tab.act(self._ask_for_a_name))

    def _shortcut(self, event: events.KeyEventArguments) -> None:
        if not (event.action.keydown and (event.modifiers.ctrl or event.modifiers.meta)):
            return
        session, key = self._session, event.key.name.lower()
        if key == "s":
            self._tab.act(self._save)()
        elif key in ("y", "z"):
            is_redo = key == "y" or event.modifiers.shift
            self._tab.act(session.do, session.draft.redo if is_redo else session.draft.undo)()

    async def _take_the_file(self) -> None:
        self._session.is_in_conflict = False
        await self._session.do(self._session.draft.take_the_file)

    async def _save(self) -> None:
        await self._session.do(self._session.draft.save)
        ui.notify(_("Saved as {file}.", file=self._session.draft.name), type="positive", timeout=1500)

    def _ask_for_a_name(self) -> None:
        draft = self._session.draft
        suggested = draft.name if draft.on_disk is None else free_name(draft.folder, draft.name)
        with ui.dialog(value=True) as dialog, ui.card():
            name = ui.input(_("Name of the file"), value=PurePosixPath(suggested).name).props("outlined autofocus")
            saving = self._tab.act(lambda: self._save_as(name.value or "", dialog))
            name.classes("wide").on("keydown.enter", saving)
            with box("buttons"):
                button(_("Save"), saving, is_main=True)
                button(_("Cancel"), dialog.close)
        dialog.on("hide", dialog.delete)

    async def _save_as(self, typed: str, dialog: ui.dialog) -> None:
        session, draft = self._session, self._session.draft
        if (name := name_beside(draft, typed)) == draft.name:
            await self._save()
            dialog.close()
            return
        await session.do(lambda: draft.save_as(name))
        self._tab.workspace.forget(draft.name, moved_to=name)
