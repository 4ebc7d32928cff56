"""The cliffs of weapon against armour, read from one ZTEČ as the engine plays it."""

from collections.abc import Callable
from typing import NamedTuple

from dracak.results.questions import Turnout, first_exchange
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.model import Scenario
from dracak.studies.exchange import plain_attack
from dracak.studies.runner import Runner

ONE_BLOW = 0.5
_PLAIN = {"intents": ["harm"], "options": ["clean"], "spend": 0}


class Clash(NamedTuple):
    """A *plain* hit is that of a weak hit with no risk taken. A share is None where it cannot come up."""

    stopped_by_foe: float | None
    """The share of the hero's plain hits that do nothing."""
    stopped_by_hero: float | None
    falls_on_a_miss: float | None
    """The chance that the foe is out after a missed ZTEČ."""


def plain_turnouts(runner: Runner, fight: Scenario, hero: Hero, foe: Foe) -> list[Turnout]:
    """Of a ZTEČ between the two of them, unhurt and as near to even ground as they can be."""
    # What the hero would have to choose is no part of a plain attack.
    unasked = tuple(each for each in hero.abilities if not any(trigger.is_optional for trigger in each.parsed))
    hero = hero.model_copy(update={"position": None, "abilities": unasked})
    turnouts = runner.once(first_exchange, plain_attack(fight, hero, foe.written() | {"position": None}, _PLAIN))
    return [each for each in turnouts if each.event.story.move == "ztec"]


def clash(runner: Runner, fight: Scenario, hero: Hero, foe: Foe) -> Clash:
    rolled = plain_turnouts(runner, fight, hero, foe)
    weak = [each for each in rolled if each.event.story.band == "weak"]
    missed = [each for each in rolled if each.event.story.band == "miss"]
    return Clash(
        _share([each for each in weak if each.event.dealt is not None], lambda each: not each.dealt),
        _share([each for each in weak if each.event.taken is not None], lambda each: not each.taken),
        _share(missed, lambda each: each.foe_is_out),
    )


def _share(turnouts: list[Turnout], counts: Callable[[Turnout], bool]) -> float | None:
    whole = sum(each.chance for each in turnouts)
    return round(sum(each.chance for each in turnouts if counts(each)) / whole, 12) if whole else None


def is_immune(stopped: float | None) -> bool:
    return stopped == 1


def is_one_blow(falls_on_a_miss: float | None) -> bool:
    return (falls_on_a_miss or 0) >= ONE_BLOW
