"""Why a figure jumped: what a change did to a plain attack, and how much of the jump each part of it makes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Literal, NamedTuple, TypeVar

from dracak.engine.learning.skilled import Progress
from dracak.errors import InputError
from dracak.results.questions import Turnout
from dracak.rules.harm import first_wound, hits_to_fell, strength
from dracak.scenario.combatants import Combatant, Foe, Hero
from dracak.scenario.model import Scenario
from dracak.studies.differences import Edit, differences
from dracak.studies.figure import Figure
from dracak.studies.gear import plain_turnouts
from dracak.studies.glance import trial_of
from dracak.studies.runner import Runner

Side = TypeVar("Side", Hero, Foe)
_MOST_PAIRS, _MOST_EDITS = 24, 5


class Reason(NamedTuple):
    """What differs, at the start and now, when `attacker` plainly attacks `target` while both are unhurt.

    stopped: the share of plain hits that do nothing. grade: the wound that each makes. strength: their mean
    strength. hits: how many put the target out. misses: the chance of a miss.
    """

    what: Literal["stopped", "grade", "strength", "hits", "misses"]
    attacker: str
    target: str
    before: float
    after: float
    is_armoured: bool = False
    """Of "stopped": whether, on the side that stops more, the armour alone would stop any roll of the weapon."""


class Share(NamedTuple):
    """The figure as it is, less what it would be with this one edit undone."""

    edit: Edit
    gap: Figure


def reasons(runner: Runner, now: Scenario, start: Scenario) -> list[Reason]:
    """Of two fights, for the heroes and foes that are in both. The cliffs come first."""
    edits = differences(now, start)
    changed = {edit.who for edit in edits if edit.key not in ("name", "count")}
    pairs = (
        (heroes, foes)
        for heroes, foes in product(_in_both(now.heroes, start.heroes), _in_both(now.foes, start.foes))
        if changed & {"", heroes[0].name, foes[0].name}
    )
    found: list[Reason] = []
    for (hero, old_hero), (foe, old_foe) in islice(pairs, _MOST_PAIRS):
        with suppress(InputError):  # An ability may make no sense in a fight of two.
            after = plain_turnouts(runner, now, hero, foe)
            before = plain_turnouts(runner, start, old_hero, old_foe)
            found += _of_hits(
                _Hits(hero, foe, _strengths(after, "dealt")), _Hits(old_hero, old_foe, _strengths(before, "dealt"))
            )
            found += _of_hits(
                _Hits(foe, hero, _strengths(after, "taken")), _Hits(old_foe, old_hero, _strengths(before, "taken"))
            )
            if before and after and _misses(before) != _misses(after):
                found.append(Reason("misses", hero.name, "", _misses(before), _misses(after)))
    return sorted(dict.fromkeys(found), key=lambda reason: reason.what != "stopped")


def _in_both(now: tuple[Side, ...], start: tuple[Side, ...]) -> list[tuple[Side, Side]]:
    """Those that share a name are taken in order."""
    left, pairs = list(start), []
    for combatant in now:
        if same := next((each for each in left if each.name == combatant.name), None):
            left.remove(same)
            pairs.append((combatant, same))
    return pairs


def _strengths(turnouts: list[Turnout], side: str) -> dict[int, float]:
    """The chance of each strength of a plain hit; empty if there is no such hit."""
    chances: dict[int, float] = defaultdict(float)
    for each in turnouts:
        if each.event.story.band == "weak" and getattr(each.event, side) is not None:
            chances[getattr(each, side)] += each.chance
    return {hit: round(chance / sum(chances.values()), 9) for hit, chance in chances.items()}


def _misses(turnouts: list[Turnout]) -> float:
    whole = sum(each.chance for each in turnouts)
    return round(sum(each.chance for each in turnouts if each.event.story.band == "miss") / whole, 9)


class _Hits(NamedTuple):
    attacker: Combatant
    target: Combatant
    strengths: dict[int, float]

    @property
    def stopped(self) -> float:
        return self.strengths.get(0, 0)

    @property
    def mean(self) -> float:
        return round(sum(hit * chance for hit, chance in self.strengths.items()), 6)

    @property
    def is_stopped_by_armour(self) -> bool:
        best = self.attacker.weapon.highest
        return best > 0 and not strength(best, 0, self.target.armour, self.attacker.piercing, self.attacker.fixed_grade)


def _of_hits(after: _Hits, before: _Hits) -> Iterator[Reason]:
    if not (after.strengths and before.strengths):
        return
    names = after.attacker.name, after.target.name
    if after.stopped != before.stopped:
        is_armoured = (after if after.stopped > before.stopped else before).is_stopped_by_armour
        yield Reason("stopped", *names, before.stopped, after.stopped, is_armoured)
    if 1 in (before.stopped, after.stopped):
        return
    is_fixed = len(before.strengths) == len(after.strengths) == 1
    if is_fixed and after.target.wounds and before.target.wounds:
        was, now = (
            first_wound(before.target.wounds, round(before.mean)),
            first_wound(after.target.wounds, round(after.mean)),
        )
        if now != was:
            yield Reason("grade", *names, was, now)
    elif after.mean != before.mean:
        yield Reason("strength", *names, before.mean, after.mean)
    # An ability may heal between hits, and a horde falls one by one.
    if is_fixed and not any(own.target.abilities or getattr(own.target, "horde", 1) > 1 for own in (before, after)):
        was, now = (hits_to_fell(own.target, round(own.mean)) for own in (before, after))
        if now != was:
            yield Reason("hits", *names, was, now)


def shares(runner: Runner, now: Scenario, start: Scenario, progress: Progress | None = None) -> list[Share]:
    """In the chance that moved most, and the largest first. A single edit has none, nor have too many."""
    edits = [edit for edit in differences(now, start) if edit.key != "name"]
    if not 1 < len(edits) <= _MOST_EDITS:
        return []
    trial, first = (trial_of(runner, fight, progress) for fight in (now, start))
    metric = max(("win", "hero_out"), key=lambda metric: round(abs(runner.gap(trial, first, metric).value), 9))
    found = []
    for edit in edits:
        # What cannot be put back alone is needed by the rest of the change.
        with suppress(InputError):
            undone = now.vary({edit.path: edit.old})
            if len(differences(undone, now)) == 1 and len(differences(undone, start)) < len(differences(now, start)):
                found.append(Share(edit, runner.gap(trial, trial_of(runner, undone, progress), metric)))
    return sorted(found, key=lambda share: -abs(share.gap.value))
