"""Puts facts into a sentence. A figure brings its own policy, fight and metric, so those cannot be misnamed."""

import re
from collections.abc import Callable, Iterable
from math import inf
from typing import Any

from dracak.present.change_words import keys_words, setting_value_words
from dracak.present.figures import figure_of, is_chance, number, short, told
from dracak.present.games.terms import bonus_words, build_words, cases_words, check_words, rule_words
from dracak.present.terms import choice, dice, improvement, policy, setting, term
from dracak.scenario.dice import Dice
from dracak.scenario.paths import SIDES
from dracak.scenario.words import STATS
from dracak.studies.differences import Edit
from dracak.studies.effects import Move
from dracak.studies.figure import Figure
from dracak.studies.findings.records import Attempt
from dracak.studies.targets import Target
from dracak.translation import N_, _, current, listed, translated

_MOST_NAMED = 6


class _Cited:
    """`{win}` in a sentence is the figure; `{win.policy}`, `{win.fight}` and `{win.metric}` say what it is of."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self.fight = figure, figure.fight
        self.policy, self.metric = policy(figure.policy), term("phrase", figure.metric)

    def __str__(self) -> str:
        return told(self._figure)


def say(template: str, **facts: Any) -> str:
    """Translates the template, and words each fact as its name or type calls for."""
    sentence = clause(template, **facts)
    return sentence[:1].upper() + sentence[1:] if _opens_with_our_word(template) else sentence


def clause(template: str, **facts: Any) -> str:
    """As `say`, to go on from other words."""
    words = _(template, **{name: _worded(name, fact) for name, fact in facts.items()})
    is_a_name = len(words) > 1 and words[1].isupper()
    return words[:1].lower() + words[1:] if _opens_with_our_word(template) and not is_a_name else words


def _opens_with_our_word(template: str) -> bool:
    """A designer's own word keeps its case."""
    return bool(re.match(r"[^{]|\{(\w+\.)?metric\}", translated(template)))


def _worded(name: str, fact: Any) -> object:
    if isinstance(fact, Figure):
        return _Cited(fact)
    if name in _BY_NAME:
        return _BY_NAME[name](fact)
    return dice(fact) if isinstance(fact, Dice) else short(fact) if isinstance(fact, int | float) else fact


def some(names: Iterable[str]) -> str:
    """A long list is cut, and says so."""
    names = list(names)
    more = len(names) - _MOST_NAMED + 1
    return listed(names if more < 2 else [*names[: _MOST_NAMED - 1], _("{count} more", count=number(more, 0))])


def key_words(key: str, side: str = "") -> str:
    """A key of a hero or foe of `side`, or else a path from the top of a scenario."""
    if side in SIDES and (plain := setting(key)) != key:
        return plain
    entry = N_("ability no. {number}") if key.startswith("abilities.") else N_("no. {number}")
    keys = (_(entry, number=int(part) + 1) if part.isdigit() else part for part in key.split("."))
    return keys_words(keys, side)


def value_words(key: str, value: Any) -> str:
    last = next((part for part in reversed(key.split(".")) if not part.isdigit()), "")
    if value is None:
        return _("not set")
    if last in STATS and isinstance(value, int):
        return short(value)
    return (
        f"({setting_value_words(last, value)})" if isinstance(value, list | tuple) else setting_value_words(last, value)
    )


def edit_words(edit: Edit) -> str:
    what = key_words(edit.key, edit.side * (edit.key != edit.path))
    change = f"{what} {value_words(edit.key, edit.old)} → {value_words(edit.key, edit.new)}"
    return f"{edit.who}: {change}" if edit.who else change


def edits_words(edits: Iterable[Edit]) -> str:
    """Each hero or foe is named once."""
    by_whom: dict[tuple[str, str], list[str]] = {}
    for edit in edits:
        by_whom.setdefault((edit.who, edit.path.removesuffix(edit.key)), []).append(edit_words(edit._replace(who="")))
    parts = (f"{who}: " * bool(who) + ", ".join(own) for (who, _place), own in by_whom.items())
    return _("“{edits}”", edits="; ".join(dict.fromkeys(parts)) or _("no change"))


def target_words(target: Target) -> str:
    low, high = (
        f"{short(100 * end)}\N{NO-BREAK SPACE}%" if is_chance(target.metric) else short(end)
        for end in (max(target.low, -1e15), min(target.high, 1e15))
    )
    name = term("metric", target.metric)
    if target.high == inf or target.low == -inf:
        return f"{name} ≥ {low}" if target.high == inf else f"{name} ≤ {high}"
    return _("{metric} from {low} to {high}", metric=name, low=low, high=high)


def move_words(move: Move) -> str:
    return _(
        "{metric} goes from {before} to {after} under {policy}",
        metric=term("phrase", move.metric),
        before=told(move.before),
        after=told(move.after),
        policy=policy(move.after.policy),
    )


def setting_words(attempt: Attempt) -> str:
    kind = {"policy": "policy", "gm": "gm", "gm bounds": "gm"}.get(attempt.assumption, "value")
    return term(kind, attempt.setting)


def _named_policy(label: str) -> str:
    """Czech would have to decline a name that is not in quotation marks."""
    return _("“{word}”", word=policy(label)) if current() == "cs" else policy(label)


_BY_NAME: dict[str, Callable[[Any], str]] = {
    "policy": policy,
    "policies": lambda labels: listed(map(_named_policy, labels)),
    "metric": lambda metric: term("phrase", metric),
    "names": listed,
    "stats": listed,
    "variants": lambda labels: some(map(policy, labels)),
    "first": policy,
    "last": policy,
    "improvement": improvement,
    "improvements": lambda changes: listed(map(improvement, changes)),
    "choice": choice,
    "choices": lambda words: listed(map(choice, words)),
    "assumption": lambda name: term("assumption", name),
    "attempt": lambda attempt: f"{term('assumption', attempt.assumption)}: {setting_words(attempt)}",
    "aim": lambda aim: term("aim", aim),
    "side": lambda side: term("side", side),
    "edits": edits_words,
    "target": target_words,
    "targets": lambda targets: listed(map(target_words, targets)),
    "figures": lambda figures: listed(clause(N_("{size.metric} is {size}"), size=each) for each in figures),
    "by_policy": lambda figures: ", ".join(f"{policy(each.policy)} {told(each)}" for each in figures),
    "moves": lambda moves: "; ".join(map(move_words, moves)),
    "pairs": lambda pairs: some(_("{by} hitting {target}", by=by, target=target) for target, by in pairs),
    "subjects": some,
    "cases": cases_words,
    "by_stat": lambda pairs: ", ".join(f"{stat} {told(figure)}" for stat, figure in pairs),
    "bonuses": lambda pair: bonus_words(*pair),
    "build": build_words,
    "rule": rule_words,
    "checks": check_words,
    "share": lambda share: told(figure_of(share, "share")),
}
