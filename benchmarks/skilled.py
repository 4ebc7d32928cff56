"""How near learned play comes to the best, how much luck there is in it, and what it costs."""

import json
import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from statistics import mean
from typing import Any

import dracak
from dracak.engine.exact.graph import Budget
from dracak.engine.learning import skilled
from dracak.engine.metrics import CHANCES
from dracak.engine.runs import Run
from dracak.engine.tables.menus import menu_for
from dracak.engine.tables.trees import tree_for
from dracak.rules import exchange
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.luck import allowance
from timing import SCENARIOS, Goal, duration, markdown, timed, written

PARTIES = SCENARIOS.parents[1] / "tests" / "cases" / "parties"
TO_WIN = {"policy": "skilled", "best_play.aim": "win"}
_FIGHTS = 400_000
_SMALL_PARTIES, _LARGE_PARTIES, _LEARNINGS = 40, 16, 4
_SOLVABLE = Budget(states=120_000, transitions=6_000_000)
_HEROES_HAVE = ("rage", "burst", "venom", "backstab", "cleave", "stun", "protector", "reroll", "berserk")
_FOES_HAVE = ("rage", "burst", "venom", "regeneration", "breath", "grab", "fear")


def _party(dice: random.Random, heroes: int, foes: int, boxes: int) -> dict[str, Any]:
    def combatant(name: str) -> dict[str, Any]:
        wounds = {"wounds": {"light": dice.randint(max(0, boxes - 1), boxes), "heavy": 1}}
        track = wounds if dice.random() < 0.7 else {"endurance": dice.randint(2, 2 + 2 * boxes)}
        return {"name": name, "weapon": dice.choice([2, 2, 2, 3]), "armour": dice.randint(0, 1)} | track

    def hero(name: str) -> dict[str, Any]:
        stats = {"SIL": dice.randint(0, 2), "OBR": dice.randint(0, 2)}
        return combatant(name) | {"stats": stats, "attack": dice.choice(["melee", "melee", "ranged"])}

    def foe(name: str) -> dict[str, Any]:
        firm = {"worst_position": "even"} if dice.random() < 0.3 else {}
        return combatant(name) | {"opponents": dice.choice([1, 1, 2])} | firm

    party: dict[str, Any] = {
        "heroes": [hero(f"Hero {number}") for number in range(heroes)],
        "foes": [foe(f"Foe {number}") for number in range(foes)],
        "targeting": dice.choice(["focus", "spread", "free", "free"]),
    }
    match dice.randrange(6):
        case 0 | 1 | 2:
            party["heroes"][0]["abilities"] = [dice.choice(_HEROES_HAVE)]
            party["foes"][0]["abilities"] = [dice.choice(_FOES_HAVE)] * dice.randint(0, 1)
        case 3:
            party |= dice.choice(
                [{"rules": {"help": True, "retreat": True}}, {"objective": {"steps": 3, "deadline": 4}}]
            )
    return party


def _solvable_parties() -> Iterator[tuple[dracak.Scenario, float]]:
    """Those that best play neither all but surely wins nor loses, with its chance to win."""
    for dice in map(random.Random, count(1000)):
        heroes, foes = dice.choice([(2, 1), (1, 2), (2, 2), (2, 2), (1, 3), (3, 1)])
        scenario = dracak.load(_party(dice, heroes, foes, boxes=1))
        with suppress(dracak.TooLargeError):
            if 0.03 < (best := dracak.solve(scenario, policy="optimal", budget=_SOLVABLE)["win"].value) < 0.97:
                yield scenario, best


def _points(share: float) -> str:
    return f"{100 * share:.2f}"


def against_best_play() -> str:
    short, ahead, with_abilities = [], [], 0
    for scenario, best in islice(_solvable_parties(), _SMALL_PARTIES):
        win = dracak.solve(scenario.vary(TO_WIN | {"best_play.method": "learned"}))["win"].value
        short.append(best - win)
        ahead.append(win - max(dracak.solve(scenario, policy=name)["win"].value for name in LISTED_POLICIES))
        with_abilities += bool(scenario.heroes[0].abilities)
    rows = [
        ["short of `optimal`", _points(mean(short)), _points(max(short))],
        ["ahead of the best named policy", _points(mean(ahead)), _points(min(ahead))],
    ]
    return markdown(
        [f"Points of `win` in {len(short)} small parties, {with_abilities} with abilities", "Mean", "Worst"], rows
    )


