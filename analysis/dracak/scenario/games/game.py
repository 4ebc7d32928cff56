"""A game, and the fights that can be made of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from dracak import limits
from dracak.errors import InputError
from dracak.scenario import paths
from dracak.scenario.combatants import Foe, Hero
from dracak.scenario.czech import typed
from dracak.scenario.fields import explained, respell, whole_number
from dracak.scenario.formulas.arithmetic import LEVEL
from dracak.scenario.formulas.slots import key_for
from dracak.scenario.formulas.texts import listed_by_level, names_of
from dracak.scenario.games.settings import SCALE, GameSettings, TypicalFight
from dracak.scenario.includes import resolve_includes
from dracak.scenario.model import Scenario
from dracak.scenario.nesting import refusal, shown_place
from dracak.scenario.presets import FOLDER
from dracak.scenario.respelling import from_czech, in_english
from dracak.scenario.toml_file import read_toml
from dracak.scenario.vocabulary import proper_key
from dracak.scenario.words import fold, match, unknown
from dracak.translation import _

Entry = dict[str, Any]
"""A hero or foe as it was written, with its formulas."""
SIDE_OF = {"classes": "heroes", "bestiary": "foes"}
SHARED = ("values", "rules", "gm", "policy", "skill", "targeting", "best_play", "max_exchanges")
KEYS = (*SIDE_OF, *GameSettings.model_fields, *SHARED)
_USUAL_LEVELS = 5
_NO_FORMULAS = ("title", "name", "use", "foes")


class Party(NamedTuple):
    label: str
    """Its size, or where two parties are of one size, who is in it."""
    classes: tuple[str, ...]


class Game:
    """Classes, levels, a bestiary and house rules. It never changes: `vary` makes a changed copy."""

    def __init__(self, everyone: Scenario, settings: Mapping[str, Any], passed_over: Iterable[str] = ()) -> None:
        """`everyone` has the classes as its heroes and the bestiary as its foes. `load_game` is the way to get one."""
        self.everyone, self.source = everyone, everyone.source
        self._written = _with_scale(in_english(settings, "Game", self.source), everyone)
        self.passed_over = list(passed_over)
        """What was not read of its sheets."""
        with explained(self.source, within="Game"):
            self.settings = GameSettings.model_validate(self._written)
        data = everyone.written()
        self._shared = {key: data[key] for key in SHARED if key in data}
        self.classes, self.bestiary = (self._by_name(key, data[side]) for key, side in SIDE_OF.items())
        self._refuse_what_makes_no_game()
        with in_a_games_words(self.source, data):
            self._at = {level: everyone.vary({f"values.{LEVEL}": level}) for level in self.levels}
        self.parties = self._parties()
        for number, situation in enumerate(self.situations):
            self._check(number, situation)

    def _by_name(self, key: str, entries: list[Entry]) -> dict[str, Entry]:
        names = [fold(entry["name"]) for entry in entries]
        for entry in (entry for entry in entries if names.count(fold(entry["name"])) > 1):
            name = entry["name"]
            raise refusal(
                self.source, [(key, _("{name} is there twice; give each a name of its own", name=name))], "Game"
            )
        return {entry["name"]: _one_of_each(entry) for entry in entries}

    def _refuse_what_makes_no_game(self) -> None:
        problems = {
            (f"values.{LEVEL}", _("a game is judged at each of its levels; set those, like levels = [3]")): (
                LEVEL in self.everyone.values
            ),
            (f"values.{SCALE}", _("is set by each situation; pick another name")): SCALE in self.everyone.values,
            ("situations", _("at least one weight must be above 0")): not any(each.weight for each in self.situations),
            ("situations", _("give each a title of its own")): (
                len({fold(each.title) for each in self.situations}) < len(self.situations)
            ),
        }
        for level in self.levels if self.situations else ():
            problems["situations", _("none is met at level {level}; add one", level=level)] = not self.situations_at(
                level
            )
        if found := [problem for problem, is_there in problems.items() if is_there]:
            raise refusal(self.source, found, "Game")

    @property
    def title(self) -> str:
        return self.settings.title or Path(self.source).name

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """Unless they are given: as far as anything is listed by level, and to 5 at least if formulas go by it."""
        if self.settings.levels:
            return tuple(sorted(set(self.settings.levels)))
        recipe, tops = self.everyone.recipe, [1]
        for _place, formula in recipe.formulas:
            if entries := listed_by_level(formula):
                tops.append(len(entries))
            tops += [_USUAL_LEVELS for each in entries or [formula] if LEVEL in names_of(each, with_dice=True)]
        tops += [ability.from_level or 1 for _place, ability in recipe.dormant]
        return tuple(range(1, min(limits.GAME_LEVELS, max(tops)) + 1))

    @cached_property
    def situations(self) -> tuple[TypicalFight, ...]:
        usual = read_toml(FOLDER / "situations.toml")
        return self.settings.situations or GameSettings.model_validate(usual).situations

    def situations_at(self, level: int) -> list[TypicalFight]:
        return [each for each in self.situations if each.weight and level in (each.levels or [level])]

    @property
    def names_its_play(self) -> bool:
        return "policy" in self._shared

    @cached_property
    def monsters(self) -> list[str]:
        """Those of the bestiary that can make a fight by themselves, as one that waits to arrive cannot."""
        waits = (any(each.wait for one in foe.abilities for each in one.parsed) for foe in self.everyone.foes)
        return [name for name, does in zip(self.bestiary, waits, strict=True) if not does]

    def at(self, level: int) -> Scenario:
        """Everyone, with their numbers worked out."""
        return self._at[level]

    def hero(self, name: str, level: int) -> Hero:
        return self._at[level].heroes[list(self.classes).index(name)]

    def monster(self, name: str, level: int) -> Foe:
        return self._at[level].foes[list(self.bestiary).index(name)]

    def _parties(self) -> tuple[Party, ...]:
        found: list[tuple[str, ...]] = []
        for number, given in enumerate(self.settings.parties):
            try:
                if isinstance(given, list | tuple):
                    whole_number(len(given), 1, limits.HEROES)
                    found.append(tuple(match("class", name, self.classes) for name in given))
                else:
                    found.append(tuple(islice(cycle(self.classes), whole_number(given, 1, limits.HEROES))))
            except ValueError as error:
                raise refusal(self.source, [(f"parties.{number}", str(error))], "Game") from None
        found = sorted(dict.fromkeys(found), key=len)
        sizes = [len(party) for party in found]
        return tuple(Party(str(len(own)) if sizes.count(len(own)) == 1 else " + ".join(own), own) for own in found)

    def foes_of(self, situation: TypicalFight) -> list[Entry]:
        """A name is first looked for in the bestiary."""
        known, entries = {fold(name): entry for name, entry in self.bestiary.items()}, []
        for foe in situation.foes:
            own = dict(foe) if isinstance(foe, Mapping) else {"use": foe}
            if fold(str(own.get(key := key_for(own, "use")))) in known:
                own[key] = known[fold(str(own[key]))]
            elif isinstance(own.get(key), str) and "." not in own[key]:
                raise refusal(self.source, [("foes", unknown("monster", own[key], self.bestiary))])
            entries.append(own)
        return list(resolve_includes({"foes": entries}, Path(self.source).parent, self.source)["foes"])

    def _check(self, number: int, situation: TypicalFight) -> None:
        for level in (level for level in self.levels if situation in self.situations_at(level)):
            try:
                foes = [next(iter(self.bestiary.values()))] if situation.picks_foes else self.foes_of(situation)
                self.fight(level, self.classes.values(), foes, situation)
            except InputError as error:
                place = shown_place(f"situations.{number}", "Game")
                raise InputError(str(error).replace(f"{self.source}: ", f"{self.source}: {place}.")) from None

    def fight(
        self,
        level: int,
        heroes: Iterable[Entry | str],
        foes: Iterable[Entry] | Mapping[str, int],
        situation: TypicalFight | None = None,
        scale: int = 1,
        policy: Any = None,
    ) -> Scenario:
        """A scenario for `simulate` or any study: `game.fight(3, ["Válečník", "Zloděj"], {"Vlk": 4})`."""
        data = self._shared | ({"policy": policy} if policy else {})
        data["values"] = data.get("values", {}) | {LEVEL: level} | ({SCALE: scale} if situation else {})
        data["heroes"] = [self.classes[self.named(hero, "class")] if isinstance(hero, str) else hero for hero in heroes]
        if isinstance(foes, Mapping):
            foes = [self.bestiary[self.named(name, "monster")] | {"count": count} for name, count in foes.items()]
        if situation:
            data |= {"title": situation.title, "script": situation.script, "objective": situation.objective}
        return Scenario.from_data(data | {"foes": list(foes)}, self.source, is_derived=True)

    def named(self, name: str, what: str) -> str:
        """A class or a monster, in its proper spelling."""
        known = self.classes if what == "class" else self.bestiary
        try:
            return name if name in known else match(what, name, known)
        except ValueError as error:
            raise InputError(f"{self.source}: {error}") from None

    def written(self) -> dict[str, Any]:
        """Only what was given, as plain data, with every sheet read in."""
        sides = {"classes": [*self.classes.values()], "bestiary": [*self.bestiary.values()]}
        data: dict[str, Any] = paths.editable(sides | self._shared | self._written)
        return data

    def vary(self, changes: Mapping[str, Any]) -> "Game":
        """A copy with values changed by path: `{"Drak.armour": 1, "rules.trauma": 0, "levels": "1..3"}`."""
        settings, others, written = paths.editable(self._written), {}, self.everyone.written()
        for path, value in changes.items():
            parts = str(path).split(".")
            first = paths.first_key(written, *parts, within="Game")
            if first not in GameSettings.model_fields:
                self._refuse_to_change(str(path), paths.first_key(written, *parts))
                others[".".join([SIDE_OF.get(first, parts[0]), *parts[1:]])] = value
                continue
            if first == "situations" and parts[1:]:
                settings["situations"] = [each.written() for each in self.situations]
            for keys in paths.locate_within(settings, str(path), self.source):
                paths.assign(settings, keys, value, self.source)
        with in_a_games_words(self.source, written):
            everyone = self.everyone.vary(others)
        return Game(everyone, settings, self.passed_over) if changes else self

    def _refuse_to_change(self, path: str, first: str) -> None:
        *above, last = (proper_key(part, "Foe") for part in path.split("."))
        if above and last == "count" and first != "values" and "abilities" not in above:
            raise InputError(
                _(
                    "{source}: {path}: a game's studies pick the counts; see most_foes and parties",
                    source=self.source,
                    path=path,
                )
            )
        if first in ("script", "objective", "campaign", "turn_order"):
            raise refusal(self.source, [(first, _("is no part of a game; its situations have scripts and objectives"))])

    def __repr__(self) -> str:
        return f"Game({self.title!r}: {len(self.classes)} classes, {len(self.bestiary)} monsters, levels {self.levels})"


@contextmanager
def in_a_games_words(source: str, data: Mapping[str, Any]) -> Iterator[None]:
    """Turns heroes.2 in a message into classes.Zloděj."""

    keys = {shown_place(side): key for key, side in SIDE_OF.items()}

    def renamed(found: re.Match[str]) -> str:
        entries, number = data[SIDE_OF[key := keys[found[1]]]], int(found[2])
        entry = entries[number] if number < len(entries) else None
        name = entry.get(key_for(entry, "name")) if isinstance(entry, dict) else None
        return f"{source}: {shown_place(key, 'Game')}.{name or number}"

    try:
        yield
    except InputError as error:
        retold = InputError(re.sub(rf"{re.escape(source)}: ({'|'.join(keys)})\.(\d+)", renamed, str(error)))
        retold.problems = tuple((_in_a_game(place), message) for place, message in error.problems)
        raise retold from None


def _in_a_game(place: str) -> str:
    first, dot, rest = place.partition(".")
    return {side: key for key, side in SIDE_OF.items()}.get(first, first) + dot + rest


def game_of(data: Mapping[str, Any], source: str, passed_over: Iterable[str]) -> Game:
    """From data whose every `use` is resolved."""
    try:
        table = respell(data)
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None
    problems = [(key, unknown("key", key, KEYS, within="Game")) for key in table.keys() - KEYS]
    problems += [
        (key, _('is needed; name a sheet, like {key} = "game.xlsx"', key=typed(key, "Game")))
        for key in SIDE_OF
        if not table.get(key)
    ]
    if problems:
        raise refusal(source, problems, "Game")
    sides = {side: _one_of_each(table[key]) for key, side in SIDE_OF.items()}
    with in_a_games_words(source, sides):
        everyone = Scenario.from_data({key: table[key] for key in SHARED if key in table} | sides, source)
    return Game(everyone, {key: table[key] for key in GameSettings.model_fields if key in table}, passed_over)


def _with_scale(data: Any, everyone: Scenario, depth: int = 0) -> Any:
    """With `scale` for its Czech in the formulas of situations, unless that is one of the game's own values."""

    def renamed(name: re.Match[str]) -> str:
        word = fold(name[0])
        return SCALE if from_czech("value").get(word) == SCALE and word not in everyone.values else name[0]

    def under(key: object, own: Any) -> Any:
        if isinstance(own, str):
            return own if fold(str(key)) in _NO_FORMULAS else re.sub(r"\w+", renamed, own)
        return _with_scale(own, everyone, depth + 1)

    if isinstance(data, dict) and depth < limits.NESTING:
        return {key: under(key, own) for key, own in data.items()}
    if isinstance(data, list) and depth < limits.NESTING:
        return [_with_scale(each, everyone, depth + 1) for each in data]
    return data


def _one_of_each(entries: Any) -> Any:
    """How many there are is for the studies to say."""
    if isinstance(entries, list):
        return [*map(_one_of_each, entries)]
    return {key: own for key, own in entries.items() if fold(key) != "count"} if isinstance(entries, dict) else entries
