"""One simulated fight, to read exchange by exchange."""

from nicegui import ui

from dracak.app import jobs
from dracak.app.results.asked import LiveView
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, button, given, heading, icon_button
from dracak.present.narration import Story
from dracak.translation import _

_MOST_SHOWN = 200


class ReplayView:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._which: int | str = 1
        self._number, self._read = 1, 1
        self._shown: Story | None = None
        with box("buttons sticky"):
            icon_button("chevron_left", _("One exchange back"), tab.act(self._step, -1))
            button(_("Next exchange"), tab.act(self._step, 1), "chevron_right", is_main=True)
            button(_("To the end"), tab.act(self._step, None))
            ui.space()
            button(_("Another fight"), tab.act(self._another), "casino")
            with button(_("Extremes"), None).props("icon-right=arrow_drop_down"), ui.menu():
                extremes = {"shortest": _("The shortest"), "longest": _("The longest"), "worst": _("The worst")}
                for which, name in extremes.items():
                    ui.menu_item(name, tab.act(self._open, which))
        self._view = LiveView(tab, session, self._draw, lambda watched: (jobs.replay, watched.fight, self._which))

    def update(self, topic: Topic, origin: object) -> None:
        if topic == "text":
            self._view.follow()

    def _another(self) -> None:
        self._number = self._number % jobs.FIGHTS + 1
        self._open(self._number)

    def _open(self, which: int | str) -> None:
        self._which = which
        self._view.follow()

    def _step(self, by: int | None) -> None:
        if story := self._view.answer and self._view.answer.latest:
            last = len(story.exchanges)
            self._read = last if by is None else max(1, min(last, self._read + by))
            self._tell(story).client.run_javascript("document.querySelector('.story').lastChild.scrollIntoView(false)")

    def _draw(self, story: Story, is_fresh: bool) -> None:
        if story is not self._shown:
            self._shown, self._read = story, 1
        aside(story.which)
        with box("replay"):
            self._story, self._board = given(box("story"), aria_live="polite"), box("board")
        self._tell(story)

    def _tell(self, story: Story) -> ui.element:
        read = story.exchanges[: self._read]
        with self._story.clear():
            for line in story.opening:
                aside(line)
            for place, told in enumerate(read[-_MOST_SHOWN:], max(0, len(read) - _MOST_SHOWN)):
                if not place or told.round != read[place - 1].round:
                    heading(told.round, 3)
                with box("exchange" + " latest" * (place + 1 == len(read))):
                    ui.label(f"{place + 1}. {told.opening}").classes("opening")
                    for line in told.lines:
                        ui.label(line)
            if len(read) == len(story.exchanges):
                ui.label(story.closing).classes("closing")
        with self._board.clear():
            for side, states in ((_("Heroes"), "heroes"), (_("Foes"), "foes")):
                heading(side, 3)
                for name, state in sorted(
                    dict(each for told in read for each in getattr(told, states).items()).items()
                ):
                    ui.label(name).classes("who")
                    aside(state)
        return self._story
