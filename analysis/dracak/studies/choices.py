"""Are the choices real? What best play loses without each, and what a NEPŘÍJEMNOST must cost to be shunned."""

from collections.abc import Iterable
from typing import Any, Unpack

from dracak.engine.graph import Graph
from dracak.rules.cast import Cast
from dracak.rules.state import Cue
from dracak.scenario.loading import Source, load
from dracak.scenario.model import Scenario
from dracak.studies.edits import one_fight
from dracak.studies.phrases import said
from dracak.studies.runner import Options, Runner, running
from dracak.studies.study import Study
from dracak.studies.trials import Trial

NEXT_TO_NOTHING = 0.001
PRICES = (0, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 1)
_REFINEMENTS = 4


def at_best(scenario: Scenario) -> Scenario:
    return one_fight(scenario).with_policy("optimal")


def without(scenario: Scenario, forbidden: Iterable[str]) -> Scenario:
    return scenario.vary({"best_play.forbid": [*scenario.best_play.forbid, *forbidden]})


def attained(scenario: Scenario, trial: Trial) -> float:
    """What best play maximises."""
    wish, figures = scenario.best_play, trial.figures
    aim = 1 - figures["hero_out"].value if wish.aim == "standing" else figures[wish.aim].value
    return aim - wish.complication_price * figures["complications"].value - wish.harm_price * figures["taken"].value


def on_offer(scenario: Scenario) -> tuple[list[str], list[tuple[str, ...]]]:
    """The intents, and the rows of options (a move's as move.option), among which the heroes can come to choose."""
    intents: dict[str, None] = {}
    rows: dict[tuple[str, ...], None] = {}
    graph = Graph(cast := Cast(scenario, scenario))
    graph.explore(cast.fresh(1))
    for menu, _, _ in graph.tables.rows:
        stories = [event.story for event in menu.events]
        legal = dict.fromkeys(story.intent for story in stories if story.intent)
        if len(legal) > 1 and menu.situation.cue in (Cue.OPPOSED, Cue.UNOPPOSED):
            intents |= legal
        for story in stories:
            in_the_move = True
            for beat in story.beats:
                in_the_move &= beat.kind in ("idle", "option")
                if len(beat.offered) > 1:
                    rows[tuple(f"{story.move}." * in_the_move + option for option in beat.offered)] = None
    return list(intents), list(rows)


def choices(scenario: Source, forbid: Iterable[str] | None = None, **options: Unpack[Options]) -> Study:
    """For each option, intent or move in `forbid` (by default all that come up): what best play loses without it.

    `value` is the loss in `win`, or in the scenario's own aim less its prices.
    """
    best = at_best(load(scenario))
    intents, rows = on_offer(best)
    if forbid is None:
        forbid = [*(intent for intent in intents if intent != "harm"), *(option for row in rows for option in row)]
    words = list(dict.fromkeys([forbid] if isinstance(forbid, str) else forbid))
    options["engine"] = "solve"
    with running(**options) as runner:
        trials = runner.run({word: without(best, [word] if word else []) for word in ("", *words)})
    found: list[dict[str, Any]] = []
    for word in words:
        loss = attained(best, trials[""]) - attained(best, trials[word])
        loss = loss if loss > 1e-9 else 0.0
        found.append(
            {"forbidden": word, "win": trials[word].figures["win"].value, "value": loss, "low": loss, "high": loss}
        )
    found.sort(key=lambda row: -row["value"])
    answer = f"Best play wins {said(trials[''].figures['win'])}. "
    if found and found[0]["value"]:
        answer += f"It loses most without {found[0]['forbidden']}."
    else:
        answer += "It needs none of these." if found else "The heroes have nothing to choose."
    note = "Each choice is forbidden alone. One that is the only thing on offer is still taken."
    study = Study.of(found, runner.about("choices", "win", trials.values(), answer, note))
    return Study.of(study.reindex(columns=["forbidden", "win", "value", "low", "high"]), study.about)


def risky_options(scenario: Scenario) -> list[str]:
    every = (scenario.rules_for(hero).options.items() for hero in scenario.heroes)
    return list({name: None for options in every for name, effect in options if effect.complication})


def worth_of_risk(runner: Runner, scenario: Scenario, prices: Iterable[float]) -> dict[float, float]:
    """At each price of a NEPŘÍJEMNOST, in wins: what best play gains from being free to choose one."""
    best = at_best(scenario).vary({"best_play": None})
    free = {price: best.vary({"best_play.complication_price": price}) for price in prices}
    planned = {(price, True): variant for price, variant in free.items()}
    trials = runner.run(planned | {(p, False): without(variant, risky_options(best)) for p, variant in free.items()})
    return {p: max(0, attained(v, trials[p, True]) - attained(v, trials[p, False])) for p, v in free.items()}


def deterrent_price(runner: Runner, scenario: Scenario) -> float | None:
    """The price from which choosing a NEPŘÍJEMNOST gains next to nothing; None if a whole win is too little."""
    gains = worth_of_risk(runner, scenario, PRICES)
    tempting = [price for price, gain in gains.items() if gain >= NEXT_TO_NOTHING]
    if not tempting or tempting[-1] == PRICES[-1]:
        return None if tempting else 0.0
    low, high = tempting[-1], PRICES[PRICES.index(tempting[-1]) + 1]
    for _ in range(_REFINEMENTS):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if worth_of_risk(runner, scenario, [middle])[middle] >= NEXT_TO_NOTHING else (low, middle)
        )
    return high
