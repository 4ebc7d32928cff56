"""One simulated fight, exchange by exchange."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dracak.engine.sampling import blocks
from dracak.engine.sampling.alias import weighted_choices
from dracak.engine.sampling.runs import Run
from dracak.rules.cast import Cast
from dracak.rules.events import Event
from dracak.rules.rolls import band_of
from dracak.rules.situation import SELF
from dracak.rules.state import FATES, Ending, Posture, outcome_of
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

    def tell(self, lang: str | None = None) -> str:
        """The fight in words, in "en" or "cs"; by default in the current language."""
        from dracak.present.narration import narrate

        return narrate(self, lang)

    def to_dict(self) -> dict[str, Any]:
        """The fight's outcome and tallies, as in its row of `fight_rows`, and the story of each exchange."""
        events = [exchange.event for exchange in self.exchanges]
        return {
            "seed": self.seed,
            "fight": self.fight,
            "outcome": outcome_of(self.ending),
            "exchanges": len(events),
            "dealt": sum(exchange.dealt for exchange in self.exchanges),
            "taken": sum(exchange.taken for exchange in self.exchanges),
            "complications": sum(len(event.complications) for event in events),
            "steps": [
                {"round": step.round, "hero": step.hero[0].name, "foe": step.foe[0].name if step.foe else None}
                | step.event.story._asdict()
                | {"ally": step.ally, "natural": step.natural, "dealt": step.dealt, "taken": step.taken}
                | {"beats": [{"kind": beat.kind, "name": beat.name} for beat in step.event.story.beats]}
                for step in self.exchanges
            ],
        }

    def __repr__(self) -> str:
        return self.tell()


def replay_of(run: Run, fight: int) -> Replay:
    """`fight` counts from 1."""
    cast, only = run.cast, range(fight - 1, fight)
    tables, steps = run.steps(only)
    dice = blocks.stream(run.seed, blocks.DICE, fight)
    exchanges, round_number = [], 0
    for _, opens_round, hero, foe, number, dealt, taken, *words in zip(*(part.tolist() for part in steps), strict=True):
        event, round_number = tables.events[number], round_number + opens_round
        story, natural = event.story, None
        if story.band:
            rules = cast.rules[hero]
            fitting = {n: c for n, c in rules.dice.chances().items() if band_of(rules, n, story.modifier) == story.band}
            chances = np.array(list(fitting.values())) / sum(fitting.values())
            natural = int(list(fitting)[weighted_choices(dice, chances, 1).item()])
        ally = None if story.ally is None else cast.names[hero if story.ally == SELF else story.ally]
        heroes = _standing(cast, hero, words[0]), _standing(cast, hero, words[2])
        foes = (_standing(cast, foe, words[1]), _standing(cast, foe, words[3])) if foe < cast.danger_row else None
        exchanges.append(Exchange(round_number, event, natural, ally, dealt, taken, heroes, foes))
    return Replay(run.scenario, run.seed, fight, tuple(exchanges), Ending(int(run.finished(only).ending[0])))


def _standing(cast: Cast, row: int, word: int) -> Standing:
    kind, track = cast.combatants[row], cast.tracks[cast.kind_of_row[row]]
    capacity = None if kind.wounds and track.members == 1 else track.member.capacity * track.members
    fate = next((name for name, flag in FATES.items() if word & flag == flag), None)
    return Standing(cast.names[row], cast.layout.unpack(word), *cast.harm_of(word), capacity, fate)
