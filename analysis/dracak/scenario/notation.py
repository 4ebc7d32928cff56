"""Dice as books and dice rollers print them."""

import re

from dracak.scenario.dice import Dice, Group
from dracak.scenario.words import MINUS, plain_signs
from dracak.translation import N_, _

# The schema shares these patterns, so they spell out both cases and use nothing peculiar to Python.
_NUMBER = r"\d{1,12}"
_SIGN = rf"\s*(?:\+|{MINUS})\s*"
SOME_DICE = rf"(?:({_NUMBER})\s*)?[dDkK]\s*({_NUMBER}|%)"
_GROUP = rf"{SOME_DICE}(?:\s*([dDkK][hHlL])(?:\s*({_NUMBER}))?)?"
_TERM = rf"(?:{_GROUP}|{_NUMBER})"
_BEST_OR_WORST = rf"([bBwW])\s*\[\s*{SOME_DICE}((?:{_SIGN}{_NUMBER})*)\s*\]"
_SUM = rf"(?:{_BEST_OR_WORST}|(?:{_SIGN})?{_TERM})(?:{_SIGN}{_TERM})*"
_AVERAGE = rf"{_NUMBER}(?:[.,]5)?"
PATTERN = rf"^\s*(?:{_SUM}|(?:{_AVERAGE}\s*)?\(\s*{_SUM}\s*\)|{_SUM}\s*\(\s*{_AVERAGE}\s*\))\s*$"

_NOT_MODELLED = {
    r"[dk] ?\d+ ?(!|\+ ?($|[-+)])|(x|e|ex)( ?$| ?[-+<>=]))": N_("exploding dice (rolled again on the top face)"),
    r"[dk] ?\d+ ?r[ro]? ?[<>=]* ?\d": N_("rerolled dice"),
    r"[dk] ?\d+.*[*x×·/] ?\d|\d ?[*x×·] ?\(?\d*[dk] ?\d": N_("multiplied or divided dice"),
    r"\d[dk]f\b": N_("Fate dice (4dF is the same as 4d3-8)"),
}


def is_dice(text: str) -> bool:
    return bool(re.fullmatch(PATTERN, plain_signs(text)) and re.search(SOME_DICE, text))


def parse_dice(text: str) -> Dice:
    """Raises ValueError with the cure."""
    plain = " ".join(plain_signs(text).lower().split())
    try:
        if not is_dice(plain):
            raise ValueError(_why_not(plain))
        return _beside_their_average(plain) if "(" in plain else _sum(plain)
    except ValueError as error:
        raise ValueError(f"{text!r} {error}") from None


def _why_not(text: str) -> str:
    start = text[:200]
    if found := re.search(r"[dk] ?\d+ ?k(?![hl]) ?(\d*)", start):
        return _("is ambiguous: write kh{count} to keep the highest or kl{count} the lowest", count=found[1] or 1)
    for pattern, name in _NOT_MODELLED.items():
        if re.search(pattern, start):
            return _("means {name}, which dracak does not roll; write plain dice, like 2d6 or 1d6+1", name=_(name))
    return _("is not dice; write them like 2d6, 2k6, 1d4-1, 1d6+1d4 or 3d6kh2+1")


def _beside_their_average(text: str) -> Dice:
    """5 (1d6 + 2), as a bestiary has it. Any other number there might be a multiplier or a slip."""
    outside, inside = (part.strip() for part in text.removesuffix(")").split("("))
    notation, average = (inside, outside) if re.search(SOME_DICE, inside) else (outside, inside)
    dice = _sum(notation)
    mean = round(sum(total * chance for total, chance in dice.chances().items()), 6)
    if average and abs(float(average.replace(",", ".")) - mean) >= 1:
        raise ValueError(
            _(
                "gives {average} beside dice whose average is {mean:g}; write just the dice or the number",
                average=average,
                mean=mean,
            )
        )
    return dice


def _sum(text: str) -> Dice:
    if found := re.match(_BEST_OR_WORST, text):
        end, count, sides, inside = found.groups("")
        text = f"{count}d{sides}{'kh' if end == 'b' else 'kl'}{inside}{text[found.end() :]}"
    groups, bonus = [], 0
    for minus, term in re.findall(r"(-?)([^-+]+)", text.replace(" ", "")):
        sign = -1 if minus else 1
        if term.isdecimal():
            bonus += sign * int(term)
        else:
            groups.append(_group(term, sign))
    dice = Dice.sum_of(groups, bonus)
    if limit := dice.broken_limit():
        raise ValueError(_("is past the limit of {limit}", limit=limit))
    return dice


def _group(term: str, sign: int) -> Group:
    ((rolled, faces, selection, selected),) = re.findall(_GROUP, term)
    count, sides = int(rolled or 1), 100 if faces == "%" else int(faces)
    if not (count and sides):
        raise ValueError(_("needs at least one die, of at least one side"))
    if not selection:
        return Group(count, sides, 0, sign)
    kept = int(selected or 1) if selection.startswith("k") else count - int(selected or 1)
    if not 1 <= kept <= count:
        raise ValueError(_("must keep from 1 to {count} dice", count=count))
    return Group(count, sides, kept if selection in ("kh", "dl") else -kept, sign)
