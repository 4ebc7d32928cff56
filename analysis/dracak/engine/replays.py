"""One simulated fight, exchange by exchange."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dracak.engine import blocks
from dracak.engine.runs import Run
from dracak.rules.cast import Cast
from dracak.rules.events import Event
from dracak.rules.rolls import band_of
from dracak.rules.situation import SELF
from dracak.rules.state import FATES, Ending, Posture
from dracak.scenario.model import Scenario


class Standing(NamedTuple):
    """A combatant at one moment. `fate` is a key of FATES once they no longer stand."""

    name: str
    posture: Posture
    harm: int
    light: int
    heavy: int
    capacity: int | None
    fate: str | None


class Exchange(NamedTuple):
    """`natural` is what the dice showed. A danger has no `foe`."""

    round: int
    event: Event
    natural: int | None
    ally: str | None
    dealt: int
    taken: int
    hero: tuple[Standing, Standing]
    foe: tuple[Standing, Standing] | None


@dataclass(frozen=True)
class Replay:
    scenario: Scenario
    seed: int
    fight: int
    exchanges: tuple[Exchange, ...]
    ending: Ending

    def tell(self, lang: str = "en") -> str:
        """The fight in words, in English or Czech."""
        from dracak.present.narration import narrate

        return narrate(self, lang)

    def __repr__(self) -> str:
        return self.tell()


def replay_of(run: Run, fight: int) -> Replay:
    """`fight` counts from 1."""
    cast, only = run.cast, range(fight - 1, fight)
    tables, steps = run.steps(only)
    dice = np.random.Generator(blocks.stream(run.seed, blocks.DICE, fight))
    exchanges, round_number = [], 0
    for _, opens_round, hero, foe, number, dealt, taken, *words in zip(
        *(part.tolist() for part in steps), strict=True
    ):
        event, round_number = tables.events[number], round_number + opens_round
        story, natural = event.story, None
        if story.band:
            rules = cast.rules[hero]
            fitting = {
                n: c
                for n, c in rules.dice.chances().items()
                if band_of(rules, n, story.modifier) == story.band
            }
            natural = int(
                dice.choice(list(fitting), p=np.array(list(fitting.values())) / sum(fitting.values()))
            )
        ally = None if story.ally is None else cast.names[hero if story.ally == SELF else story.ally]
        heroes = _standing(cast, hero, words[0]), _standing(cast, hero, words[2])
        foes = (
            (_standing(cast, foe, words[1]), _standing(cast, foe, words[3]))
            if foe < cast.danger_row
            else None
        )
        exchanges.append(Exchange(round_number, event, natural, ally, dealt, taken, heroes, foes))
    return Replay(run.scenario, run.seed, fight, tuple(exchanges), Ending(int(run.finished(only).ending[0])))


def _standing(cast: Cast, row: int, word: int) -> Standing:
    kind, track = cast.combatants[row], cast.tracks[cast.kind_of_row[row]]
    capacity = None if kind.wounds and track.members == 1 else track.member.capacity * track.members
    fate = next((name for name, flag in FATES.items() if word & flag), None)
    return Standing(cast.names[row], cast.layout.unpack(word), *cast.harm_of(word), capacity, fate)
