"""What an exchange can come to, and the tree of chances and choices that leads there."""

from enum import Enum
from typing import Any, NamedTuple

from dracak.rules.state import Fate, Posture

ATTACK_STAT = "attack"
"""In a tree, it stands for whichever stat the hero attacks with."""
MOVES = ("ztec", "zakernost", "navzdory")
TALLIES = ("exchanges", *MOVES, "dealt", "taken", "complications")


class Beat(NamedTuple):
    """One decision in the story of an exchange. `kind` is option, complication, gm_move, idle or ability."""

    kind: str
    name: str
    offered: tuple[str, ...] = ()


class Roll(NamedTuple):
    """`added` is what comes of the exchange itself: MAG spent, and abilities."""

    stat: str
    added: int


class Story(NamedTuple):
    """How an exchange went. In a tree, `stat` and `modifier` are only those of its Roll."""

    intent: str | None = None
    move: str | None = None
    stat: str | None = None
    spent: int = 0
    modifier: int = 0
    band: str | None = None
    beats: tuple[Beat, ...] = ()

    @property
    def roll(self) -> Roll | None:
        return Roll(self.stat, self.modifier) if self.stat else None


class Complication(NamedTuple):
    kind: str
    chosen: bool


class Event(NamedTuple):
    """All the effects of an exchange, which land together.

    `dealt` and `taken` are adjustments to a hit, or None where there is no hit. `spared` is the hero's
    posture, in place of `hero` and `hero_fate`, if the foe goes out or escapes. A hero who stands `aside`
    does not engage the foe.
    """

    story: Story
    achieved: bool
    complications: tuple[Complication, ...]
    dealt: int | None
    taken: int | None
    hero: Posture
    hero_fate: Fate
    spared: Posture
    foe: Posture
    foe_fate: Fate
    half_steps: int
    foe_steps: int
    bonus: int
    aside: bool


class Chooser(Enum):
    """Who settles a fork: chance, the heroes playing their best, or a cruel or kind GM."""

    CHANCE = "chance"
    HEROES = "heroes"
    GM = "gm"


class Ask(NamedTuple):
    """What heroes pick at a fork. `kind` is intent, spend, option or ability.

    `name` is what offers the options, or the ability that may be used.
    """

    kind: str
    offered: tuple[Any, ...]
    name: str = ""


class Fork(NamedTuple):
    """A roll has a branch for each band, and no weights, since those depend on who rolls."""

    chooser: Chooser
    weights: tuple[float, ...]
    branches: tuple["Fork | Event", ...]
    roll: Roll | None = None
    ask: Ask | None = None


Node = Fork | Event
