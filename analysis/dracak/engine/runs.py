"""One seeded run of a scenario: its totals, and any of its fights again."""

from collections.abc import Generator
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from itertools import chain
from math import inf
from typing import Any
from uuid import uuid4

import numpy as np

from dracak.arrays import Array
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.learning.skilled import Progress, in_the_campaign, in_the_fight
from dracak.engine.sampling import blocks
from dracak.engine.sampling.records import Finished, Lumped, Sampler, Steps
from dracak.engine.sampling.samplers import CampaignSampler, Upgrade, fight_sampler, upgrade_for
from dracak.engine.sampling.sharing import shared_kernel
from dracak.engine.sampling.stepping import SteppingSampler
from dracak.engine.sampling.striding import StridingSampler
from dracak.engine.sampling.totals import Totals
from dracak.engine.sampling.workers import Workers
from dracak.engine.tables.exchanges import Tables
from dracak.engine.tables.learned import SkilledPlay, as_played
from dracak.errors import TooLargeError
from dracak.scenario.model import Scenario

_STRIDING_BLOCK = 1 << 18
_DUEL_BLOCK, _PARTY_BLOCK, _BLOCK_WITH_ABILITIES = 1 << 16, 1 << 17, 1 << 15
_FIRST_LEARNED_BLOCK = 1 << 13
_MOST_WORDS = 1 << 22


def _stepping_blocks(cast: EncodedCast) -> blocks.Blocks:
    usual = _BLOCK_WITH_ABILITIES if cast.powers else _PARTY_BLOCK if len(cast.combatants) > 2 else _DUEL_BLOCK
    largest = min(usual, _MOST_WORDS >> cast.rows.bit_length())
    # After learning, even a small run is no longer quick.
    return blocks.Blocks(largest, min(largest, _FIRST_LEARNED_BLOCK)) if cast.plays_skilled else blocks.Blocks(largest)


