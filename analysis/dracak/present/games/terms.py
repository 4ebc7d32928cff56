"""The words for a game's grades, situations, checks, bonuses and builds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from dracak.present.figures import NO_BREAK, number
from dracak.present.terms import setting, term
from dracak.scenario.presets import czech_title
from dracak.translation import N_, _, current

if TYPE_CHECKING:
    from dracak.studies.games.bonuses import Bonus
    from dracak.studies.games.builds import Rule
    from dracak.studies.games.checks import Check

_MOST_NAMED = 5
_WORDS = {
    "easy": N_("easy"),
    "fair": N_("fair"),
    "hard": N_("hard"),
    "deadly": N_("deadly"),
    "duel": N_("duel"),
    "pack": N_("pack"),
    "boss": N_("boss"),
    "ambush": N_("ambush"),
    "trap": N_("trap"),
    "objective": N_("objective"),
    "all": N_("overall"),
    "fixed": N_("fixed"),
    "broke": N_("broken"),
    "still a fault": N_("still a fault"),
    "moved": N_("moved"),
    "too close": N_("too close to call"),
    "left alone": N_("left alone"),
    "fault": N_("fault"),
    "classes apart": N_("the gap between classes"),
    "useless stat": N_("a stat not worth buying"),
    "builds apart": N_("the gap between builds"),
    "always deadly": N_("always deadly"),
    "always easy": N_("always easy"),
    "no middle": N_("from easy straight to deadly"),
    "budget misleads": N_("wrong grades by the budget"),
    "cannot be hurt": N_("its armour stops a class"),
    "cannot hurt": N_("a class's armour stops it"),
    "danger": N_("a hero out"),
    "adds": N_("what a class adds"),
    "worth": N_("what +1 is worth"),
}


def word(name: str) -> str:
    return _(_WORDS[name]) if name in _WORDS else term("check", name)


def title(text: str) -> str:
    """Those that ship with dracak are translated."""
    return czech_title(text) if current() == "cs" else text


def signed(value: int) -> str:
    return number(value, 0, signed=True)


def bonus_words(bonuses: Iterable["Bonus"], levels: tuple[int, ...]) -> str:
    by_class: dict[str, list[str]] = {}
    for bonus in bonuses:
        what = f"{setting(bonus.key)}{NO_BREAK}{signed(bonus.amount)}"
        if bonus.levels[0] != levels[0]:
            what = _("{bonus} from level {level}", bonus=what, level=bonus.levels[0])
        elif bonus.levels != levels:
            what = _("{bonus} up to level {level}", bonus=what, level=bonus.levels[-1])
        by_class.setdefault(bonus.name, []).append(what)
    return "; ".join(f"{name} – {', '.join(own)}" for name, own in by_class.items())


def build_words(stats: Mapping[str, int]) -> str:
    return ", ".join(f"{stat}{NO_BREAK}{signed(value)}" for stat, value in stats.items())


def rule_words(rule: "Rule") -> str:
    if rule.array:
        return _("the array {numbers}", numbers=NO_BREAK.join(map(signed, rule.array)))
    ends = {"lowest": signed(rule.lowest), "highest": signed(rule.highest)}
    return _("a sum of {points}, each from {lowest} to {highest}", points=signed(rule.points), **ends)


def check_words(checks: Iterable[tuple[str, str]]) -> str:
    """Each name once, with its subjects."""
    subjects: dict[str, list[str]] = {}
    for name, subject in checks:
        subjects.setdefault(name, []).extend(filter(None, [subject]))

    def named(own: list[str]) -> str:
        more = [_("{count} more", count=len(own) - _MOST_NAMED + 1)]
        return ", ".join(own if len(own) <= _MOST_NAMED else own[: _MOST_NAMED - 1] + more)

    return "; ".join(word(name) + f" ({named(own)})" * bool(own) for name, own in subjects.items())


def cases_words(checks: Sequence["Check"]) -> str:
    """Monsters, each with the classes and the levels that it is so for."""
    each = [
        _(
            "{monster} ({names}; level {levels})",
            monster=own.subject,
            **{key: ", ".join(own.facts[key]) for key in ("names", "levels")},
        )
        for own in checks[:_MOST_NAMED]
    ]
    return ", ".join(each + [_("{count} more", count=len(checks) - len(each))] * (len(checks) > len(each)))
