"""Picks the sampler for a fight or a campaign. The pick depends on the scenario alone, never on the run."""

from collections.abc import Callable
from contextlib import suppress
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from dracak.arrays import Array, Ints, columns
from dracak.engine.encoding import recovery
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.exact.graph import FULL_BUDGET, Budget
from dracak.engine.exact.odds import Odds
from dracak.engine.exact.settling import campaign_casts, campaign_stages, fight_odds
from dracak.engine.exact.sizes import conceivable_states
from dracak.engine.exact.stages import Stage, encounter_chances
from dracak.engine.sampling.alias import weighted_choices
from dracak.engine.sampling.kernels import kernel_for, pairs_of_rolls
from dracak.engine.sampling.pairing import PairKernel
from dracak.engine.sampling.records import Sampler
from dracak.engine.sampling.stepping import SteppingSampler
from dracak.engine.sampling.striding import Strider, StridingSampler
from dracak.engine.sampling.windows import Window
from dracak.engine.tables.learned import LearnedTable, SkilledPlay, as_played
from dracak.errors import TooLargeError
from dracak.scenario.encounters import Campaign
from dracak.scenario.model import Scenario

_WHOLE_TABLE = Budget(states=20_000, transitions=120_000)
_LARGE_TABLE = Budget(states=30_000, transitions=1_000_000)
_LARGE_PATHS = 4_000_000
_WINDOW_CELLS = 40_000


def _whole_table_budget(casts: list[EncodedCast], is_learned: bool) -> Budget | None:
    if casts[0].needs_plan or (casts[0].plays_skilled and not is_learned):
        return FULL_BUDGET
    is_small = all(conceivable_states(cast) <= 5 * _WHOLE_TABLE.states for cast in casts)
    return _WHOLE_TABLE if is_small and not is_learned else None


def fight_sampler(cast: EncodedCast, learned: LearnedTable | None = None) -> Sampler:
    """The best sampler whose tables take next to no time to build."""
    if budget := _whole_table_budget([cast], bool(learned)):
        with suppress(*() if budget == FULL_BUDGET else (TooLargeError,)):
            return StridingSampler(fight_odds(cast, budget, learned))
    return SteppingSampler(kernel_for(cast, learned))


class Upgrade(NamedTuple):
    """A faster sampler, and after how many exchanges of a run its tables are worth building."""

    after_exchanges: int
    build: Callable[[], Sampler]


def upgrade_for(cast: EncodedCast) -> Upgrade | None:
    """For a fight whose first sampler is a stepping one. Building may raise TooLargeError."""
    if cast.plays_skilled:
        return None
    rolls = pairs_of_rolls(cast)
    if len(cast.combatants) == 2 and conceivable_states(cast) * max(rolls, 30) <= _LARGE_TABLE.transitions:
        return Upgrade(8_000_000, lambda: StridingSampler(fight_odds(cast, _LARGE_TABLE), _LARGE_PATHS))
    if Window.fits(cast) and prod(kind.weapon.highest + 3 for kind in cast.kinds) * rolls <= _WINDOW_CELLS:
        return Upgrade(5_000_000, lambda: _windowed(cast, 4 if rolls == 1 else 1))
    if PairKernel.fits(cast):
        return Upgrade(5_000_000, lambda: SteppingSampler(PairKernel(cast)))
    return None


def _windowed(cast: EncodedCast, exchanges: int) -> Sampler:
    window = Window(cast, exchanges, _LARGE_TABLE)
    return StridingSampler(Odds(window.graph), _LARGE_PATHS, window)


class _Encounter(Protocol):
    """One encounter of many campaigns. The last axis of `carried` is the campaigns."""

    def unhurt(self, campaigns: int) -> Ints: ...

    def survivors(self, stream: np.random.BitGenerator, carried: Ints) -> Ints: ...


class _StridingEncounter:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._strider = stage, Strider(stage.odds, stage.start, keep_tallies=False)

    def unhurt(self, campaigns: int) -> Ints:
        return np.zeros(campaigns, np.int64)

    def survivors(self, stream: np.random.BitGenerator, carried: Ints) -> Ints:
        after = self._stage.condition.take(self._strider.last_states(stream, self._stage.start.take(carried)))
        return after.take((after >= 0).nonzero()[0])


class _SteppingEncounter:
    def __init__(self, cast: EncodedCast, campaign: Campaign, learned: LearnedTable | None) -> None:
        self._cast, self._campaign, self._sampler = cast, campaign, SteppingSampler(kernel_for(cast, learned))

    def unhurt(self, campaigns: int) -> Ints:
        return recovery.unhurt(self._cast, campaigns)

    def survivors(self, stream: np.random.BitGenerator, carried: Ints) -> Ints:
        stops = self._sampler.play_from(stream, recovery.start(self._cast, carried))
        lasted = (columns(words, (~ended.hero_is_out).nonzero()[0]) for ended, words in stops)
        return np.concatenate([recovery.recovered(self._cast, self._campaign, words) for words in lasted], axis=1)


class CampaignSampler:
    def __init__(self, scenario: Scenario, campaign: Campaign, skilled: SkilledPlay | None) -> None:
        self._campaign = campaign
        self.casts = casts = campaign_casts(as_played(scenario, skilled), campaign)
        tables = [skilled and skilled.table_for(number) for number in range(len(casts))]
        self._encounters: list[_Encounter] = []
        if budget := _whole_table_budget(casts, any(tables)):
            with suppress(*() if budget == FULL_BUDGET else (TooLargeError,)):
                self._encounters = list(map(_StridingEncounter, campaign_stages(casts, campaign, budget, skilled)))
        if not self._encounters:
            self._encounters = [
                _SteppingEncounter(cast, campaign, table) for cast, table in zip(casts, tables, strict=True)
            ]

    def survivors(self, stream: np.random.BitGenerator, campaigns: int) -> Array:
        """How many of the campaigns have had nobody out after each fight."""
        carried = self._encounters[0].unhurt(campaigns)
        survivors = np.zeros(self._campaign.max_fights, np.int64)
        for fight in range(self._campaign.max_fights):
            chances = encounter_chances(self._campaign, fight)
            if max(chances) == 1:
                carried = self._encounters[chances.index(1)].survivors(stream, carried)
            else:
                met = weighted_choices(stream, chances, carried.shape[-1])
                parts = ((encounter, carried[..., met == number]) for number, encounter in enumerate(self._encounters))
                carried = np.concatenate(
                    [encounter.survivors(stream, part) for encounter, part in parts if part.size], axis=-1
                )
            survivors[fight] = carried.shape[-1]
            if not survivors[fight]:
                break
        return survivors
