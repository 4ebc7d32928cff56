"""Reads one exchange's Situation out of the words of a fight."""

from functools import cached_property

import numpy as np

from dracak.arrays import Array, Ints, Lanes
from dracak.rules.cast import Cast
from dracak.rules.situation import SELF, Actor, Opponent, Referee, Situation
from dracak.rules.state import CELL_SHIFT, FOE_STEP, GONE, HALF_STEPS, Cue, Posture
from dracak.rules.tactics import Player, Seen, SeenFoe, SeenHero, Tactics
from dracak.scenario.combatants import Foe
from dracak.scenario.words import POSITIONS, fold


class Sight:
    """Two exchanges with the same cue, sights and `surroundings` have the same Situation."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        objective = cast.scene.objective
        self._deadline = objective.deadline if objective else None
        self._referees = [Referee.of(cast.scenario, hero, objective) for hero in cast.heroes]
        self._actors = [Actor.of(hero) for hero in cast.heroes]
        self._players = [Player(policy, rules) for policy, rules in zip(cast.policies, cast.rules, strict=True)]
        self._sees_progress = bool(objective) and self._reads("progress")
        self._sees_round = bool(self._deadline) and self._reads("rounds_left")
        sides = ((cast.hero_rows, "heroes_out"), (cast.foe_rows, "foes_out"))
        self._counted = [rows for rows, key in sides if rows.stop - rows.start > 1 and self._reads(key)]
        self._sees_allies = len(cast.heroes) > 1 and any(rules.help or rules.first_aid for rules in cast.rules)
        self.looks_around = self._sees_progress or self._sees_round or self._sees_allies or bool(self._counted)

    def _reads(self, key: str) -> bool:
        return any(
            policy.function is not None or any(getattr(when, key) is not None for when in policy.when)
            for policy in self.cast.policies
        )

    def surroundings(self, words: Ints, lanes: Lanes, round_number: Array | int) -> list[Array | int]:
        """Whatever a hero sees besides themselves and their target."""
        cast = self.cast
        parts: list[Array | int] = [
            np.add.reduce(words[rows].astype(np.uint8) & GONE != 0, dtype=np.int16)[lanes] for rows in self._counted
        ]
        if self._sees_progress:
            parts.append(words[cast.shared_row, lanes])
        if self._sees_round:
            parts.append(round_number)
        if self._sees_allies:
            needs = np.concatenate(self._needs(words[cast.hero_rows, lanes]))
            parts.append(sum(row.astype(np.int64) << bit for bit, row in enumerate(needs)))
        return parts

    def _needs(self, heroes: Array) -> tuple[Array, Array]:
        """Which of these heroes could be helped, and which given first aid."""
        layout, stands = self.cast.layout, heroes & GONE == 0
        heavy = self._heavy_wounds.take(heroes >> CELL_SHIFT)
        return stands & (heroes & layout.masks.bonus == 0), stands & (heavy > layout.field(heroes, "treated"))

    @cached_property
    def _heavy_wounds(self) -> Array:
        """For each cell of the heroes' tracks."""
        tracks = self.cast.tracks[self.cast.hero_rows]
        return np.concatenate([track.read(np.arange(track.cells)).heavy for track in tracks])

    def situation(self, column: list[int], hero: int, foe_row: int, cue: Cue, round_number: int) -> Situation:
        cast = self.cast
        kind = cast.kind_of(column[foe_row])
        foe = cast.kinds[kind]
        assert isinstance(foe, Foe)
        posture, foe_posture = cast.layout.unpack(column[hero]), cast.layout.unpack(column[foe_row])
        harm, light, heavy = cast.harm_of(column[hero])
        foe_harm = cast.harm_of(column[foe_row])[0]
        traumas = heavy - posture.treated
        stance = _stance(foe, foe_posture, foe_harm)
        shared = column[cast.shared_row] if cast.scene.objective else 0
        seen = Seen(
            SeenHero(
                cast.names[hero], harm, light, heavy, traumas,
                POSITIONS[posture.position], bool(posture.threat), posture.mag, posture.bonus,
            ),
            SeenFoe(foe.name, foe_harm, POSITIONS[foe_posture.position], stance),
            heroes_out=sum(bool(word & GONE) for word in column[cast.hero_rows]),
            foes_out=sum(bool(word & GONE) for word in column[cast.foe_rows]),
            progress=(shared & HALF_STEPS) / 2,
            foe_progress=shared // FOE_STEP,
            rounds_left=self._deadline - round_number if self._deadline else None,
        )  # fmt: skip
        tactics = self._players[hero].tactics_for(seen)
        chooses_intent = cue in (Cue.OPPOSED, Cue.UNOPPOSED)
        helpable, treatable = self._allies(column, hero, tactics) if chooses_intent else ((), ())
        certain = cue == Cue.DANGER and cast.dangers[kind - len(cast.kinds)].certain
        return Situation(
            self._referees[hero],
            self._actors[hero],
            Opponent.of(foe, certain),
            cue,
            posture,
            foe_posture,
            tactics._replace(ally=None),
            traumas,
            stance,
            foe_harm >= foe.finish_after,
            helpable,
            treatable,
        )

    def _allies(self, column: list[int], hero: int, tactics: Tactics) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Who could be helped, and who treated: the policy's own ally first, then in file order."""
        cast, rules = self.cast, self.cast.rules[hero]
        if not (rules.help or rules.first_aid):
            return (), ()
        allies = sorted(range(len(cast.heroes)), key=lambda a: fold(cast.heroes[a].name) != fold(tactics.ally or ""))
        has_no_bonus, has_trauma = self._needs(np.array(column[cast.hero_rows]))
        helpable = [ally for ally in allies if ally != hero and has_no_bonus[ally]]
        treatable = [SELF if ally == hero else ally for ally in allies if has_trauma[ally]]

        def considered(intent: str, allies: list[int]) -> tuple[int, ...]:
            if not getattr(rules, intent):
                return ()
            return tuple(allies if tactics.intents is None else allies[: intent in tactics.intents])

        return considered("help", helpable), considered("first_aid", treatable)


def _stance(foe: Foe, posture: Posture, harm: int) -> str:
    broken = posture.broken or (foe.morale and foe.morale.harm and harm >= foe.morale.harm)
    return "flees" if broken and foe.stance == "fights" else foe.stance
