"""Asks a study's question, shows the answer, and applies what it suggests."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from nicegui import ui

from dracak.app import jobs
from dracak.app.questions import OF_A_GAME, OF_A_SCENARIO, Question, Setting, ask
from dracak.app.results.asked import AnswerView
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, button, chart, downloads, focus, given, heading, icon_button, select, tables
from dracak.editing.edits import with_changes
from dracak.editing.shapes import GAME
from dracak.errors import InputError
from dracak.translation import _, translated


class QuestionsView:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session = tab, session
        self._questions = OF_A_GAME if session.reading.shape == GAME else OF_A_SCENARIO
        self._cards: dict[str, ui.element] = {}
        self._offered: object = None
        with box("cards questions") as self._list:
            for key, question in self._questions.items():
                with given(box("card", "button"), data_question=key).on("click", tab.act(self._open, key)) as card:
                    ui.label(translated(question.words))
                self._cards[key] = card
        with box("question") as self._page:
            with box("title"):
                self._back = icon_button("arrow_back", _("All the questions"), tab.act(self._open, ""))
                self._title = heading("")
            with box("settings"):
                self._settings = box("picker")
                self._asking = button(_("Ask"), tab.act(self._ask), "play_arrow", is_main=True)
            self._view = AnswerView(tab, session, self._draw, self._ask)

    @property
    def _question(self) -> Question | None:
        return self._questions.get(self._session.question)

    def _open(self, key: str) -> None:
        earlier, self._session.question = self._session.question, key
        self._session.tell("answers")
        if self._question and not self._question.settings and key not in self._session.answers:
            self._ask()
        focus(self._back if key else self._cards.get(earlier, self._list))

    def update(self, topic: Topic, origin: object) -> None:
        if topic == "figures":
            return
        session, question = self._session, self._question
        self._list.set_visibility(not question)
        self._page.set_visibility(bool(question))
        for key, card in self._cards.items():
            answer = session.answers.get(key)
            is_fresh = answer and answer.version == session.version and answer.latest
            given(card, data_state="working" if answer and answer.job.is_going else "answered" if is_fresh else "")
            if session.reading.subject:
                card.set_visibility(self._questions[key].applies(session.reading))
        if question:
            answer = session.answers.get(session.question)
            self._asking.set_visibility(
                bool(question.settings) or not answer or not (answer.job.is_going or answer.latest)
            )
            self._title.text = translated(question.words)
            self._asking.enabled = session.reading.subject is not None
            if session.reading.subject and (topic == "text" or self._offered != session.question):
                self._offer(question)
            self._view.show(answer)

    def _offer(self, question: Question, changed: str = "") -> None:
        """A typed setting starts anew when one that it follows from has changed."""
        reading, self._offered = self._session.reading, self._session.question
        values = self._session.settings.setdefault(self._session.question, {})
        is_anew = False
        with self._settings.clear():
            for setting in question.settings:
                if setting.options:
                    options = setting.options(reading)
                    if values.get(setting.key) not in options:
                        values[setting.key], is_anew = next(iter(options)), True
                    control: Any = select(translated(setting.name), options, values[setting.key]).classes("grow")
                else:
                    if is_anew or setting.key not in values:
                        values[setting.key] = setting.first(reading, values)
                    control = ui.input(translated(setting.name), value=values[setting.key]).props("outlined dense")
                    control.classes("grow" if len(question.settings) == 1 else "narrow")
                    control.on("keydown.enter", self._tab.act(self._ask))
                control.on_value_change(self._tab.act(self._set, setting, control))
                if setting.key == changed:
                    is_anew = True
                    control.run_method("focus")

    def _set(self, setting: Setting, control: Any) -> None:
        self._session.settings[self._session.question][setting.key] = control.value
        if self._question and setting.options and setting == self._question.settings[0]:
            self._offer(self._question, changed=setting.key)

    def _ask(self) -> None:
        session = self._session
        if not (question := self._question):
            return
        subject = session.subject
        arguments = dict(question.arguments(session.settings.get(session.question, {})))
        if question.is_of_the_change:
            if not session.has_changes:
                raise InputError(_("Nothing has changed since the start. Change something on the left first."))
            arguments["against"] = session.start.subject
        session.ask(
            session.question, session.lanes.question, jobs.answer, partial(ask, question.study, subject), arguments
        )

    def _draw(self, shown: jobs.Shown, is_fresh: bool) -> None:
        ui.label(shown.lead).classes("lead")
        for words, changes in shown.suggestions:
            with box("suggestion"):
                ui.label(words)
                button(_("Apply"), self._tab.act(self._apply, changes), "check").set_enabled(is_fresh)
        if shown.suggestions:
            aside(_("Each suggestion was tried alone. Undo takes one back."))
        is_mostly_words = self._session.question in ("audit", "plan")
        if is_mostly_words:
            tables(shown)
        chart(shown, self._title.text)
        downloads(shown, f"{PurePosixPath(self._session.draft.name).stem}-{self._session.question}")
        if not is_mostly_words:
            tables(shown)

    async def _apply(self, changes: Mapping[str, Any]) -> None:
        text = self._session.reading.text
        # A second click, or another tab, may have changed the file by now.
        await self._session.rewrite(
            lambda reading: with_changes(reading, changes) if reading.text == text else reading.text
        )
        focus(self._back)
        ui.notify(_("Applied. Undo takes it back."), type="positive", timeout=2500)
