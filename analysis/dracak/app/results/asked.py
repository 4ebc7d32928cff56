"""Shows a long job: its progress while it runs, then its answer, greyed once the file has changed since."""

from collections.abc import Callable
from typing import Any

from dracak.app.lanes import Work
from dracak.app.session import Answer, Session
from dracak.app.tab import Tab
from dracak.app.widgets import JobBar, box, button, given, how_it_ended, notice
from dracak.editing.watching import Watched
from dracak.scenario.model import Scenario
from dracak.translation import _

Request = tuple[Work, Scenario, object]
"""A job, with its scenario and its one further argument."""


class AnswerView:
    """`draw` is given what the job has yielded, and whether that is still of the file as it is."""

    def __init__(self, tab: Tab, session: Session, draw: Callable[[Any, bool], None], ask: Callable[[], Any]) -> None:
        self._tab, self._session, self._draw, self._ask = tab, session, draw, ask
        self._answer: Answer | None = None
        self._job = JobBar(tab.act(self._cancel))
        self._state, self._body = box("state"), box("answer")
        self._told: object = None
        self._drawn: object = None

    def _cancel(self) -> None:
        if self._answer:
            self._answer.job.cancel()
            self._session.tell("answers")

    def show(self, answer: Answer | None) -> None:
        self._answer = answer
        job, latest = (answer.job, answer.latest) if answer else (None, None)
        self._job.show(job, _("Waiting its turn") if job and job.state == "waiting" else "")
        is_fresh = not answer or answer.version == self._session.version
        given(self._body, data_state="stale" if not is_fresh else "working" if job and job.is_going else "sharp")
        # Each is drawn anew only when it must be, since a click on a button that is being replaced is lost.
        if (told := (job, job and job.state in ("failed", "cancelled"), bool(latest), is_fresh)) != self._told:
            self._told = told
            with self._state.clear():
                if job:
                    how_it_ended(job)
                if latest and not is_fresh:
                    with notice(_("This is out of date: the file has changed since.")):
                        button(_("Bring it up to date"), self._tab.act(self._ask))
        if (drawn := (latest, is_fresh)) != self._drawn:
            self._drawn = drawn
            with self._body.clear():
                if latest:
                    self._draw(latest, is_fresh)


class LiveView:
    """An answer that follows the file without being asked. `request` gives the job for the fight that is watched."""

    def __init__(
        self, tab: Tab, session: Session, draw: Callable[[Any, bool], None], request: Callable[[Watched], Request]
    ) -> None:
        self._tab, self._session, self._request = tab, session, request
        self._view = AnswerView(tab, session, draw, lambda: self.follow(again=True))
        self._asked: object = None
        self.answer: Answer | None = None

    def follow(self, again: bool = False) -> None:
        if watched := self._session.outlook.now:
            work, scenario, argument = self._request(watched)
            asked = scenario.written(), argument
            if again or not self.answer or self._asked != asked:
                if self.answer:
                    self.answer.job.cancel()
                self._asked, lane = asked, self._session.lanes.detail
                self.answer = Answer(None, self._tab.act(self._show), lane, work, scenario, argument)
            self.answer.version = self._session.version
        elif self.answer:
            self.answer.version = None
        self._show()

    def _show(self) -> None:
        self._view.show(self.answer)
