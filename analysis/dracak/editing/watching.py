"""Which one fight of a scenario or a game a designer is looking at."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dracak.editing.reading import Subject
from dracak.errors import InputError
from dracak.scenario.fights import fights_of
from dracak.scenario.games.game import Game
from dracak.scenario.model import Scenario


@dataclass(frozen=True, eq=False)
class Watched:
    fight: Scenario
    campaign: Scenario
    """The scenario's own, or else the same fight again and again."""

    @cached_property
    def _written(self) -> list[str]:
        """A hero's house rule that is set to a default still differs from one that is left out."""
        return [each.model_dump_json(exclude_unset=True) for each in (self.fight, self.campaign)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Watched) and self._written == other._written


class Pick(NamedTuple):
    """Of a scenario only `encounter` counts, and of a game only the rest."""

    encounter: int = 0
    level: int = 0
    classes: tuple[str, ...] = ()
    monster: str = ""
    how_many: int = 0

    def showing(self, side: str, name: str) -> "Pick":
        """With this class in the party, or this monster against it."""
        if side == "bestiary":
            return self._replace(monster=name)
        return self if name in self.classes else self._replace(classes=(*self.classes[:-1], name))

    def carried(self, old: Subject | None, new: Subject) -> "Pick":
        """From one version of a game to another. A name that is gone is taken to be the new one in its place."""
        if not (isinstance(old, Game) and isinstance(new, Game)):
            return self

        def renamed(name: str, before: list[str], after: list[str]) -> str:
            is_renamed = name in before and name not in after and len(before) == len(after)
            return after[before.index(name)] if is_renamed and after[before.index(name)] not in before else name

        classes = tuple(renamed(name, [*old.classes], [*new.classes]) for name in self.classes)
        return self._replace(classes=classes, monster=renamed(self.monster, [*old.bestiary], [*new.bestiary]))

    def fitted_to(self, subject: Subject) -> "Pick":
        """With something in place of what is not there, or is no longer."""
        if isinstance(subject, Scenario):
            return Pick(min(self.encounter, len(fights_of(subject)) - 1))
        party = subject.parties[len(subject.parties) // 2].classes
        classes = tuple(name for name in self.classes if name in subject.classes) or party
        monster = self.monster if self.monster in subject.bestiary else _middling(subject)
        level = self.level if self.level in subject.levels else subject.levels[0]
        return Pick(0, level, classes, monster, self.how_many or len(classes))


def _middling(game: Game) -> str:
    """A bestiary mostly runs from the weakest up, and its first would be no fight at all."""
    monsters = game.monsters or [*game.bestiary]
    return monsters[len(monsters) // 4]


def watched(subject: Subject, pick: Pick) -> Watched:
    if isinstance(subject, Game):
        whole = fight = subject.fight(pick.level, pick.classes, {pick.monster: pick.how_many})
    else:
        whole, fight = subject, list(fights_of(subject).values())[pick.encounter]
    return Watched(fight, (whole if whole.campaign else whole.vary({"campaign": {}})).derived())


def watched_at_the_start(start: Subject | None, now: Subject, pick: Pick) -> Watched | None:
    """The same fight, if the start had it. An encounter goes by its name, or among as many, by its place."""
    if isinstance(start, Scenario) and isinstance(now, Scenario):
        earlier, names = list(fights_of(start)), list(fights_of(now))
        if names[pick.encounter] in earlier:
            return watched(start, Pick(earlier.index(names[pick.encounter])))
        return watched(start, pick) if len(earlier) == len(names) else None
    if isinstance(start, Game) and isinstance(now, Game):
        with suppress(InputError):
            return watched(start, pick.carried(now, start))
    return None
