"""How the heroes play in a game's fights. Learning each of thousands would take hours, so they follow a drill.

A *drill* is one short list for the whole party. It is picked for each monster or situation, a part at a time.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from dracak.scenario.games.game import Game
from dracak.scenario.house_rules import chapter
from dracak.scenario.model import Scenario
from dracak.studies.games.arena import Ask, Search, first_where

ROUTES = {
    "corner": ("break_out", "seize", "dash", "finish", "push", "level", "harm"),
    "trade blows": ("break_out", "seize", "dash", "harm"),
    "keep away": ("slip_out", "dash", "seize", "finish", "climb", "push", "harm"),
}
MANNERS = {
    "careful": ("cover", "clean", "careful", "refuse", "ground"),
    "guarded": ("risky_cover", "cover", "clean", "careful", "pay", "ground"),
    "pressing": ("press", "clean", "careful", "pay", "blood"),
}
_TARGETING = ("spread", "weakest")
_WORTH_A_CHANGE = 0.005


class Drill(NamedTuple):
    route: str = "corner"
    manner: str = "guarded"
    targeting: str = "spread"
    first_option: str = ""
    """One that house rules add."""
    first_intent: str = ""
    """One of an optional rule."""
    spend: int = 1
    unused: tuple[str, ...] = ()
    """Choices of abilities."""

    def policy(self, game: Game) -> dict[str, Any] | None:
        """None for a game that names a policy of its own."""
        if game.names_its_play:
            return None
        return {
            "intents": [*filter(None, [self.first_intent]), *ROUTES[self.route]],
            "options": [*filter(None, [self.first_option]), *MANNERS[self.manner]],
            "targeting": self.targeting,
            "spend": self.spend,
        } | ({"abilities": dict.fromkeys(self.unused, False)} if self.unused else {})


def _choices(fight: Scenario) -> list[str]:
    abilities = (ability for hero in fight.heroes for ability in hero.abilities)
    return list(dict.fromkeys(one.intent_of(each) for one in abilities for each in one.parsed if each.is_optional))


def _parts(fight: Scenario) -> Iterator[tuple[str, list[Any]]]:
    """Each part of a drill that this fight leaves open, with what it can be."""
    rules = [fight.rules_for(hero) for hero in fight.heroes]
    yield "route", list(ROUTES) * bool(fight.foes)
    yield "targeting", list(_TARGETING) * (fight.has_several_foes and fight.targeting in (None, "free"))
    yield "manner", list(MANNERS)
    yield (
        "first_option",
        ["", *dict.fromkeys(n for each in rules for n in each.options if n not in chapter()["options"])],
    )
    yield "first_intent", ["", *["first_aid"] * any(each.first_aid for each in rules)]
    yield "spend", [1, 2] * any(hero.mag and hero.attack_stat == "MAG" for hero in fight.heroes)


def best_drill(
    game: Game, fight: Callable[[Drill], Scenario], drill: Drill, but_for_manner: bool = False
) -> Search[Drill]:
    """From `drill` on, each part in turn is changed to whatever gives the most success."""
    if game.names_its_play:
        return drill

    def best_of(rivals: list[Drill]) -> Search[Drill]:
        if len(drills := list(dict.fromkeys([drill, *rivals]))) == 1:
            return drill
        played = yield Ask([*map(fight, drills)], is_a_search=True)
        scores = (own.success.value + _WORTH_A_CHANGE * (not place) for place, own in enumerate(played))
        return max(zip(drills, scores, strict=True), key=lambda scored: scored[1])[0]

    usual = fight(drill)
    for part, settings in _parts(usual):
        if not (but_for_manner and part == "manner"):
            drill = yield from best_of([drill._replace(**{part: setting}) for setting in settings])
    for choice in _choices(usual):
        drill = yield from best_of([drill._replace(unused=tuple(sorted({choice}.symmetric_difference(drill.unused))))])
    return drill


def scale_for(fights: Callable[[int], list[Scenario]], success: float, most: int, guess: int) -> Search[int]:
    """Of fights that get harder from 1 to `most`, the number whose mean success is nearest to this."""
    seen: dict[int, float] = {}

    def is_hard_enough(scale: int) -> Search[bool]:
        played = yield Ask(fights(scale), is_a_search=True)
        seen[scale] = sum(each.success.value for each in played) / len(played)
        return seen[scale] <= success

    found = yield from first_where(is_hard_enough, most, guess)
    return min(seen.keys() & {found - 1, found}, key=lambda scale: (abs(seen[scale] - success), scale))
