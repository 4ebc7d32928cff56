"""How long each feature takes, on generated scenarios that nothing was tuned to."""

import random
import shlex
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

import dracak
from caches import forget
from timing import DRACAK, command_seconds, duration, timed

_ABILITIES = {"heroes.*.abilities": ["cleave", "reroll"], "foes.*.abilities": ["venom", "rage"]}
SETTINGS: dict[str, dict[str, Any]] = {
    "none": {},
    "house rules": {"rules": "criticals", "rules.options.cover.taken": -2},
    "rolled weapons": {"heroes.*.weapon": "1d4", "foes.*.weapon": "1d4"},
    "a script": {"script": [{"ambush": True}, {"danger": {"harm": 1}}]},
    "an objective": {"objective": {"steps": 6, "deadline": 8}},
    "retreat and morale": {
        "rules.retreat": True,
        "foes.*.morale": {"harm": 3, "fallen": 2},
        "policy": {"base": "guarded", "when": [{"harm": 5, "intents": ["withdraw"]}]},
    },
    "footing, reach, linked positions": {
        "foes.*.footing": 2,
        "foes.*.reach": "close",
        "rules.linked_positions": True,
        "policy": "tactician",
    },
    "a MAG pool": {"heroes.0.attack": "spell", "heroes.0.mag": 3},
    "help and first aid": {
        "rules": "teamwork",
        "policy": {"base": "guarded", "when": [{"heavy": 1, "intents": ["first_aid", "help"]}]},
    },
    "piercing and hordes": {"foes.*.piercing": 1, "foes.*.horde": 2},
    "two abilities each": _ABILITIES,
    "a Python policy": {"policy": lambda seen: "guarded" if seen.hero.harm else "steady"},
    "skilled play": {"policy": "skilled"},
}


def generated(heroes: int, foes: int) -> dict[str, Any]:
    dice = random.Random(heroes * 100 + foes)

    def combatant(name: str, weapon: int, boxes: int) -> dict[str, Any]:
        wounds = {"light": dice.randint(1, boxes), "heavy": dice.randint(2, boxes)}
        return {"name": name, "weapon": weapon, "armour": 1, "wounds": wounds}

    return {
        "policy": "guarded",
        "targeting": "spread",
        "heroes": [combatant(f"H{n}", 2, 5) | {"stats": {"SIL": dice.randint(0, 2)}} for n in range(heroes)],
        "foes": [combatant(f"F{n}", dice.choice([1, 2, 2]) if n else 2, 2) for n in range(foes)],
    }


SIZES = {"1 v 1": generated(1, 1), "2 v 3": generated(2, 3), "6 v 30": generated(6, 30)}
_VARY = {"heroes.0.stats.SIL": range(-2, 4), "foes.0.armour": range(3)}
_CAMPAIGN = {"campaign": {"heal": 2}}
_SET_ABILITIES = shlex.join(word for path, own in _ABILITIES.items() for word in ("--set", f"{path}={own}"))
CALLS: dict[str, tuple[Callable[[Any], object], str]] = {
    "a thousand fights": (partial(dracak.simulate, fights=1000), "simulate --fights 1000"),
    "a million fights": (dracak.simulate, "simulate"),
    "with as many campaigns": (lambda s: dracak.simulate(dracak.load(s, _CAMPAIGN)), "simulate --set campaign.heal=2"),
    "100,000 rows": (lambda s: dracak.simulate(s, 10**5).fight_rows(), "simulate --fights 100000 --rows rows.csv"),
    "every table": (lambda s: dracak.simulate(s, 10**5).tables(), "simulate --fights 100000 -o result.json"),
    "replay": (partial(dracak.replay, seed=1, fight=50_000), "replay --seed 1 --fight 50000"),
    "solve": (dracak.solve, "solve"),
    "best play": (partial(dracak.solve, policy="optimal"), "solve --policy optimal"),
    "a cruel GM": (lambda s: dracak.solve(dracak.load(s, {"gm.style": "cruel"})), "solve --set gm.style=cruel"),
    "compare": (partial(dracak.compare, vary={"gm": "gentle,harsh"}), "compare --vary gm=gentle,harsh"),
    "sweep of 18": (
        partial(dracak.sweep, vary=_VARY),
        "sweep --vary heroes.0.stats.SIL=-2..3 --vary foes.0.armour=0..2",
    ),
    "weights": (dracak.weights, "weights"),
    "tune": (partial(dracak.tune, targets="win=0.8"), "tune --target win=0.8"),
    "matrix": (partial(dracak.matrix, foes=["orc", "wolf"]), "matrix --foe orc --foe wolf"),
    "robustness": (dracak.robustness, "robustness"),
    "audit": (dracak.audit, "audit"),
    "report": (lambda s: dracak.report(s, Path("report.pdf")), "report"),
    "skilled: learning, and a thousand fights": (
        partial(dracak.simulate, fights=1000, policy="skilled"),
        "simulate --fights 1000 --policy skilled",
    ),
    "skilled: plan": (dracak.plan, "plan"),
    "abilities: 100,000 fights": (
        lambda s: dracak.simulate(dracak.load(s, _ABILITIES), 10**5),
        f"simulate --fights 100000 {_SET_ABILITIES}",
    ),
    "abilities: solve": (lambda s: dracak.solve(dracak.load(s, _ABILITIES)), f"solve {_SET_ABILITIES}"),
    "abilities: learning skilled play": (
        lambda s: dracak.simulate(dracak.load(s, _ABILITIES), 1000, policy="skilled"),
        f"simulate --fights 1000 --policy skilled {_SET_ABILITIES}",
    ),
}
# Each of these would take more time than most whole rows.
_TOO_SLOW = {
    "a cruel GM": ["2 v 3"],
    "weights": ["6 v 30"],
    "tune": ["6 v 30"],
    "robustness": ["2 v 3"],
    "audit": ["2 v 3", "6 v 30"],
    "report": ["2 v 3", "6 v 30"],
    "skilled: plan": ["6 v 30"],
    "abilities: learning skilled play": ["6 v 30"],
}
FEATURE_HEADER = ["Feature", "1 v 1, as a command", *SIZES]
SETTING_HEADER = ["Setting", "1 v 1", "4 v 6"]


def _time_of(call: Callable[[], object]) -> str:
    def attempt() -> str:
        try:
            call()
        except dracak.TooLargeError:
            return "refused in "
        return ""

    forget()
    seconds, note = timed(attempt)
    return note + duration(seconds)


def feature_row(feature: str) -> list[str]:
    call, words = CALLS[feature]
    command, *options = shlex.split(words)
    with TemporaryDirectory() as folder, chdir(folder):
        Path("duel.toml").write_text(tomli_w.dumps(SIZES["1 v 1"]), encoding="utf-8")
        typed = command_seconds([*DRACAK, command, "duel.toml", *options], 1)
        times = [
            "left out: slow" if size in _TOO_SLOW.get(feature, ()) else _time_of(partial(call, scenario))
            for size, scenario in SIZES.items()
        ]
    return [feature, duration(typed), *times]


def setting_row(setting: str) -> list[str]:
    def rate(scenario: dracak.Scenario) -> str:
        dracak.simulate(scenario, 1, workers=1)  # Imports and learning are no part of any setting.
        seconds, result = timed(lambda: dracak.simulate(scenario, seed=1, workers=1))
        return f"{result['exchanges'].value / seconds:,.0f}"

    return [setting, *(rate(dracak.load(size, SETTINGS[setting])) for size in (SIZES["1 v 1"], generated(4, 6)))]
