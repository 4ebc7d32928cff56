"""The PDF report, and the file itself, to download."""

from pathlib import PurePosixPath

from nicegui import ui

from dracak.app import jobs
from dracak.app.results.asked import AnswerView
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, button, downloads, heading
from dracak.translation import _

_REPORT = "report"


class ReportView:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._session, self._is_of_the_change = session, False
        self._name = PurePosixPath(session.draft.name)
        heading(_("The balance report"))
        ui.label(_("A PDF with the findings, the charts and what to do next. A large fight or a game takes minutes."))
        aside(_("You can go on working meanwhile. A report that was stopped goes on from where it was."))
        with box("buttons"):
            self._whole = button(_("Write the report"), tab.act(self._ask, False), "picture_as_pdf", is_main=True)
            self._change = button(_("Report on my changes"), tab.act(self._ask, True))
        self._view = AnswerView(tab, session, self._draw, lambda: self._ask(self._is_of_the_change))
        heading(_("This file"))
        with box("buttons"):
            copy = tab.act(lambda: ui.download.content(session.draft.text.encode(), self._name.name))
            button(self._name.name, copy, "download")

    def update(self, topic: Topic, origin: object) -> None:
        session = self._session
        self._whole.enabled = session.reading.subject is not None
        self._change.enabled = self._whole.enabled and session.has_changes
        self._view.show(session.answers.get(_REPORT))

    def _ask(self, is_of_the_change: bool) -> None:
        session, self._is_of_the_change = self._session, is_of_the_change
        against = session.start.subject if is_of_the_change else None
        session.ask(_REPORT, session.lanes.report, jobs.report, session.subject, against)

    def _draw(self, shown: jobs.Shown, is_fresh: bool) -> None:
        ui.label(_("The report is ready. The table has the numbers behind its charts."))
        downloads(shown, _("{name}-report", name=self._name.stem))
