"""A party's play as policies that a player could follow."""

from typing import Any, NamedTuple

from dracak.engine.learning.lines import Line
from dracak.results.questions import skilled_lines
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES, TARGET_RULES
from dracak.studies.figure import Figure
from dracak.studies.runner import Runner
from dracak.studies.trials import AIM

_SEARCH_FIGHTS = 8_000
_WORTH_A_CHANGE = 0.004
_MOST_NAMES = 5


class Lines(NamedTuple):
    """One hero's. `targets` has the keys `targets` and `targeting` of a policy, where there is a choice."""

    hero: str
    targets: dict[str, Any]
    lines: tuple[Line, ...]

    @property
    def policy(self) -> dict[str, Any]:
        usual, *others = self.lines
        return self.targets | usual.picks | ({"when": [line.when | line.picks for line in others]} if others else {})


def as_policies(party: list[Lines]) -> dict[str, Any]:
    """The changes that make each hero play by their lines."""
    return {f"heroes.{number}.policy": own.policy for number, own in enumerate(party)}


def following(fight: Scenario, party: list[Lines]) -> Scenario:
    return fight.vary(as_policies(party))


def lines_of(runner: Runner, fight: Scenario) -> list[Lines]:
    """For a fight in which every hero is skilled or optimal, and aims at what its [best_play] says."""
    found = runner.once(skilled_lines, fight)
    fitted = [Lines(hero.name, {}, tuple(lines)) for hero, lines in zip(fight.heroes, found, strict=True)]
    rules: list[dict[str, Any]] = (
        [{"targeting": rule} for rule in TARGET_RULES] if _has_a_choice_of_targets(fight) else [{}]
    )
    # Lines that are fitted one pick at a time can still fall short of a named policy.
    named = [[own._replace(lines=(Line({}, {"base": name}, {}),)) for own in fitted] for name in LISTED_POLICIES]
    parties = [[own._replace(targets=rule) for own in party] for party in (fitted, *named) for rule in rules[:2]]
    party = _best(runner, fight, parties)
    if not _has_a_choice_of_targets(fight):
        return party
    names = list(dict.fromkeys(foe.name for foe in fight.foes))
    ways = [
        *rules,
        *({"targets": [name]} | rule for name in names[:_MOST_NAMES] for rule in rules[:3] if len(names) > 1),
    ]
    party = _best(runner, fight, [party, *([own._replace(targets=way) for own in party] for way in ways)])
    for number in range(len(party)) if len(party) > 1 else ():
        others = ([*party[:number], party[number]._replace(targets=way), *party[number + 1 :]] for way in ways)
        party = _best(runner, fight, [party, *others])
    return party


def _has_a_choice_of_targets(fight: Scenario) -> bool:
    return fight.targeting in (None, "free") and fight.has_several_foes


def _best(runner: Runner, fight: Scenario, parties: list[list[Lines]]) -> list[Lines]:
    """The first, unless another is better by more than a little.

    These are short runs on dice of their own, so luck in the search is not in the figures given for the lines.
    """
    variants = {place: following(fight, party) for place, party in enumerate(parties)}
    trials = runner.run(variants, engine="simulate", fights=_SEARCH_FIGHTS, seed=0, shares_dice=True)
    aims: dict[int, Figure] = {place: trial[AIM] for place, trial in trials.items()}
    return parties[max(aims, key=lambda place: aims[place].value + _WORTH_A_CHANGE * (not place))]
