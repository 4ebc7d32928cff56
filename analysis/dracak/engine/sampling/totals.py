"""Sums over simulated fights. They are whole numbers, so the order of adding them cannot matter."""

from dataclasses import dataclass, field
from operator import add

import numpy as np

from dracak.arrays import Array
from dracak.engine import estimates
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.estimates import Estimate
from dracak.engine.metrics import endings_reported
from dracak.engine.sampling import outliers
from dracak.engine.sampling.records import Finished, Lumped
from dracak.engine.tables.exchanges import TAKEN
from dracak.rules.events import TALLIES
from dracak.rules.state import Ending, is_win

EXAMPLES = ("shortest", "longest", "worst")


def _ranks(fights: Finished) -> tuple[Array, ...]:
    """The worst fight is one not won, then one with a hero out, then the one with the most harm taken."""
    lost = ~is_win(fights.ending)
    gravity = (2 * lost.view(np.uint8) + fights.hero_is_out).astype(np.int64) << 50
    return -fights.tallies[0], fights.tallies[0], gravity + fights.tallies[TAKEN]


@dataclass
class Totals:
    endings: list[int] = field(default_factory=lambda: [0] * len(Ending))
    hero_out: int = 0
    flawless: int = 0
    sums: list[int] = field(default_factory=lambda: [0] * len(TALLIES))
    squares: list[int] = field(default_factory=lambda: [0] * len(TALLIES))
    highest: list[int] = field(default_factory=lambda: [0] * len(TALLIES))
    extremes: list[tuple[int, int]] = field(default_factory=lambda: [(-(1 << 62), 0)] * len(EXAMPLES))
    """For each of EXAMPLES: its rank, and minus its number, so that the earliest of equals is the greatest."""

    @property
    def fights(self) -> int:
        return sum(self.endings)

    def __iadd__(self, other: "Totals") -> "Totals":
        self.endings = list(map(add, self.endings, other.endings))
        self.hero_out += other.hero_out
        self.flawless += other.flawless
        self.sums = list(map(add, self.sums, other.sums))
        self.squares = list(map(add, self.squares, other.squares))
        self.highest = list(map(max, self.highest, other.highest))
        self.extremes = list(map(max, self.extremes, other.extremes))
        return self

    @classmethod
    def of(cls, played: list[Finished | Lumped], first: int, kept: int | None) -> "Totals":
        """Of a block whose first fight has the number `first`; only so many of it if `kept` is given."""
        totals = cls()
        parts = [part for part in played if isinstance(part, Finished)]
        small = [part for part in parts if len(part.fight) < 2048]
        merged = [Finished.joined(small)] if small else []
        for part in [*(part for part in parts if len(part.fight) >= 2048), *merged]:
            totals += cls._of_each(part if kept is None else part.where(part.fight < kept), first)
        for lumped in played:
            if isinstance(lumped, Lumped):
                totals += cls._of_lumped(lumped._replace(draws=lumped.draws[:kept]), first)
        return totals

    @classmethod
    def _of_each(cls, fights: Finished, first: int) -> "Totals":
        if not len(fights.fight):
            return cls()
        tallies = fights.tallies.astype(float)
        places = [(rank, int(rank.argmax())) for rank in _ranks(fights)]
        return cls(
            [int(np.count_nonzero(fights.ending == int(ending))) for ending in Ending],
            int(np.count_nonzero(fights.hero_is_out)),
            int(np.count_nonzero(is_win(fights.ending) & ~fights.hero_is_out)),
            fights.tallies.sum(axis=1).tolist(),
            list(map(int, np.einsum("tf,tf->t", tallies, tallies))),
            fights.tallies.max(axis=1).tolist(),
            [(int(rank[at]), -first - int(fights.fight[at])) for rank, at in places],
        )

    @classmethod
    def _of_lumped(cls, lumped: Lumped, first: int) -> "Totals":
        copies = np.bincount(lumped.draws, minlength=len(lumped.is_over)) * lumped.is_over
        drawn = copies.nonzero()[0]
        if not len(drawn):
            return cls()
        kinds, copies = lumped.kinds.where(drawn), copies[drawn]
        weighted = kinds.tallies * copies
        places = [(rank, int(rank.argmax())) for rank in _ranks(kinds)]
        return cls(
            list(map(int, np.bincount(kinds.ending, copies, len(Ending)))),
            int(copies[kinds.hero_is_out].sum()),
            int(copies[is_win(kinds.ending) & ~kinds.hero_is_out].sum()),
            weighted.sum(axis=1).tolist(),
            list(map(int, np.einsum("tf,tf->t", weighted.astype(float), kinds.tallies))),
            kinds.tallies.max(axis=1).tolist(),
            [(int(rank[at]), -first - int((lumped.draws == drawn[at]).argmax())) for rank, at in places],
        )

    def metrics(self, cast: EncodedCast) -> dict[str, Estimate]:
        fights = self.fights
        seen = {name: sum(self.endings[e] for e in endings) for name, endings in endings_reported(cast).items()}
        found = {
            name: estimates.chance(n, fights)
            for name, n in (seen | {"hero_out": self.hero_out, "flawless": self.flawless}).items()
        }
        strongest = max(kind.weapon.highest for kind in cast.kinds)
        minus_shortest, _ = self.extremes[EXAMPLES.index("shortest")]
        share = outliers.shortest_share(cast, -minus_shortest, self.sums[outliers.EXCHANGES] / fights)
        highest = np.maximum(self.highest, outliers.highest_in_last_stands(cast, self.highest[outliers.EXCHANGES]))
        for name, total, squares, most in zip(TALLIES, self.sums, self.squares, highest, strict=True):
            step = strongest if name in ("dealt", "taken") else 1
            found[name] = estimates.mean(total, squares, fights, step, lowest=share * total / fights, highest=most)
        return found

    def examples(self) -> dict[str, int]:
        """Fight numbers, counted from 1."""
        return {name: 1 - number for name, (_, number) in zip(EXAMPLES, self.extremes, strict=True)}