def against_a_plain_learner() -> str:
    def win(scenario: dracak.Scenario) -> str:
        return f"{100 * dracak.simulate(scenario, _FIGHTS, seed=1)['win'].value:.1f}"

    rows = []
    for row in json.loads((PARTIES / "expected.json").read_text(encoding="utf-8")):
        scenario = dracak.load(PARTIES.parent / row["file"], TO_WIN)
        free = scenario.vary({"targeting": "free"})
        swapped = free.vary({"foes": [foe.written() for foe in reversed(free.foes)]})
        size = f"{len(scenario.heroes)} v {sum(foe.count for foe in scenario.foes)}"
        known = (f"{100 * share:.1f}" for share in (max(row["named"].values()), row["learned"]))
        rows.append([size, *known, win(scenario), win(free), win(swapped)])
    header = ["`win` in %", "Best named", "Plain learner", "`skilled`", "With free targets", "And the foes reversed"]
    return markdown(header, rows)


def _learned_anew(scenario: dracak.Scenario, seed: int) -> dict[str, float]:
    run = Run(scenario, seed)
    run.skilled = skilled.in_the_fight(scenario, seed=seed)
    *_, totals = run.totals(_FIGHTS // 2, 1)
    return {name: figure.value for name, figure in totals.metrics(run.cast).items()}


def luck() -> str:
    """Each learning is set against the mean of the others, whose own luck is allowed for."""
    widening = (_LEARNINGS / (_LEARNINGS - 1)) ** 0.5
    misses: dict[str, list[tuple[float, float]]] = {}
    for dice in map(random.Random, range(2000, 2000 + _LARGE_PARTIES)):
        heroes = dice.randint(3, 5)
        scenario = dracak.load(_party(dice, heroes, heroes + dice.randint(0, 2), boxes=3))
        runs = [_learned_anew(scenario, seed) for seed in range(_LEARNINGS)]
        for metric in ("win", "hero_out", "exchanges", "taken", "complications"):
            for own in runs:
                others = mean(run[metric] for run in runs if run is not own)
                scale = 1 if metric in CHANCES else own[metric]
                missed = abs(own[metric] - others) / widening
                misses.setdefault(metric, []).append((missed / scale, allowance(metric, own[metric]) / scale))
    rows = []
    for metric, own in misses.items():
        unit = "points" if metric in CHANCES else "%"
        sizes, held = [missed for missed, _ in own], sum(missed <= allowed for missed, allowed in own)
        rows.append(
            [
                f"`{metric}`",
                *(f"{100 * each:.1f} {unit}" for each in (mean(sizes), max(sizes))),
                f"{held} of {len(own)}",
            ]
        )
    return markdown(["Luck in learning", "Mean", "Largest", "Within the allowance"], rows)


def cost() -> list[Goal]:
    """Against two million fights of the same party under the play that was learned."""
    scenario = dracak.load(written("party"), {"policy": "skilled", "targeting": None})
    dracak.simulate(scenario, 1, workers=1)
    fights = timed(lambda: dracak.simulate(scenario, 2_000_000, seed=1, workers=1), 2)[0]

    def learn(variant: dracak.Scenario, from_nothing: bool) -> None:
        skilled.forget()
        if from_nothing:
            menu_for.cache_clear()
            tree_for.cache_clear()
            exchange.forget()
        skilled.in_the_fight(variant)

    first = timed(lambda: learn(scenario, True), 2)[0]
    stronger = scenario.vary({"heroes.0.stats.SIL": scenario.heroes[0].stats.SIL + 1})
    next_one = timed(lambda: learn(stronger, False), 2)[0]
    peer = f"2 million of its fights, {duration(fights)}"
    return [
        Goal("learning `party`", duration(first), peer, fights / first, 1),
        Goal("then a variant of it", duration(next_one), peer, fights / next_one, 5),
    ]


def tables() -> dict[str, str]:
    return {"best play": against_best_play(), "parties": against_a_plain_learner(), "luck": luck()}
