"""The studies, as questions in plain words, with what each needs to be told."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import dracak
from dracak.editing.reading import Reading, at
from dracak.editing.shapes import Shape, leaves
from dracak.editing.typed import as_typed, from_typed
from dracak.engine.learning.skilled import Progress
from dracak.engine.metrics import CHANCES
from dracak.errors import InputError
from dracak.present.change_words import path_words
from dracak.present.terms import term
from dracak.scenario.paths import SIDES, dotted
from dracak.translation import N_, _

Settings = Mapping[str, Any]
_METRICS = ("win", "hero_out", "flawless", "exchanges", "rounds", "dealt", "taken", "complications", "fights_to_out")
_MAIN_NUMBERS = ("stats", "weapon", "armour", "wounds", "endurance", "count")
_OTHER_NUMBERS = ("values", "gm.hard", "gm.story_only", "skill", "campaign.heal", "rules.strong", "rules.weak")
_CHANCE, _NUMBER = Shape("chance"), Shape("number")


class Setting(NamedTuple):
    """With `options` it is picked from a list, and else typed. It starts as `first` of the settings before it."""

    key: str
    name: str
    options: Callable[[Reading], Mapping[Any, str]] | None = None
    first: Callable[[Reading, Settings], str] = lambda _reading, _settings: ""


class Question(NamedTuple):
    words: str
    study: str
    settings: tuple[Setting, ...] = ()
    arguments: Callable[[Settings], Settings] = dict
    """From the settings to the study's own."""
    is_of_the_change: bool = False
    """Whether the start is the study's baseline."""
    applies: Callable[[Reading], bool] = lambda _reading: True


def ask(study: str, subject: Any, progress: Progress, **arguments: Any) -> "dracak.Study":
    if study != "exchange":  # One roll takes no time, and no options.
        arguments["progress"] = progress
    found: dracak.Study = getattr(dracak, study)(subject, **arguments)
    return found


def _numbers(reading: Reading) -> Iterator[tuple[str, Shape]]:
    for keys, shape, value in leaves(reading.in_force, reading.shape):
        side = next((place for place, key in enumerate(keys) if key in SIDES and "script" not in keys), None)
        is_main = side is not None and keys[side + 2 :][:1] and keys[side + 2] in _MAIN_NUMBERS
        if (is_main or dotted(keys).startswith(_OTHER_NUMBERS)) and isinstance(value, int | float):
            yield dotted(keys), shape


def _paths(reading: Reading) -> dict[str, str]:
    assert reading.subject
    paths = sorted(dict(_numbers(reading)), key=lambda path: not path.startswith("heroes"))
    return {path: path_words(reading.subject, path) for path in paths}


def _end_of_the_range(step: int) -> Callable[[Reading, Settings], str]:
    def end(reading: Reading, settings: Settings) -> str:
        shape = dict(_numbers(reading))[settings["path"]]
        if shape.kind == "chance":
            return as_typed(int(step > 0), shape)
        now = at(reading.in_force, tuple(int(key) if key.isdecimal() else key for key in settings["path"].split(".")))
        return as_typed(max(now + step, now + step if shape.low is None else shape.low), shape)

    return end


def _number(settings: Settings, key: str, shape: Shape) -> float:
    if not isinstance(number := from_typed(settings[key], shape), int | float):
        raise InputError(_("{typed!r} is not a number; write one, like 3 or 80", typed=settings[key]))
    return number


def _sweep(settings: Settings) -> Settings:
    is_a_chance = settings["path"] in ("gm.hard", "gm.story_only", "skill")
    low, high = (_number(settings, key, _CHANCE if is_a_chance else _NUMBER) for key in ("low", "high"))
    return {"vary": {settings["path"]: f"{low}..{high}" + ":0.1" * is_a_chance}, "metric": settings["metric"]}


def _tune(settings: Settings) -> Settings:
    metric = settings["metric"]
    low, high = (_number(settings, key, _CHANCE if metric in CHANCES else _NUMBER) for key in ("low", "high"))
    return {"targets": f"{metric}={low}..{high}", "side": settings["side"] or None}


def _usual_goal(end: int) -> Callable[[Reading, Settings], str]:
    goals = {"win": ("75 %", "85 %"), "flawless": ("60 %", "70 %"), "hero_out": ("10 %", "20 %")}
    return lambda _reading, settings: goals.get(settings["metric"], ("3", "5"))[end]


_METRIC = Setting("metric", N_("Judged by"), lambda _reading: {name: term("metric", name) for name in _METRICS})
_HERO = Setting(
    "hero", N_("Hero"), lambda reading: dict(enumerate(each["name"] for each in reading.in_force["heroes"]))
)
_SIDE = Setting(
    "side", N_("What may change"), lambda _reading: {"": _("either side"), **{s: term("side", s) for s in SIDES}}
)
_WITHIN = Setting("within", N_("Within so many points"), first=lambda _reading, _settings: "5")
_GROUP = Setting(
    "groups", N_("The group"), first=lambda reading, _settings: "2 " + reading.in_force["bestiary"][0]["name"]
)

OF_A_SCENARIO = {
    "audit": Question(N_("Is anything broken in this fight?"), "audit"),
    "tune": Question(
        N_("What should I change to reach a goal?"),
        "tune",
        (
            _METRIC,
            Setting("low", N_("From"), first=_usual_goal(0)),
            Setting("high", N_("To"), first=_usual_goal(1)),
            _SIDE,
        ),
        _tune,
    ),
    "weights": Question(N_("What is +1 to a stat worth, beside better gear?"), "weights", (_HERO, _METRIC)),
    "sweep": Question(
        N_("How does the fight change as one number grows?"),
        "sweep",
        (
            Setting("path", N_("The number"), _paths),
            Setting("low", N_("From"), first=_end_of_the_range(-2)),
            Setting("high", N_("To"), first=_end_of_the_range(2)),
            _METRIC,
        ),
        _sweep,
    ),
    "balance": Question(
        N_("Which bonuses make the heroes equally strong?"),
        "balance",
        (_WITHIN,),
        lambda settings: {"within": _number(settings, "within", _CHANCE)},
        applies=lambda reading: len(reading.in_force["heroes"]) > 1,
    ),
    "matrix": Question(N_("How does each hero fare against each foe?"), "matrix", (_METRIC,)),
    "compare": Question(N_("Which way of playing does best?"), "compare", (_METRIC,)),
    "plan": Question(N_("How would good players play it?"), "plan"),
    "choices": Question(N_("Which of the players' choices matter?"), "choices"),
    "bounds": Question(N_("How much depends on the GM?"), "bounds"),
    "robustness": Question(N_("How much do the assumptions matter?"), "robustness", (_METRIC,)),
    "change": Question(N_("Does my change hold up under other assumptions?"), "robustness", (_METRIC,), dict, True),
    "exchange": Question(N_("What does one roll do at each stat?"), "exchange"),
}
OF_A_GAME = {
    "audit": Question(N_("Is anything broken in this game?"), "audit"),
    "encounters": Question(N_("How many of each monster make an easy, fair, hard or deadly fight?"), "encounters"),
    "group": Question(N_("How hard is this group of monsters?"), "encounters", (_GROUP,)),
    "classes": Question(N_("What does each class add, and which bonuses even them out?"), "classes"),
    "stats": Question(N_("What is each stat worth, and which starting arrays are fair?"), "stats"),
    "change": Question(N_("What did my change fix, break and leave alone?"), "change", is_of_the_change=True),
}
