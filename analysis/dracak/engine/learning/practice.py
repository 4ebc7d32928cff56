"""Fights played for the sake of learning: every exchange is kept, and now and then something is tried at random."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dracak.arrays import Array, Bools, Floats, Ints, Lanes, columns
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.sampling.alias import happens
from dracak.engine.sampling.kernels import LearnedKernel
from dracak.engine.sampling.stepping import Block
from dracak.rules.events import TALLIES
from dracak.rules.fights import NOBODY
from dracak.rules.rounds import Turn
from dracak.rules.state import Ending

_STRAGGLERS = 0.015


class Exchanges(NamedTuple):
    """One to a column, a step of the block after another."""

    fight: Ints
    words: Ints
    targets: Array
    round: Array
    hero: Array
    foe: Array
    cue: Array
    pairing: Array
    play: Array

    def where(self, chosen: Ints) -> "Exchanges":
        return Exchanges(*(part.take(chosen, axis=-1) for part in self))

    def pair_in(self, words: Ints) -> Ints:
        return np.take_along_axis(words, np.array([self.hero, self.foe], np.int64), axis=0)

    def met(self, cast: EncodedCast) -> tuple[Batch, Meeting]:
        """The batch shares their words."""
        meeting = Meeting(np.arange(len(self.fight)), self.hero, self.foe, self.cue, NOBODY, *self.pair_in(self.words))
        return Batch(cast, self.words, self.round, self.targets), meeting


class Tries(NamedTuple):
    """Picks of a target: the cells of the usual one's scores and of another's, and whether that was taken."""

    exchange: Ints
    usual: Ints
    other: Ints
    is_taken: Bools


class Practice(NamedTuple):
    exchanges: Exchanges
    after: Ints
    """The words after each exchange."""
    steps: list[slice]
    """Runs of exchanges in which no fight comes twice, in the order played."""
    tries: Tries
    last_words: Ints
    """For each fight."""
    is_cut_short: Bools
    ending: Array
    mean_tallies: Floats


class PracticeKernel(LearnedKernel):
    whims = 0.0
    """The share of exchanges in which every pick is random."""
    last_met: tuple[Meeting, Array, Array]
    """With its pairings and plays."""

    def _draw(self, batch: Batch, meeting: Meeting, pairings: Array, stream: np.random.BitGenerator) -> Ints:
        plays = self.plays.numbers_for(batch, meeting, pairings)
        self.last_met = meeting, pairings, plays
        events = self.draw_by_play(plays, stream)
        at_random = happens(stream, self.whims, len(events)).nonzero()[0]
        events[at_random] = self.draw_by_weight(pairings[at_random], stream)
        return events


class _Practising(Block):
    kernel: PracticeKernel

    def __init__(
        self, kernel: PracticeKernel, stream: np.random.BitGenerator, words: Ints, most: int, tries: float
    ) -> None:
        super().__init__(kernel, stream, words, None)
        self._most, self._chance_of_a_try, self._fewest = most, tries, _STRAGGLERS * words.shape[1]
        none, nothing = np.empty(0, np.int32), np.empty(0, np.int64)
        no_cells = np.empty((1 + bool(kernel.plays.aiming.whole_cells), 0), np.int64)
        self.kept = [Exchanges(nothing, words[:, :0], self.batch.targets[:, :0], *[none] * 6)]
        self.after, self.steps, self.tries = (
            [words[:, :0]],
            list[slice](),
            [Tries(nothing, no_cells, no_cells, none > 0)],
        )
        self._tried: list[Tries] = []
        self._count = 0
        self.is_cut_short = np.zeros(words.shape[1], bool)

    def target_for(self, hero: int, lanes: Ints) -> Array:
        if self.cast.targeting[hero].rule != "best":
            return super().target_for(hero, lanes)
        plays, each = self.kernel.plays, np.arange(len(lanes))
        cells = plays.aiming.cells(hero, self.batch, lanes)
        usual = plays.aiming.best(plays.learned.target_scores, cells, self.batch, lanes)
        other = self.any_target(lanes)
        is_taken = happens(self.stream, self._chance_of_a_try, len(lanes))
        self._tried.append(Tries(lanes, cells[:, usual, each], cells[:, other, each], is_taken))
        return np.where(is_taken, other, usual)

    def exchange(self, turn: Turn, lanes: Lanes) -> None:
        batch, lanes = self.batch, self.every_lane[lanes]
        before = self.fights.take(lanes), columns(batch.words, lanes), columns(batch.targets, lanes)
        super().exchange(turn, lanes)
        meeting, pairings, plays = self.kernel.last_met
        facts = (
            np.full(len(lanes), fact, np.int32) for fact in (batch.round_number, meeting.hero, meeting.foe, meeting.cue)
        )
        self.kept.append(Exchanges(*before, *facts, pairings, plays))  # type: ignore[call-arg]
        self.after.append(columns(batch.words, lanes))
        self.tries += [
            each._replace(exchange=np.searchsorted(lanes, each.exchange) + self._count) for each in self._tried
        ]
        self._tried.clear()
        self.steps.append(slice(self._count, self._count + len(lanes)))
        self._count += len(lanes)
        # The last few fights would take as many steps again as all the others.
        if self._count > self._most or np.count_nonzero(batch.going) < self._fewest:
            self.is_cut_short[self.fights[batch.going]] = True
            batch.going[:] = False


def practise(kernel: PracticeKernel, stream: np.random.BitGenerator, words: Ints, most: int, tries: float) -> Practice:
    """Fights from these words, until they end or have had `most` exchanges between them.

    `tries` is the chance of taking another target than the usual one.
    """
    block = _Practising(kernel, stream, words.copy(), most, tries)
    last_words, ending = np.empty_like(words), np.empty(words.shape[1], np.uint8)
    tallies = np.zeros(len(TALLIES))
    for finished, final in block.run():
        last_words[:, finished.fight], ending[finished.fight] = final, finished.ending
        tallies += finished.tallies.sum(axis=1)
    return Practice(
        Exchanges(*_joined(block.kept)),
        np.concatenate(block.after, axis=1),
        block.steps,
        Tries(*_joined(block.tries)),
        last_words,
        block.is_cut_short & (ending == Ending.UNFINISHED),
        ending,
        tallies / len(ending),
    )


def _joined(parts: Sequence[tuple[Array, ...]]) -> list[Array]:
    return [np.concatenate(same, axis=-1) for same in zip(*parts, strict=True)]
