"""Reads one exchange's Situation out of the words of a fight."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from dracak.arrays import Array
from dracak.engine.encoding.batch import Batch, Meeting
from dracak.engine.encoding.cast import EncodedCast
from dracak.engine.encoding.keys import row_salts
from dracak.engine.encoding.landing import moments
from dracak.engine.encoding.words import FOE_STEP, GONE, HALF_STEPS, WAITING
from dracak.rules import morale
from dracak.rules.abilities.offers import Foreseen, Outlook, foresee, outlook, standing_bonus
from dracak.rules.fights import Who, fallen
from dracak.rules.rolls import Modifiers
from dracak.rules.situation import Actor, Opponent, Referee, Situation
from dracak.rules.state import HEROS_TURN, Cue
from dracak.rules.tactics import Player, Seen, SeenFoe, SeenHero
from dracak.scenario.combatants import Foe
from dracak.scenario.words import POSITIONS


class Sight:
    """Two exchanges with the same cue, sights and `surroundings` have the same Situation."""

    def __init__(self, cast: EncodedCast) -> None:
        self.cast = cast
        objective = cast.scene.objective
        self._deadline = objective.deadline if objective else None
        self.referees = [Referee.of(cast.scenario, hero, objective) for hero in cast.heroes]
        self._actors = [Actor.of(hero) for hero in cast.heroes]
        self._modifiers = cache(lambda hero, *now: Modifiers.of(cast.heroes[hero], cast.rules[hero], *now))
        self._opponents = cache(lambda kind, certain: Opponent.of(cast.kinds[kind], certain))  # type: ignore[arg-type]
        self._players = [Player(policy, rules) for policy, rules in zip(cast.policies, cast.rules, strict=True)]
        self._sees_progress = bool(objective) and self._reads("progress")
        self._sees_round = bool(self._deadline) and self._reads("rounds_left")
        sides = ((cast.hero_rows, "heroes_out"), (cast.foe_rows, "foes_out"))
        self._counted = [rows for rows, key in sides if rows.stop - rows.start > 1 and self._reads(key)]
        self.looks_around = self._sees_progress or self._sees_round or bool(self._counted) or bool(cast.powers)

    def _reads(self, key: str) -> bool:
        return any(
            policy.function is not None or any(getattr(when, key) is not None for when in policy.when)
            for policy in self.cast.policies
        )

    def foresee(self, batch: Batch, meeting: Meeting) -> list[Foreseen]:
        return list(foresee(batch, *moments(batch, meeting), meeting.cue)) if self.cast.powers else []

    def surroundings(self, batch: Batch, meeting: Meeting, foreseen: Sequence[Foreseen]) -> list[Array | int]:
        """Whatever a hero sees besides themselves and their target."""
        cast, lanes = self.cast, meeting.lanes
        parts: list[Array | int] = [np.add.reduce(fallen(batch, rows), dtype=np.int16)[lanes] for rows in self._counted]
        if self._sees_progress:
            parts.append(batch.words[cast.shared_row, lanes])
        if self._sees_round:
            parts.append(batch.round_of(lanes))
        if cast.powers.treated:
            hero = moments(batch, meeting)[0]
            parts.append(batch.counter(cast.powers.treated, Who(hero.subject, hero.fight)))
        if cast.powers:
            # A random weight for each power and side folds them all into one number.
            weights = row_salts(2 * len(cast.powers)).reshape(-1, 2)
            parts.append(
                sum(
                    (2 * each.times + each.is_sensible) * weights[each.power.number, int(each.is_the_heros)]
                    for each in foreseen
                )
            )
        return parts

    def seen(self, batch: Batch, lane: int, hero: int, foe_row: int, bonus: int = 0) -> Seen:
        cast, column = self.cast, batch.words[:, lane].tolist()
        foe = self._foe(column[foe_row])
        posture, foe_posture = cast.layout.unpack(column[hero]), cast.layout.unpack(column[foe_row])
        harm, light, heavy = cast.harm_of(column[hero])
        foe_harm = cast.harm_of(column[foe_row])[0]
        treated = cast.powers.treated
        traumas = heavy - (int(batch.counter(treated, Who(hero, np.array([lane])))[0]) if treated else 0)
        shared = column[cast.shared_row] if cast.scene.objective else 0
        return Seen(
            SeenHero(
                cast.names[hero], harm, light, heavy, traumas,
                POSITIONS[posture.position], bool(posture.threat), posture.mag, bonus,
            ),
            SeenFoe(foe.name, foe_harm, POSITIONS[foe_posture.position], morale.stance_of(foe, foe_posture, foe_harm)),
            heroes_out=sum(bool(word & GONE) for word in column[cast.hero_rows]),
            foes_out=sum(bool(word & GONE) and word & WAITING != WAITING for word in column[cast.foe_rows]),
            progress=(shared & HALF_STEPS) / 2,
            foe_progress=shared // FOE_STEP,
            rounds_left=self._deadline - int(batch.round_of(lane)) if self._deadline else None,
        )  # fmt: skip

    def _foe(self, word: int) -> Foe:
        foe = self.cast.kinds[self.cast.kind_of(word)]
        assert isinstance(foe, Foe)
        return foe

    def situation(
        self, batch: Batch, lane: int, hero: int, foe_row: int, cue: Cue, foreseen: Sequence[Foreseen], place: int
    ) -> tuple[Situation, Modifiers, Outlook, int]:
        """With the kind of the foe. `place` is where this exchange is in what was `foreseen`."""
        cast, own_word, foe_word = self.cast, batch.words.item(hero, lane), batch.words.item(foe_row, lane)
        kind, foe = cast.kind_of(foe_word), self._foe(foe_word)
        seen = self.seen(batch, lane, hero, foe_row, standing_bonus(foreseen, place))
        tactics = self._players[hero].tactics_for(seen)
        ahead = outlook(foreseen, place, tactics) if foreseen else Outlook()
        picks_an_ally = any(offer.trigger.on == "action" for offer in ahead.offers)
        certain = cue == Cue.DANGER and cast.dangers[kind - len(cast.kinds)].certain
        now = Situation(
            self.referees[hero],
            self._actors[hero],
            self._opponents(kind, certain),
            cue,
            cast.layout.unpack(own_word),
            cast.layout.unpack(foe_word),
            tactics._replace(ally=tactics.ally if picks_an_ally else None, abilities=()),
            seen.foe.stance,
            seen.foe.harm >= foe.finish_after,
            ahead.offers,
            ahead.is_pinned,
        )
        if cue not in HEROS_TURN:
            now = now.once_declared()
        return now, self._modifiers(hero, seen.hero.trauma, ahead.bonus), ahead, kind
