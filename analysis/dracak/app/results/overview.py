"""How the fight goes, beside how it went at the start, and why."""

from collections.abc import Mapping

from nicegui import ui

from dracak.app.outlook import Outlook
from dracak.app.session import Session, Topic
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, button, given, heading, notice
from dracak.present.assumed import assumptions
from dracak.present.figures import brief
from dracak.present.glance_words import campaign_words, edit_line, figures_listing, policy_words, share_words
from dracak.present.inert import inert_words
from dracak.present.page import as_html
from dracak.present.reason_words import reason_words
from dracak.present.study_words import note
from dracak.present.terms import term
from dracak.rules.state import OUTCOMES
from dracak.scenario.model import Scenario
from dracak.studies.differences import differences
from dracak.studies.figure import ROUNDING, Figure
from dracak.translation import _, ngettext

_MOST_LINES = 8
_ROOM_FOR_WORDS = 0.12


class Overview:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session = tab, session
        self._parts = {name: box(name) for name in ("outcomes", "changes", "figures", "basis")}
        self._shown: dict[str, object] = {}

    def update(self, topic: Topic, origin: object) -> None:
        outlook = self._session.outlook
        reasons, shares = outlook.is_fresh("reasons") and outlook.reasons, outlook.is_fresh("shares") and outlook.shares
        sources = {
            "outcomes": outlook.fight or self._shown.get("outcomes") if outlook.rough else outlook.fight,
            "changes": (outlook.now, outlook.start, reasons, shares, self._session.has_changes),
            "figures": (outlook.fight, outlook.campaign, outlook.is_fresh("campaign")) if outlook.fight else None,
            "basis": (outlook.now, outlook.is_fresh("fight") and outlook.fight, outlook.is_fresh("campaign")),
        }
        for name, source in sources.items():
            is_kept = name == "figures" and not source and outlook.rough
            if source != self._shown.get(name) and not is_kept:
                self._shown[name] = source
                with self._parts[name].clear():
                    getattr(self, f"_{name}")(outlook)
        for name in ("outcomes", "figures"):
            given(self._parts[name], data_state="sharp" if outlook.is_fresh("fight") else "stale")

    def _outcomes(self, outlook: Outlook) -> None:
        if not (glance := outlook.fight):
            return
        heading(_("How it ends"))
        rows = {_("Now"): glance.figures, _("At the start"): glance.at_the_start}
        rows = {name: figures for name, figures in rows.items() if figures}
        for name, figures in rows.items():
            _bar(name * (len(rows) > 1), figures)
        with box("legend"):
            for outcome in (each for each in OUTCOMES if any(own[each].value > ROUNDING for own in rows.values())):
                ui.label(f"{term('metric', outcome)} {brief(glance.figures[outcome])}").classes(f"key {outcome}")

    def _changes(self, outlook: Outlook) -> None:
        if not (outlook.now and outlook.start):
            if outlook.now and self._session.has_changes:
                aside(_("This fight is as it was at the start, or was not there yet."))
            elif outlook.now:
                aside(_("Change anything on the left, and the new figures will stand beside these."))
            return
        with box("title"):
            heading(_("What you have changed"))
            restart = self._tab.act(self._session.do, self._session.draft.start_here)
            button(_("Make this the start"), restart, "flag").props("dense flat", remove="outline")
        _lines([*map(edit_line, differences(outlook.now.campaign, outlook.start.campaign))], "edits")
        why = [*map(reason_words, outlook.reasons)] if outlook.is_fresh("reasons") else []
        if why:
            heading(_("What it does to a plain attack"))
            _lines(why, "reasons")
            aside(_("A plain hit is the weak hit of a ZTEČ, between two who are unhurt, with no option taken."))
        if outlook.is_fresh("shares") and outlook.shares:
            heading(_("What each change is worth"))
            _lines([*map(share_words, outlook.shares)], "shares")
            aside(_("Each is set against all the others without it, so they need not add up to the whole."))

    def _figures(self, outlook: Outlook) -> None:
        if outlook.fight:
            heading(_("All the figures"))
            listing = figures_listing(outlook.fight, outlook.campaign if outlook.is_fresh("campaign") else None)
            given(ui.html(as_html([listing]), sanitize=False).classes("tables"), tabindex=0)

    def _basis(self, outlook: Outlook) -> None:
        if not outlook.now:
            return
        subject = self._session.reading.subject
        for caution in inert_words(subject) if isinstance(subject, Scenario) else ():
            notice(caution)
        heading(_("What these figures assume"))
        remarks = outlook.fight.remarks if outlook.fight and outlook.is_fresh("fight") else ()
        lines = [policy_words(outlook.now.fight), *map(note, remarks), campaign_words(outlook.now.campaign)]
        of_campaigns = outlook.campaign.remarks if outlook.campaign and outlook.is_fresh("campaign") else ()
        lines += [
            note(each) for each in of_campaigns if each.what in ("raised max_fights", "cut off") and each not in remarks
        ]
        _lines([*lines, *assumptions(outlook.now.fight)], "aside", most=None)


def _bar(name: str, figures: Mapping[str, Figure]) -> None:
    words = ", ".join(f"{term('metric', outcome)} {brief(figures[outcome])}" for outcome in OUTCOMES)
    with box("outcome-row"):
        if name:
            ui.label(name).classes("name")
        with given(box("outcome-bar"), role="img", aria_label=words):
            for outcome in (each for each in OUTCOMES if figures[each].value > ROUNDING):
                share = figures[outcome].value
                part = ui.label(brief(figures[outcome]) * (share >= _ROOM_FOR_WORDS)).classes(outcome)
                given(part.style(f"width: {100 * share:.2f}%"), title=term("metric", outcome))


def _lines(lines: list[str], classes: str, most: int | None = _MOST_LINES) -> None:
    left_out = len(lines) - len(shown := lines[:most])
    more = [ngettext("and {count} more", "and {count} more", left_out)] * bool(left_out)
    with box(f"lines {classes}", "ul"):
        for line in (*shown, *more):
            with ui.element("li"):
                ui.label(line)