class Run:
    """Fights are numbered from 0 here."""

    _in_this_worker: "Run | None" = None

    def __init__(self, scenario: Scenario, seed: int, progress: Progress | None = None) -> None:
        """`progress` is for learning, which is done when skilled play is first needed."""
        self.scenario, self.seed, self._progress = scenario, seed, progress
        self._identity = uuid4()
        # glibc returns freed memory to the system at once until it has seen a large block freed. Without
        # this, every temporary array is paged in anew.
        np.empty(30 << 20, np.uint8)

    @classmethod
    def playing(cls, scenario: Scenario, seed: int, skilled: SkilledPlay) -> "Run":
        """With play that was learned for a fight much like this one, in place of its own."""
        run = cls(scenario, seed)
        vars(run)["skilled"] = skilled
        return run

    def __reduce__(self) -> tuple[Any, ...]:
        found = {name: vars(self)[name] for name in ("skilled", "skilled_in_the_campaign") if name in vars(self)}
        return Run._received, (self.scenario, self.seed, self._identity, found)

    @classmethod
    def _received(cls, scenario: Scenario, seed: int, identity: Any, found: dict[str, Any]) -> "Run":
        """A worker builds a run's tables once, however many batches it is sent, and learns nothing itself."""
        if not cls._in_this_worker or cls._in_this_worker._identity != identity:
            cls._in_this_worker = cls(scenario, seed)
            cls._in_this_worker._identity = identity
        vars(cls._in_this_worker).update(found)
        return cls._in_this_worker

    @cached_property
    def skilled(self) -> SkilledPlay | None:
        return in_the_fight(self.scenario, self._progress)

    @cached_property
    def skilled_in_the_campaign(self) -> SkilledPlay | None:
        return in_the_campaign(self.scenario, self._progress)

    @cached_property
    def cast(self) -> EncodedCast:
        return EncodedCast(as_played(self.scenario, self.skilled), self.scenario.first_fight())

    @cached_property
    def _first_sampler(self) -> Sampler:
        return fight_sampler(self.cast, self.skilled and self.skilled.table_for(0))

    @cached_property
    def _upgrade(self) -> tuple[float, Upgrade | None]:
        """From which fight on a faster sampler takes over. It must not depend on how long the run is."""
        if isinstance(self._first_sampler, StridingSampler) or not (upgrade := upgrade_for(self.cast)):
            return inf, None
        pilot = Totals.of(self._play(0), 0, None)
        return upgrade.after_exchanges * pilot.fights / pilot.sums[0], upgrade

    @cached_property
    def _later_sampler(self) -> Sampler:
        with suppress(TooLargeError):
            if upgrade := self._upgrade[1]:
                return upgrade.build()
        return self._first_sampler

    def _sampler(self, block: int) -> Sampler:
        is_late = block > 0 and self._blocks.start(block) >= self._upgrade[0]
        return self._later_sampler if is_late else self._first_sampler

    @cached_property
    def _blocks(self) -> blocks.Blocks:
        if isinstance(self._first_sampler, StridingSampler):
            return blocks.Blocks(_STRIDING_BLOCK)
        return _stepping_blocks(self.cast)

    def _play(self, block: int) -> list[Finished | Lumped]:
        return self._sampler(block).play(blocks.stream(self.seed, blocks.FIGHTS, block), self._blocks.size(block))

    def _block_totals(self, fights: int, block: int) -> Totals:
        first, stop = self._blocks.start(block), self._blocks.start(block + 1)
        return Totals.of(self._play(block), first, fights - first if fights < stop else None)

    def totals(self, fights: int, workers: int | None) -> Generator[Totals, None, None]:
        """The running totals after each block."""
        totals = Totals()
        count = self._blocks.holding(fights - 1) + 1
        with ExitStack() as stack:
            for more in Workers(workers, stack).in_order(partial(self._block_totals, fights), range(count)):
                totals += more
                yield totals

    def quickly(self, fights: int) -> Finished:
        """So many fights, in no more blocks than memory asks for. They are none of the run's, and have no replay."""
        with ExitStack() as stack:
            if self.cast.plays_skilled or self.cast.needs_plan:
                sampler = self._first_sampler
            else:
                sampler = SteppingSampler(stack.enter_context(shared_kernel(self.cast)))
            sizes = np.diff([*range(0, fights, _stepping_blocks(self.cast).largest), fights]).tolist()
            played = (sampler.play(blocks.stream(self.seed, blocks.QUICK, n), size) for n, size in enumerate(sizes))
            return Finished.joined(part.spelled_out() if isinstance(part, Lumped) else part for part in chain(*played))

    def finished(self, fights: range) -> Finished:
        """The given fights, in order."""
        parts = []
        for block in self._blocks_of(fights):
            for played in self._play(block):
                part = played.spelled_out() if isinstance(played, Lumped) else played
                parts.append(part._replace(fight=part.fight + self._blocks.start(block)))
        every = Finished.joined(parts)
        first = self._blocks.start(self._blocks.holding(fights.start))
        order = np.empty(len(every.fight), np.int64)
        order[every.fight - first] = np.arange(len(order))
        return every.where(order[fights.start - first : fights.stop - first])

    def steps(self, fights: range) -> tuple[Tables, Steps]:
        """Every exchange of the given fights, and the tables that hold their events.

        They must come from one sampler, as a single fight does, or the first million exchanges.
        """
        parts = []
        for block in self._blocks_of(fights):
            first, size = self._blocks.start(block), self._blocks.size(block)
            watched = range(max(0, fights.start - first), min(size, fights.stop - first))
            steps = self._sampler(block).trace(blocks.stream(self.seed, blocks.FIGHTS, block), size, watched)
            parts.append(steps._replace(fight=steps.fight + first))
        return self._sampler(block).tables, Steps.joined(parts)

    def _blocks_of(self, fights: range) -> range:
        return range(self._blocks.holding(fights.start), self._blocks.holding(fights.stop - 1) + 1)

    @cached_property
    def _campaigns(self) -> CampaignSampler:
        assert self.scenario.campaign
        return CampaignSampler(self.scenario, self.scenario.campaign, self.skilled_in_the_campaign)

    @cached_property
    def _campaign_blocks(self) -> blocks.Blocks:
        return min(map(_stepping_blocks, self._campaigns.casts))

    def _block_survivors(self, campaigns: int, block: int) -> tuple[int, Array]:
        # Nobody replays a campaign, so the last block need not be whole.
        size = min(self._campaign_blocks.size(block), campaigns - self._campaign_blocks.start(block))
        return size, self._campaigns.survivors(blocks.stream(self.seed, blocks.CAMPAIGNS, block), size)

    def campaigns(self, campaigns: int, workers: int | None) -> Generator[tuple[int, Array], None, None]:
        """After each block: how many campaigns have been run, and how many of them outlasted each fight."""
        count = self._campaign_blocks.holding(campaigns - 1) + 1
        done, survivors = 0, np.zeros(1, np.int64)
        with ExitStack() as stack:
            for size, more in Workers(workers, stack).in_order(partial(self._block_survivors, campaigns), range(count)):
                done, survivors = done + size, survivors + more
                yield done, survivors
