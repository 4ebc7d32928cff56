"""Settings that never come into play, in words."""

from dracak.rules.inert import inert_settings
from dracak.scenario.model import Scenario
from dracak.translation import N_, _, current

_REASONS = {
    "never_reached": N_("{place} is never reached: the most there can be is {limit}."),
    "never_finished": N_(
        "{place} is never reached, so this foe cannot be finished at all: it stands up to harm {limit}."
    ),
    "never_cornered": N_("{place} does nothing, since this foe cannot be put in NEVÝHODNÉ."),
    "never_holds": N_("{place} can never hold."),
    "never_rolled": N_("{place} never comes up: the nearest that the dice can show is {limit}."),
    "shadowed": N_("{place} is never reached, since clause {limit} always holds first."),
    "past_deadline": N_("{place} and any later entries come after the deadline."),
    "outside_help": N_("{place} does nothing, since a bonus counts only in a help that is achieved."),
    "rule_off": N_("{place} does nothing while help or first_aid is off."),
    "lone_hero": N_("{place} does nothing with only one hero."),
    "no_heavy_wounds": N_("{place} does nothing, since no hero has a box for a heavy wound."),
    "no_mag_pool": N_("{place} does nothing, since no hero has a MAG pool."),
    "never_triggers": N_("{place} can never trigger, since its owner never meets its condition or its cost."),
    "unnamed": N_("{place} does nothing, since no formula goes by it."),
    "overridden": N_("{place} does nothing, since other settings leave it nothing to decide."),
}


def _named(scenario: Scenario, place: str) -> str:
    """A path is English, so Czech has words before it."""
    if current() == "en":
        return place
    from dracak.present.change_words import path_words

    return _("“{edits}”", edits=path_words(scenario, place)) + f" ({place})"


def inert_words(scenario: Scenario) -> list[str]:
    found = inert_settings(scenario)
    return [_(_REASONS[inert.reason], place=_named(scenario, inert.place), limit=inert.limit) for inert in found]
