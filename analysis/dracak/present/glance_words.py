"""A glance at a fight, in words."""

from dracak.present import figures
from dracak.present.listing import Listing
from dracak.present.sentences import edit_words
from dracak.present.terms import policy, term
from dracak.scenario.model import Scenario
from dracak.scenario.vocabulary import label
from dracak.studies.differences import Edit
from dracak.studies.figure import ROUNDING, Figure
from dracak.studies.glance import EARLIER, Glance
from dracak.studies.reasons import Share
from dracak.translation import N_, _

_ALWAYS_SHOWN = ("win", "loss", "hero_out", "exchanges", "dealt", "taken", "complications")
_SHORT_TITLES = {"complications": N_("NEPŘÍJEMNOST in a fight")}


def tile_title(metric: str) -> str:
    return _(_SHORT_TITLES[metric]) if metric in _SHORT_TITLES else term("metric", metric)


def roughly(value: float, metric: str) -> str:
    if not figures.is_chance(metric):
        return f"≈{figures.NO_BREAK}{figures.number(value, 1)}"
    return f"≈{figures.NO_BREAK}{figures.number(100 * value, 0)}{figures.NO_BREAK}%"


def stand_in_words(stand_in: str) -> str:
    if stand_in == EARLIER:
        return _("Rough: played as was learned before your change")
    return (
        _("Rough: played as {policy} for now", policy=policy(stand_in)) if stand_in else _("Rough: from a few fights")
    )


def change_words(gap: Figure, before: Figure, now: Figure) -> str:
    """Short enough for a tile. It shows a direction only where that is known."""
    if gap.unused or (gap.kind == "exact" and not gap.is_clear):
        return _("as at the start")
    if not gap.is_clear:
        return _("no clear change")
    if figures.brief(before) == figures.brief(now):
        return _("all but the same")
    return ("▲ " if gap.value > 0 else "▼ ") + _("was {figure}", figure=figures.brief(before))


def figures_listing(fight: Glance, campaign: Glance | None) -> Listing:
    rows = []
    for glance in filter(None, (fight, campaign)):
        for metric, now in glance.figures.items():
            before, gap = glance.at_the_start.get(metric), glance.changes.get(metric)
            if metric in _ALWAYS_SHOWN or now.value > ROUNDING or (before and before.value > ROUNDING):
                beside = [figures.cell(before), _gap_words(gap)] if before and gap else ["", ""]
                rows.append([term("metric", metric), figures.cell(now), *beside])
    return Listing("", [_("In one fight"), _("Now"), _("At the start"), _("Difference")], rows)


def _gap_words(gap: Figure) -> str:
    if gap.unused or (gap.kind == "exact" and not gap.is_clear):
        return _("no difference")
    return _("none that is clear") if gap.is_tie else figures.told(gap)


def edit_line(edit: Edit) -> str:
    if edit.who and edit.key == "count" and None in (edit.old, edit.new):
        return _("New: {name}", name=edit.who) if edit.old is None else _("Gone: {name}", name=edit.who)
    return edit_words(edit)


def share_words(share: Share) -> str:
    gap = (
        _("never comes into play")
        if share.gap.unused
        else f"{term('metric', share.gap.metric)}: {_gap_words(share.gap)}"
    )
    return f"{edit_line(share.edit)} – {gap}"


def policy_words(fight: Scenario) -> str:
    return _("The heroes' way of playing: {policy}. Others can differ widely.", policy=policy(fight.policy_label))


def campaign_words(scenario: Scenario) -> str:
    assert scenario.campaign
    return _(
        "Fights to VYŘAZENÍ is the mean over campaigns that go on until a hero is out. Healed between fights: {heal}.",
        heal=label(str(scenario.campaign.heal), "recovery"),
    )
