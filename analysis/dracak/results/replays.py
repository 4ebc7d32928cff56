"""One simulated fight, exchange by exchange."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dracak.display import present
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.words import fate_of
from dracak.engine.runs import Run
from dracak.engine.sampling import blocks
from dracak.engine.sampling.alias import weighted_choices
from dracak.engine.sampling.records import Steps
from dracak.engine.tables.sequels import Note
from dracak.results.uses import opening_notes
from dracak.rules.events import Event
from dracak.rules.fights import NOBODY
from dracak.rules.rolls import band_of
from dracak.rules.state import Ending, Posture, outcome_of
from dracak.scenario.abilities import Ability
from dracak.scenario.model import Scenario
from dracak.scenario.triggers import Trigger


class Standing(NamedTuple):
    """A combatant at one moment. `fate` is a key of FATES once they no longer stand."""

    name: str
    posture: Posture
    harm: int
    light: int
    heavy: int
    capacity: int | None
    fate: str | None


class Deed(NamedTuple):
    """The use of an ability, or with a `target`, before and after, one of its effects."""

    ability: Ability
    trigger: Trigger
    owner: str
    target: tuple[Standing, Standing] | None
    is_on_a_hero: bool
    strength: int


class Exchange(NamedTuple):
    """`natural` is what the dice showed. A danger has no `foe`. `deeds` run up to the next exchange."""

    round: int
    event: Event
    natural: int | None
    ally: str | None
    dealt: int
    taken: int
    hero: tuple[Standing, Standing]
    foe: tuple[Standing, Standing] | None
    deeds: tuple[Deed, ...] = ()

    @property
    def is_intercepted(self) -> bool:
        return any(deed.trigger.intercept for deed in self.deeds)

    def further_harm(self, to_heroes: bool) -> int:
        """By abilities, beside the exchange's own two hits."""
        deeds = (deed for deed in self.deeds if deed.is_on_a_hero == to_heroes and not deed.trigger.intercept)
        return sum(deed.strength for deed in deeds)


@dataclass(frozen=True)
class Replay:
    scenario: Scenario
    seed: int
    fight: int
    exchanges: tuple[Exchange, ...]
    ending: Ending
    opening: tuple[Deed, ...] = ()
    """What abilities do before the first exchange."""

    def tell(self, lang: str | None = None) -> str:
        """The fight in words, in "en" or "cs"; by default in the current language."""
        return str(present("narration:narrate", self, lang))

    def to_dict(self) -> dict[str, Any]:
        """The fight's outcome and tallies, as in its row of `fight_rows`, and the story of each exchange."""
        events = [exchange.event for exchange in self.exchanges]
        return {
            "seed": self.seed,
            "fight": self.fight,
            "outcome": outcome_of(self.ending),
            "exchanges": len(events),
            "dealt": sum(exchange.dealt + exchange.further_harm(to_heroes=False) for exchange in self.exchanges),
            "taken": sum(exchange.taken + exchange.further_harm(to_heroes=True) for exchange in self.exchanges),
            "complications": sum(len(event.complications) for event in events),
            "steps": [
                {"round": step.round, "hero": step.hero[0].name, "foe": step.foe[0].name if step.foe else None}
                | step.event.story._asdict()
                | {"ally": step.ally, "natural": step.natural, "dealt": step.dealt, "taken": step.taken}
                | {"beats": [{"kind": beat.kind, "name": beat.name} for beat in step.event.story.beats]}
                | {"abilities": list(map(_as_data, step.deeds))}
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
    for step in map(Steps._make, zip(*(part.tolist() for part in steps), strict=True)):
        hero, foe = int(step.hero), int(step.foe)
        event, round_number = tables.told(int(step.event)), round_number + int(step.opens_round)
        story, natural = event.story, None
        if story.band:
            rules = cast.rules[hero]
            fitting = {n: c for n, c in rules.dice.chances().items() if band_of(rules, n, story.modifier) == story.band}
            chances = np.array(list(fitting.values())) / sum(fitting.values())
            natural = int(list(fitting)[weighted_choices(dice, chances, 1).item()])
        notes = tables.sequels.all[step.sequel]
        ally = next((cast.names[note.ally] for note in notes if note.ally != NOBODY), None)
        heroes = _change(cast, hero, int(step.hero_before), int(step.hero_after))
        foes = _change(cast, foe, int(step.foe_before), int(step.foe_after)) if foe < cast.danger_row else None
        hits = int(step.dealt), int(step.taken)
        exchanges.append(Exchange(round_number, event, natural, ally, *hits, heroes, foes, _deeds(cast, notes)))
    ending = Ending(int(run.finished(only).ending[0]))
    return Replay(run.scenario, run.seed, fight, tuple(exchanges), ending, _deeds(cast, opening_notes(tables)))


def _deeds(cast: EncodedCast, notes: tuple[Note, ...]) -> tuple[Deed, ...]:
    return tuple(
        Deed(
            cast.powers[note.power].ability,
            cast.powers[note.power].trigger,
            cast.names[note.owner],
            None if note.target == NOBODY else _change(cast, note.target, note.before, note.after),
            NOBODY < note.target < len(cast.heroes),
            note.strength,
        )
        for note in notes
    )


def _as_data(deed: Deed) -> dict[str, Any]:
    target = deed.target[0].name if deed.target else None
    return {"ability": deed.ability.name, "owner": deed.owner, "target": target, "strength": deed.strength}


def _change(cast: EncodedCast, row: int, before: int, after: int) -> tuple[Standing, Standing]:
    return _standing(cast, row, before), _standing(cast, row, after)


def _standing(cast: EncodedCast, row: int, word: int) -> Standing:
    kind, members = cast.combatants[row], cast.tracks[cast.kind_of_row[row]].members
    capacity = None if kind.wounds and members == 1 else kind.capacity * members
    return Standing(cast.names[row], cast.layout.unpack(word), *cast.harm_of(word), capacity, fate_of(word))
