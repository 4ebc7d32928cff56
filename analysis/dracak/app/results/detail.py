"""Any one of a result's tables, with its chart."""

from pathlib import PurePosixPath

from dracak.app import jobs
from dracak.app.results.asked import LiveView, Request
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import chart, downloads, select, tables
from dracak.editing.watching import Watched
from dracak.present.result_tables import table_title
from dracak.scenario.ability_checks import every_ability
from dracak.translation import _

_TABLES = (
    "lengths", "hits", "dealt_vs_taken", "complications", "outs", "survival", "positions", "sequences", "transitions",
    "gm_moves", "abilities", "further", "metrics",
)  # fmt: skip


class DetailView:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._session = session
        self._table = select(_("What to look at"), {_TABLES[0]: table_title(_TABLES[0])}, _TABLES[0]).classes("wide")
        self._table.on_value_change(tab.act(self.update, "text", None))
        self._view = LiveView(tab, session, self._draw, self._request)

    def update(self, topic: Topic, origin: object) -> None:
        if topic != "text":
            return
        if watched := self._session.outlook.now:
            names = [name for name in _TABLES if name != "abilities" or any(every_ability(watched.fight))]
            if names != list(self._table.options):
                value = self._table.value if self._table.value in names else names[0]
                self._table.set_options({name: table_title(name) for name in names}, value=value)
        self._view.follow()

    def _request(self, watched: Watched) -> Request:
        return jobs.detail, watched.campaign if self._table.value == "survival" else watched.fight, self._table.value

    def _draw(self, shown: jobs.Shown, is_fresh: bool) -> None:
        chart(shown, table_title(self._table.value))
        downloads(shown, f"{PurePosixPath(self._session.draft.name).stem}-{self._table.value}")
        tables(shown)
