"""Finds the skilled play of a scenario. It depends on nothing else: learning has a random stream of its own."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Any

from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact.graph import Budget
from dracak.engine.exact.reuse import explored
from dracak.engine.exact.settling import campaign_casts, explore_campaign
from dracak.engine.exact.sizes import conceivable_states
from dracak.engine.tables.learned import SkilledPlay
from dracak.errors import TooLargeError
from dracak.rules.cast import Cast, nature_of
from dracak.rules.tactics import plays_skilled, targeting_of
from dracak.scenario.encounters import Scene
from dracak.scenario.fights import first_fight_of
from dracak.scenario.model import Scenario
from dracak.scenario.vocabulary import label

Progress = Callable[[str, int, int], None]
"""Called with what is being counted, how many are done, and how many there will be."""
QUICK_BEST_PLAY = Budget(states=20_000, transitions=1_500_000)
_WORTH_A_TRY = 100
"""A fight can have so many times fewer states than are conceivable."""
_PATIENCE = 1_000, 20_000
"""Learning takes max_exchanges to be at least and at most this."""
_MOST_FIGHTS = 100
_MOST_KEPT, _MOST_TABLES = 256, 8

_kept: dict[str, SkilledPlay] = {}
_lock = Lock()


def in_the_fight(scenario: Scenario, progress: Progress | None = None, seed: int = 0) -> SkilledPlay | None:
    """Of the scenario's first fight, on its own. None if nobody is skilled. `seed` is for measuring the luck in it."""
    if not plays_skilled(scenario):
        return None
    basis = _basis(first_fight_of(scenario) if scenario.campaign else scenario)
    return _once(_find_for_a_fight, basis, progress, seed).under_the_skill_of(scenario)


def in_the_campaign(scenario: Scenario, progress: Progress | None = None, seed: int = 0) -> SkilledPlay | None:
    if not plays_skilled(scenario):
        return None
    return _once(_find_for_a_campaign, _basis(scenario), progress, seed).under_the_skill_of(scenario)


def forget() -> None:
    _kept.clear()


def _basis(scenario: Scenario) -> Scenario:
    """Without what skilled play does not depend on."""
    least, most = _PATIENCE
    changes: dict[str, Any] = {
        "title": "",
        "skill": 1.0,
        "heroes": tuple(hero.model_copy(update={"skill": None}) for hero in scenario.heroes),
        "gm": scenario.gm.model_copy(update={"style": "fair"}),
        "max_exchanges": min(most, max(least, scenario.max_exchanges)),
    }
    if campaign := scenario.campaign:
        changes["campaign"] = campaign.model_copy(update={"max_fights": min(campaign.max_fights, _MOST_FIGHTS)})
    return scenario.model_copy(update=changes)


def _once(find: Callable[..., SkilledPlay], basis: Scenario, progress: Progress | None, seed: int) -> SkilledPlay:
    done = partial(progress, label("learning", "progress")) if progress else lambda *_: None
    # A function is written down only by its name.
    if any(basis.policy_for(hero).function for hero in basis.heroes):
        return find(basis, seed, done)
    key = f"{seed} {basis.model_dump_json(exclude_unset=True)}"
    found = _kept.get(key) or find(basis, seed, done)
    with _lock:
        _kept.pop(key, None)
        _kept[key] = found
        while len(_kept) > _MOST_KEPT or sum(len(each.tables) for each in _kept.values()) > _MOST_TABLES + len(
            found.tables
        ):
            del _kept[next(iter(_kept))]
    return found


def is_quick(
    scenario: Scenario, scenes: Iterable[Scene], explore: Callable[[], object], budget: Budget = QUICK_BEST_PLAY
) -> bool:
    """Whether `explore`, which keeps to the budget, comes to an end. It is not even tried where it all but cannot."""
    if all(conceivable_states(Cast(scenario, scene)) <= _WORTH_A_TRY * budget.states for scene in scenes):
        with suppress(TooLargeError):
            explore()
            return True
    return False


def _is_exact(scenario: Scenario, scenes: tuple[Scene, ...], explore: Callable[[], object]) -> bool:
    method = scenario.best_play.method
    return is_quick(scenario, scenes, explore) if method == "auto" else method == "exact"


def in_any_order(scenario: Scenario, scene: Scene) -> EncodedCast:
    """Where all heroes pick their own targets, foes are learned in an order of their own, and not the file's."""
    if all(targeting_of(scenario, scenario.policy_for(hero)).is_open for hero in scenario.heroes):
        scene = scene.model_copy(update={"foes": tuple(sorted(scene.foes, key=nature_of))})
    return EncodedCast(scenario, scene)


def _find_for_a_fight(scenario: Scenario, seed: int, done: Callable[[int, int], None]) -> SkilledPlay:
    if _is_exact(scenario, (scenario,), lambda: explored(EncodedCast(scenario, scenario), QUICK_BEST_PLAY)):
        return SkilledPlay("exact")
    # SciPy takes as long to import as a duel does to simulate.
    from dracak.engine.learning.rivals import better_in_a_fight
    from dracak.engine.learning.schooling import learn_a_fight

    found = learn_a_fight(in_any_order(scenario, scenario), seed, done)
    return _or_the_better(scenario, found, better_in_a_fight)


def _or_the_better(scenario: Scenario, found: SkilledPlay, better: Callable[..., SkilledPlay | None]) -> SkilledPlay:
    # A named policy knows nothing of what is forbidden.
    rival = None if scenario.best_play.forbid else better(scenario, found)
    return found._replace(method="named", policy=rival.policy) if rival else found


def _find_for_a_campaign(scenario: Scenario, seed: int, done: Callable[[int, int], None]) -> SkilledPlay:
    from dracak.engine.learning.rivals import better_in_a_campaign
    from dracak.engine.learning.schooling import learn_a_campaign

    campaign = scenario.campaign
    assert campaign
    scenes = campaign.encounters or (scenario,)
    is_exact = _is_exact(
        scenario, scenes, lambda: explore_campaign(campaign_casts(scenario, campaign), campaign, QUICK_BEST_PLAY)
    )
    for only_lasts in (False, True):
        found = SkilledPlay("exact", only_lasts=only_lasts)
        if not is_exact:
            found = learn_a_campaign([in_any_order(scenario, s) for s in scenes], campaign, only_lasts, seed, done)
        if (found := _or_the_better(scenario, found, better_in_a_campaign)).method != "named":
            break
    return found
