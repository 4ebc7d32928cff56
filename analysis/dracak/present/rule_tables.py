"""The rules in force, with changes from the chapter marked."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from dracak.present.abilities import ability_rows, described
from dracak.present.figures import number
from dracak.present.listing import Listing
from dracak.present.page import Part, aside, heading
from dracak.present.terms import ability_word, dice, term
from dracak.scenario.abilities import Ability, switched_on
from dracak.scenario.house_rules import TABLES, Effect, Rules, in_force
from dracak.scenario.model import Scenario
from dracak.scenario.vocabulary import label
from dracak.translation import N_, _, current, language

_FLAGS = {
    "deal": N_("deals a hit"),
    "take": N_("takes a hit"),
    "hurt": N_("is hurt"),
    "halve": N_("half a step to an objective"),
    "drop": N_("drops one step"),
    "setback": N_("loses position"),
    "threat": N_("is under threat"),
    "escape": N_("a fleeing foe escapes"),
    "foe_step": N_("a step for the foes' aim"),
    "drive": N_("drives the foe back"),
    "break_cover": N_("leaves an advantage"),
    "complication": N_("NEPŘÍJEMNOST"),
}
_AMOUNTS = {
    "dealt": N_("{amount} ZÁSAH dealt"),
    "taken": N_("{amount} ZÁSAH taken"),
    "bonus": N_("bonus {amount}"),
}
_GM_MOVES = {"any": N_("a GM move"), "hard": N_("a hard GM move")}
_TITLES = {
    "rolls and switches": N_("rolls and switches"),
    "bands": N_("further results of a roll"),
    "options": N_("options"),
    "hard GM moves": N_("hard GM moves"),
}


class _Entry(NamedTuple):
    """`table` and `key` are the same in any language, and `name` is the key in words."""

    table: str
    key: str
    name: str


def _row_name(key: str) -> str:
    return next((found for kind in ("band", "option", "complication") if (found := term(kind, key)) != key), label(key))


def effect_in_words(effect: Effect) -> str:
    if effect.remove:
        return _("removed")
    amounts = ((words, getattr(effect, key)) for key, words in _AMOUNTS.items())
    parts = [
        {True: _("achieves the intent"), False: _("fails the intent"), None: ""}[effect.achieve],
        *(_(words, amount=number(amount, 0, signed=True)) for words, amount in amounts if amount),
        *(_(words) for key, words in _FLAGS.items() if getattr(effect, key)),
        _("picks {options}", options=" | ".join(map(_row_name, effect.options))) if effect.options else "",
        _(_GM_MOVES[effect.gm_move]) if effect.gm_move in _GM_MOVES else "",
    ]
    others = (
        _("with “{case}” instead: {effect}", case=_row_name(key), effect=effect_in_words(other))
        for key, other in effect.instead.items()
    )
    return "; ".join([", ".join(filter(None, parts)) or _("nothing more"), *others])


def _setting(key: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return _("attack stat") if value is None else _("on") if value else _("off")
    return dice(value) if key == "dice" else label(value, key) if isinstance(value, str) else str(value)


def _entries(rules: Rules) -> Iterator[tuple[_Entry, str]]:
    for key, value in rules.model_dump(mode="json", exclude={*TABLES, "bands"}).items():
        yield _Entry("rolls and switches", key, label(key, "Rules")), _setting(key, value)
    for name, band in rules.bands.items():
        bounds = [
            f"{label(key, 'Band')} {n}" for key, n in band.model_dump(exclude_none=True, exclude={"like"}).items()
        ]
        yield _Entry("bands", name, name), ", ".join([*bounds, _("like {band}", band=term("band", band.base))])
    tables = {term("move", move): rows for move, rows in rules.moves.items()}
    tables |= {"options": rules.options, "NEPŘÍJEMNOST": rules.complications, "hard GM moves": rules.gm_moves}
    for title, rows in tables.items():
        for key, effect in rows.items():
            name = term("gm_move", key) if title == "hard GM moves" else _row_name(key)
            yield _Entry(title, key, name), effect_in_words(effect)


def _rows(rules: Rules, against: Rules) -> list[tuple[_Entry, str, str]]:
    """Each entry, its rule, and what that was if it has changed."""
    before = dict(_entries(against))
    return [
        (entry, text, "" if before.get(entry) == text else before.get(entry, _("(new)")))
        for entry, text in _entries(rules)
    ]


def _sets(scenario: Scenario | None) -> list[tuple[str, list[tuple[_Entry, str, str]]]]:
    """Everyone's rules against the chapter's, and then what differs for each hero with rules of their own."""
    shared = in_force(scenario.rules if scenario else None)
    found = [(_("Rules in force"), _rows(shared, in_force()))]
    for place, hero in enumerate(scenario.heroes if scenario else ()):
        if scenario and hero.rules:
            title = _("For {hero} (heroes.{number}) alone", hero=hero.name, number=place)
            found.append((title, [row for row in _rows(scenario.rules_for(hero), shared) if row[2]]))
    return found


def abilities_in_force(scenario: Scenario | None) -> list[tuple[str, str, str]]:
    """Who, which and what; the optional rules that are abilities come last."""
    if not scenario:
        return []
    optional = ((hero.name, ability) for hero in scenario.heroes for ability in switched_on(scenario.rules_for(hero)))
    holders: dict[Ability, list[str]] = {}
    for name, ability in optional:
        holders.setdefault(ability, []).append(name)
    named = ((", ".join(who), ability_word(each.name), described(each)) for each, who in holders.items())
    return [*ability_rows(scenario), *named]


def rule_sets(scenario: Scenario | None) -> dict[str, list[dict[str, str]]]:
    """As data. Only `rule` and `was`, which is empty where nothing has changed, are in the current language."""

    def sets() -> dict[str, list[tuple[str, str, str, str]]]:
        found = {title: [(*entry[:2], *texts) for entry, *texts in rows] for title, rows in _sets(scenario)}
        abilities = [(*row, "") for row in abilities_in_force(scenario)]
        return found | ({"Abilities": abilities} if abilities else {})  # type: ignore[return-value]

    own = sets()
    with language("en"):
        names = sets()
    return {
        title: [
            {"table": table, "entry": entry, "rule": rule, "was": was}
            for (table, entry, *_english), (*_names, rule, was) in zip(rows, texts, strict=True)
        ]
        for (title, rows), texts in zip(names.items(), own.values(), strict=True)
    }


def rule_tables(scenario: Scenario | None) -> list[Part]:
    parts: list[Part] = []
    for title, rows in _sets(scenario):
        cells, above = [], ""
        for (table, key, name), rule, was in rows:
            table_name = (_(_TITLES[table]) if table in _TITLES else table) * (table != above)
            # The key is what a house rule goes by.
            cells.append(
                ("*" * bool(was), table_name, key if current() == "en" or name == key else f"{name} ({key})", rule, was)
            )
            above = table
        header = (" ", _("Table"), _("Entry"), _("Rule"), _("Changed from"))
        parts += [heading(title), Listing("", header, cells, len(header)), ""]
    if abilities := abilities_in_force(scenario):
        parts += [heading(_("Abilities")), Listing("", (_("Who"), _("Ability"), _("What it does")), abilities, 3), ""]
    return [*parts, aside(_("* marks a change from the chapter."))]
