"""What studies ask of a solved fight besides its metrics, so that none of them works out a rule for itself."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from dracak.engine import estimates
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import OUT
from dracak.engine.estimates import Estimate
from dracak.engine.exact.best_play import heroes_aim
from dracak.engine.exact.graph import FULL_BUDGET
from dracak.engine.exact.reuse import explored
from dracak.engine.learning.lines import Line
from dracak.engine.learning.skilled import in_any_order, in_the_fight
from dracak.engine.runs import Run
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.learned import as_played
from dracak.results.answers import solve
from dracak.results.plans import played_plan_table
from dracak.results.result import Result
from dracak.results.sources import Solved
from dracak.rules.events import MOVES, Event, Story
from dracak.rules.state import HEROS_TURN, Ending, is_win
from dracak.rules.tactics import aim_of, plays_skilled
from dracak.scenario.model import Scenario


def _solved(result: Result) -> Solved:
    assert isinstance(result.source, Solved)
    return result.source


def share_cut_short(result: Result) -> float:
    """The chance of a fight that max_exchanges stopped and that could still have ended: no true stalemate."""
    solved = _solved(result)
    if not solved.course.ran_to_the_limit:
        return 0.0
    odds = solved.odds
    going = odds.graph.ending == Ending.UNFINISHED
    # The graph is explored no deeper than max_exchanges, so nothing is known of a state that has no turns.
    can_end = ~going | (np.diff(odds.first_turn) == 0)
    leads_to = odds.chain()[0]
    while (nearer := ~can_end & (leads_to @ can_end > 0)).any():
        can_end |= nearer
    return float(solved.course.final[going & can_end].sum())


def aim_attained(result: Result) -> float:
    """What best play maximises: the chance of its aim, less its prices."""
    solved = _solved(result)
    aim = heroes_aim(solved.odds)
    return float(solved.course.final @ aim.reward - solved.course.visits @ solved.odds.chain()[1] @ aim.costs)


def chances_alone(fight: Scenario, fights: int, seed: int) -> dict[str, Estimate]:
    """How a fight ends, and nothing else: for studies of thousands of fights, where all the rest would be the bulk."""
    played = Run(fight, seed).quickly(fights)
    won, is_decided = is_win(played.ending), played.ending != Ending.UNFINISHED
    counts = {
        "win": won,
        "hero_out": played.hero_is_out,
        "flawless": won & ~played.hero_is_out,
        "unfinished": ~is_decided,
        "defeat": ~won & (played.ending != Ending.ESCAPED),
    }
    bounds = estimates.chance_bounds(np.count_nonzero(list(counts.values()), axis=1), fights).T.tolist()
    success = np.add(won / 2, (is_decided & ~played.hero_is_out) / 2)
    value, low, high = estimates.mean(success.sum(), success @ success, fights, highest=1)
    return dict(zip(counts, map(Estimate._make, bounds), strict=True)) | {"success": Estimate(value, low, min(1, high))}


def situations_met(fight: Scenario) -> pd.DataFrame:
    """The table `plan`, of a fight of any size."""
    skilled = in_the_fight(fight)
    if not (skilled and skilled.tables):
        return solve(fight).plan
    return played_plan_table(EncodedCast(as_played(fight, skilled), fight), skilled.table_for(0))


def skilled_lines(fight: Scenario) -> list[list[Line]]:
    """For each entry of the heroes, who must all be skilled or optimal."""
    from dracak.engine.learning.schooling import learn_lines

    targeting = {} if fight.targeting or plays_skilled(fight) else {"targeting": "focus"}
    learning = fight.vary({"policy": "skilled", "gm.style": None, "best_play.aim": aim_of(fight)} | targeting)
    return learn_lines(in_any_order(learning, learning))


class Turnout(NamedTuple):
    """One way that an exchange can go."""

    chance: float
    event: Event
    dealt: int
    taken: int
    foe_is_out: bool


def first_exchange(scenario: Scenario) -> list[Turnout]:
    """Every way that the fight's first exchange can go."""
    census = _solved(solve(scenario.vary({"max_exchanges": 1}))).census
    steps = census.steps
    chances = census.per_fight(np.arange(len(steps.event)), np.ones(len(steps.event)), len(steps.event))[0]
    columns = (chances, steps.event, steps.dealt, steps.taken, steps.foe_after, steps.foe, steps.sequel)

    def is_out(word: int, foe: int, sequel: int) -> bool:
        later = [note.after for note in census.tables.sequels.all[sequel] if note.target == foe]
        return bool([word, *later][-1] & OUT)

    return [
        Turnout(chance, census.tables.told(event), dealt, taken, is_out(*foe))
        for chance, event, dealt, taken, *foe in zip(*(column.tolist() for column in columns), strict=True)
    ]


class Offers(NamedTuple):
    """What the heroes can come to choose among. An option of a move goes by move.option."""

    intents: list[str]
    rows: list[tuple[str, ...]]
    risky: list[str]
    """The options that bring a NEPŘÍJEMNOST which another option would have avoided."""


def offers(scenario: Scenario) -> Offers:
    """Of a fight in which every choice is left to best or skilled play."""
    cast, skilled = EncodedCast(scenario, scenario), in_the_fight(scenario)
    if skilled and skilled.tables:
        (tables := Tables(cast)).expect(skilled.tables[0].situations)
    else:
        tables = explored(cast, FULL_BUDGET).tables
    intents: dict[str, None] = {}
    rows: dict[tuple[str, ...], None] = {}
    risky: dict[str, None] = {}
    for pairing in tables.pairings:
        events = list(compress(pairing.menu.tree.events, pairing.menu.chances))
        legal = dict.fromkeys(event.story.intent for event in events if event.story.intent)
        if len(legal) > 1 and pairing.menu.situation.cue in HEROS_TURN:
            intents |= legal
        for event in events:
            rows |= dict.fromkeys(_rows_offered(event.story))
            risky |= dict.fromkeys(_risks_taken(event))
    return Offers(list(intents), list(rows), list(risky))


def _rows_offered(story: Story) -> Iterator[tuple[str, ...]]:
    in_the_move = True
    for beat in story.beats:
        in_the_move &= beat.kind in ("idle", "option", "ability")
        if len(beat.offered) > 1:
            yield tuple(f"{story.move}." * in_the_move + option for option in beat.offered)


def _risks_taken(event: Event) -> Iterator[str]:
    complications, picked = iter(event.complications), ""
    for beat in event.story.beats:
        if beat.kind == "option":
            picked = f"{event.story.move}.{beat.name}" if event.story.move in MOVES else beat.name
        elif beat.kind == "complication" and next(complications).chosen:
            yield picked
