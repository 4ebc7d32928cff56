"""Plays the thousands of fights that a game is judged by."""

from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import hypot
from typing import Any, NamedTuple, TypeVar

from dracak.errors import InputError
from dracak.scenario.games.game import Game
from dracak.scenario.model import Scenario
from dracak.studies.figure import Figure
from dracak.studies.runner import Runner
from dracak.translation import _

Key = TypeVar("Key", bound=Hashable)
Found = TypeVar("Found")
GAME_FIGHTS = 1_000
_FIGURES = ("success", "win", "hero_out", "defeat")


class Played(NamedTuple):
    """How a fight ends. `success` is half for a win, and half for an end with no hero out."""

    key: str
    success: Figure
    win: Figure
    hero_out: Figure
    defeat: Figure

    def less(self, other: "Played") -> Figure:
        """In success. One fight is exactly level with itself."""
        gap = self.success.less(other.success)
        return gap.exactly(0.0) if self.key == other.key else gap


class Ask(NamedTuple):
    fights: Sequence[Scenario]
    is_a_search: bool = False
    """Then the dice are fixed and shared, so that what is picked depends on the game alone."""


Search = Generator[Ask, list[Played], Found]
"""It yields the fights that it needs next, and is sent how they went."""


class Arena:
    def __init__(self, game: Game, runner: Runner) -> None:
        self.game, self.runner = game, runner
        self.fights = runner.fights if runner.has_fights_set else GAME_FIGHTS
        self._answers: dict[object, Any] = {}

    def once(self, question: Callable[["Arena"], Found]) -> Found:
        if question not in self._answers:
            self._answers[question] = question(self)
        return self._answers[question]

    def settle(self, question: Callable[["Arena"], Found], answer: Found) -> None:
        """For `once` to give, in place of asking."""
        self._answers[question] = answer

    def play(self, fights: Mapping[Key, Scenario], times: int = 1, is_a_search: bool = False) -> dict[Key, Played]:
        """Each so many `times` as often as the usual number of fights."""
        method = (
            {"fights": GAME_FIGHTS, "seed": 0, "shares_dice": True} if is_a_search else {"fights": times * self.fights}
        )
        kept = len(self.runner.handed_out)
        # Fights of one situation share most of their trees, but those are kept only for a while.
        in_order = dict(sorted(fights.items(), key=lambda pair: (pair[1].title, pair[1].values["level"])))
        trials = self.runner.run(in_order, measures="chances", keeps_limits=True, **method)
        # Their scenarios would fill the memory.
        del self.runner.handed_out[kept:]
        return {key: Played(trials[key].key, *(trials[key][name] for name in _FIGURES)) for key in fights}

    def apart(self, searches: Sequence[Callable[[Game], Search[Found]]], together: int = 1) -> list[Found]:
        """Gives each search to one worker, so many `together`, since its fights can share their tables."""
        jobs = [partial(_searched, self.game, searches[at : at + together]) for at in range(0, len(searches), together)]
        return [found for each in self.runner.apart(jobs, self.game.everyone) for found in each]

    def in_step(self, searches: Mapping[Key, Search[Found]]) -> dict[Key, Found]:
        """Runs what all the searches need next as one batch, so that every core has work."""
        found: dict[Key, Found] = {}
        answers: dict[Key, Any] = dict.fromkeys(searches)
        while answers:
            asks: dict[Key, Ask] = {}
            for key, answer in answers.items():
                try:
                    asks[key] = searches[key].send(answer)
                except StopIteration as end:
                    found[key] = end.value
            played: dict[tuple[Key, int], Played] = {}
            for is_a_search in sorted({ask.is_a_search for ask in asks.values()}):
                own = {key: ask.fights for key, ask in asks.items() if ask.is_a_search == is_a_search}
                fights = {(key, place): fight for key, each in own.items() for place, fight in enumerate(each)}
                played |= self.play(fights, is_a_search=is_a_search)
            answers = {key: [played[key, place] for place in range(len(ask.fights))] for key, ask in asks.items()}
        return {key: found[key] for key in searches}


def _searched(game: Game, searches: Sequence[Callable[[Game], Search[Found]]], runner: Runner) -> list[Found]:
    return [Arena(game, runner).in_step({0: search(game)})[0] for search in searches]


def no_monsters(game: Game) -> InputError:
    problem = _("every monster waits to arrive; add one that is there from the start")
    return InputError.at(game.source, [("bestiary", problem)])


def first_where(holds: Callable[[int], Search[bool]], most: int, guess: int) -> Search[int]:
    """The lowest number from 1 at which something holds that then goes on holding; `most` + 1 if there is none."""
    below, found, step = 0, most + 1, 1
    while found - below > 1:
        probe = guess if below < guess < found else (below + found) // 2
        if (yield from holds(probe)):
            found, guess = probe, probe - step
        else:
            below, guess = probe, probe + step
        step *= 2
    return found


def weighted(parts: Iterable[tuple[Figure, float]]) -> Figure:
    """The weighted mean of figures from runs of their own. Those that are equal come from one run."""
    weights: dict[Any, float] = {}
    for figure, weight in parts:
        weights[figure.estimate] = weights.get(figure.estimate, 0) + weight
    total = sum(weights.values())
    value = sum(each.value * weight for each, weight in weights.items()) / total
    below = hypot(*((each.value - each.low) * weight for each, weight in weights.items())) / total
    above = hypot(*((each.high - each.value) * weight for each, weight in weights.items())) / total
    kind = "estimate" if below or above else "exact"
    return replace(figure, value=value, low=value - below, high=value + above, kind=kind, fight="", policy="")  # type: ignore[arg-type]
