"""The main figures, which stay in sight whatever else is open."""

from typing import NamedTuple

from nicegui import ui

from dracak.app.results.picker import Picker
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import JobBar, box, button, given, notice
from dracak.present.figures import brief, value_and_interval
from dracak.present.glance_words import change_words, roughly, stand_in_words, tile_title
from dracak.translation import _

_METRICS = ("win", "hero_out", "dealt", "taken", "complications", "fights_to_out")


class _Tile(NamedTuple):
    element: ui.element
    value: ui.label
    interval: ui.label
    change: ui.label


class Headline:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session = tab, session
        self._picker = Picker(tab, session)
        with box("tiles"):
            self._tiles = {metric: self._tile(metric) for metric in _METRICS}
        with box("status"):
            self._job = JobBar(tab.act(session.outlook.stop))
            self._state = box("state")
        self._said: object = None
        self.update("text", None)

    @staticmethod
    def _tile(metric: str) -> _Tile:
        with given(box("tile"), data_metric=metric, role="group", aria_label=tile_title(metric)) as element:
            ui.label(tile_title(metric)).classes("name")
            return _Tile(element, *(ui.label().classes(part) for part in ("value", "interval", "change")))

    def update(self, topic: Topic, origin: object) -> None:
        if topic == "text":
            self._picker.update()
        if topic != "answers":
            for metric, tile in self._tiles.items():
                self._fill(tile, metric)
            self._tell_the_state()

    def _fill(self, tile: _Tile, metric: str) -> None:
        outlook = self._session.outlook
        part = "campaign" if metric == "fights_to_out" else "fight"
        glance = getattr(outlook, part)
        value, interval, change, state, sign = "–", "", "", "none", ""
        if glance:
            value, interval = value_and_interval(glance.figures[metric])
            state = "sharp" if outlook.is_fresh(part) else "stale"
            if metric in glance.changes:
                gap = glance.changes[metric]
                change = change_words(gap, glance.at_the_start[metric], glance.figures[metric])
                has_moved = gap.is_clear and value != brief(glance.at_the_start[metric])
                sign = ("better" if gap.for_the_better().value > 0 else "worse") * has_moved
        elif part == "fight" and outlook.rough:
            value, state = (
                roughly(outlook.rough.values[metric], metric),
                "rough" if outlook.is_fresh("rough") else "stale",
            )
        tile.value.text, tile.interval.text, tile.change.text = value, interval, change
        given(tile.interval, title=_("95 % interval"))
        given(tile.element, data_state=state, data_sign=sign)

    def _tell_the_state(self) -> None:
        session, outlook = self._session, self._session.outlook
        is_rough = outlook.is_fresh("rough") and not outlook.is_fresh("fight") and outlook.rough
        doing = _("Playing one fight after another") if outlook.is_fresh("fight") else _("Working it out")
        if is_rough and outlook.rough:
            doing = stand_in_words(outlook.rough.stand_in)
        self._job.show(outlook.running, doing)
        failures = [job.error for name, job in outlook.jobs.items() if job.state == "failed" and name != "rough"]
        is_stopped = any(job.state == "cancelled" for job in outlook.jobs.values())
        said = (session.trouble, bool(session.reading.error), failures, is_stopped)
        if said == self._said:
            return
        self._said = said
        with self._state.clear():
            if session.reading.error:
                notice(_("These figures are out of date, since the file has a mistake. It is marked on the left."))
            for message in filter(None, (session.trouble, *failures)):
                notice(message, "error")
            if is_stopped:
                with notice(_("Stopped. Grey figures are out of date, and those with ≈ are rough.")):
                    button(_("Go on"), self._tab.act(session.look, None, True))
