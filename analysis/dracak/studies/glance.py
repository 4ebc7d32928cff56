"""How a fight goes, for someone who is watching: a rough figure at once, and then one that can be relied on."""

from collections.abc import Mapping
from typing import NamedTuple

from dracak.engine.exact.sizes import conceivable_states
from dracak.engine.learning.skilled import QUICK_BEST_PLAY, Progress, in_the_campaign, in_the_fight
from dracak.engine.runs import Run
from dracak.engine.tables.learned import SkilledPlay
from dracak.rules.cast import Cast
from dracak.rules.events import TALLIES
from dracak.rules.state import is_win
from dracak.rules.tactics import needs_plan, plays_skilled
from dracak.scenario.model import Scenario
from dracak.studies.differences import Edit, differences
from dracak.studies.figure import Figure
from dracak.studies.runner import Runner
from dracak.studies.study import Statement, methods_of
from dracak.studies.trials import AIM, OVERLONG, Trial

EARLIER = "earlier"
_ROUGH_FIGHTS, _ROUGH_EXCHANGES = 2_000, 300
_STAND_INS = ("guarded", "tactician")
_OF_A_COMBATANT = ("name", "stats", "weapon", "armour", "piercing", "endurance", "wounds", "count")
_OF_THE_RULES = ("rules.trauma", "rules.strong", "rules.weak", "max_exchanges")
_GMS_CHANCES = ("gm.hard", "gm.story_only")


class Learned(NamedTuple):
    fight: Scenario
    play: SkilledPlay


class Rough(NamedTuple):
    """Means from a few fights. They have no intervals, since the play behind them may be a stand-in."""

    values: Mapping[str, float]
    stand_in: str = ""
    """A named policy, or EARLIER for the play that was learned before a change; empty if there was none."""


class Glance(NamedTuple):
    figures: Mapping[str, Figure]
    at_the_start: Mapping[str, Figure]
    changes: Mapping[str, Figure]
    """Both are empty if there is nothing to set the fight beside."""
    remarks: tuple[Statement, ...]


def roughly(fight: Scenario, earlier: Learned | None = None) -> Rough:
    """Of a scenario with no campaign. It never waits for learning, or for best play of more than a few states."""
    fight = fight.model_copy(update={"max_exchanges": min(fight.max_exchanges, _ROUGH_EXCHANGES)})
    is_small = conceivable_states(Cast(fight, fight)) <= QUICK_BEST_PLAY.states and fight.best_play.method != "learned"
    if is_small or not (plays_skilled(fight) or needs_plan(fight)):
        return Rough(_means(Run(fight, 0)))
    if earlier and _plays_as_before(fight, earlier.fight):
        return Rough(_means(Run.playing(fight, 0, earlier.play)), EARLIER)
    fair = fight.vary({"gm.style": None})
    if not (plays_skilled(fair) or needs_plan(fair)):
        return Rough(_means(Run(fair, 0)), fair.policy_label)
    tried = [Rough(_means(Run(fair.with_policy(name), 0)), name) for name in _STAND_INS]
    return max(tried, key=lambda rough: rough.values["win"] - rough.values["hero_out"])


def _means(run: Run) -> dict[str, float]:
    played = run.quickly(_ROUGH_FIGHTS)
    each = {"win": is_win(played.ending), "hero_out": played.hero_is_out} | dict(
        zip(TALLIES, played.tallies, strict=True)
    )
    return {metric: float(values.mean()) for metric, values in each.items()}


def _plays_as_before(fight: Scenario, earlier: Scenario) -> bool:
    is_the_same_cast = (len(fight.heroes), len(fight.foes)) == (len(earlier.heroes), len(earlier.foes))
    return is_the_same_cast and all(map(_leaves_the_choices, differences(fight, earlier)))


def _leaves_the_choices(edit: Edit) -> bool:
    """Whether every choice that a hero has stays as it was."""
    if edit.path in _GMS_CHANCES:  # At 0 or 1 a branch is gone, with the choices in it.
        return bool(0 < edit.old < 1 and 0 < edit.new < 1)
    return edit.key.partition(".")[0] in _OF_A_COMBATANT if edit.who else edit.path in _OF_THE_RULES


def learned_for(fight: Scenario, progress: Progress | None = None) -> Learned | None:
    """None where skilled play is exact, or nobody plays it."""
    play = in_the_fight(fight, progress)
    return Learned(fight, play) if play and play.tables and fight.gm.style == "fair" else None


def learn(scenario: Scenario, progress: Progress | None) -> None:
    """A run would learn too, but could not say how far it is, nor be stopped."""
    (in_the_campaign if scenario.campaign else in_the_fight)(scenario, progress)


def trial_of(runner: Runner, scenario: Scenario, progress: Progress | None) -> Trial:
    learn(scenario, progress)
    return runner.one(scenario)


def glance(runner: Runner, now: Scenario, start: Scenario | None, progress: Progress | None = None) -> Glance:
    """Of two fights, or for `fights_to_out` of two campaigns."""
    trial = trial_of(runner, now, progress)
    figures = {metric: trial[metric] for metric in trial.outcome.estimates if metric not in (AIM, OVERLONG)}
    if start is None:
        return Glance(figures, {}, {}, tuple(methods_of([trial])))
    first = trial_of(runner, start, progress)
    shared = [metric for metric in figures if metric in first.outcome.estimates]
    before = {metric: first[metric] for metric in shared}
    changes = {metric: runner.gap(trial, first, metric) for metric in shared}
    if runner.play_alike(trial, first):  # All that could differ is the dice.
        figures |= before
    return Glance(figures, before, changes, tuple(methods_of([trial, first])))
