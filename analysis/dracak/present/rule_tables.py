"""The rules in force, with changes from the chapter marked."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from dracak.present.abilities import ability_rows, described
from dracak.present.terminal import aside, heading, table
from dracak.present.terms import term
from dracak.scenario.abilities import Ability, switched_on
from dracak.scenario.house_rules import TABLES, Effect, Rules, in_force
from dracak.scenario.model import Scenario

_FLAGS = {
    "deal": "deals a hit",
    "take": "takes a hit",
    "hurt": "is hurt",
    "halve": "half a step to an objective",
    "drop": "drops one step",
    "setback": "loses position",
    "threat": "is under threat",
    "escape": "a fleeing foe escapes",
    "foe_step": "a step for the foes' aim",
    "drive": "drives the foe back",
    "break_cover": "leaves an advantage",
    "complication": "NEPŘÍJEMNOST",
}


def effect_in_words(effect: Effect) -> str:
    if effect.remove:
        return "removed"
    parts = [
        {True: "achieves the intent", False: "fails the intent", None: ""}[effect.achieve],
        *(f"{key} {getattr(effect, key):+}" for key in ("dealt", "taken", "bonus") if getattr(effect, key)),
        *(words for key, words in _FLAGS.items() if getattr(effect, key)),
        f"picks {' | '.join(effect.options)}" if effect.options else "",
        {"any": "GM move", "hard": "hard GM move", "none": ""}[effect.gm_move],
    ]
    own = ", ".join(filter(None, parts)) or "nothing more"
    return "; ".join([own, *(f"with {key} instead: {effect_in_words(other)}" for key, other in effect.instead.items())])


def _entries(rules: Rules) -> Iterator[tuple[tuple[str, str], str]]:
    for key, value in rules.model_dump(mode="json", exclude={*TABLES, "bands"}).items():
        yield (
            ("rolls and switches", key),
            "the attack stat" if value is None else str(value).lower() if isinstance(value, bool) else str(value),
        )
    for name, band in rules.bands.items():
        bounds = band.model_dump(exclude_none=True, exclude={"like"})
        yield (("bands", name), ", ".join([*(f"{key} {value}" for key, value in bounds.items()), f"like {band.base}"]))
    for move, rows in rules.moves.items():
        yield from (((term("move", move), row), effect_in_words(effect)) for row, effect in rows.items())
    for name, title in (("options", "options"), ("complications", "NEPŘÍJEMNOST"), ("gm_moves", "hard GM moves")):
        yield from (((title, key), effect_in_words(effect)) for key, effect in getattr(rules, name).items())


def rule_rows(rules: Rules, against: Rules) -> list[dict[str, str]]:
    """`was` is empty where nothing has changed."""
    before = dict(_entries(against))
    return [
        {
            "table": key[0],
            "entry": key[1],
            "rule": text,
            "was": "" if before.get(key) == text else before.get(key, "(new)"),
        }
        for key, text in _entries(rules)
    ]


def rule_sets(scenario: Scenario | None) -> dict[str, list[dict[str, str]]]:
    """Everyone's rules against the chapter's, and then what differs for each hero with rules of their own."""
    shared = in_force(scenario.rules if scenario else None)
    found = {"Rules in force": rule_rows(shared, in_force())}
    for number, hero in enumerate(scenario.heroes if scenario else ()):
        if scenario and hero.rules:
            own = rule_rows(scenario.rules_for(hero), shared)
            found[f"For {hero.name} (heroes.{number}) alone"] = [row for row in own if row["was"]]
    return found


def abilities_in_force(scenario: Scenario | None) -> list[tuple[str, str, str]]:
    """Who, which and what; the optional rules that are abilities come last."""
    if not scenario:
        return []
    optional = ((hero.name, ability) for hero in scenario.heroes for ability in switched_on(scenario.rules_for(hero)))
    holders: dict[Ability, list[str]] = {}
    for name, ability in optional:
        holders.setdefault(ability, []).append(name)
    return [*ability_rows(scenario), *((", ".join(who), each.name, described(each)) for each, who in holders.items())]


def rule_tables(scenario: Scenario | None) -> RenderableType:
    parts: list[RenderableType] = []
    for title, rows in rule_sets(scenario).items():
        cells = [
            (
                "*" * bool(row["was"]),
                row["table"] * (not place or rows[place - 1]["table"] != row["table"]),
                row["entry"],
                row["rule"],
                row["was"],
            )
            for place, row in enumerate(rows)
        ]
        parts += [heading(title), table((" ", "table", "entry", "rule", "changed from"), cells, 5), ""]
    if abilities := abilities_in_force(scenario):
        parts += [heading("Abilities"), table(("who", "ability", "what it does"), abilities, 3), ""]
    return Group(*parts, aside("* marks a change from the chapter."))
