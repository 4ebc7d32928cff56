"""What is typed in a number's place: which texts are formulas, and formulas with dice in them."""

import re

from dracak.scenario.formulas.arithmetic import BY_LEVEL, LEVEL, Numbers, at_level, names_in, worked_out
from dracak.scenario.notation import SOME_DICE, is_dice
from dracak.scenario.words import plain_signs

_DICE_LIKE = re.compile(rf"(?<![^\W\d])(?:[bBwW]\s*\[[^\]]*\]|{SOME_DICE}[\w!%<>=]*|\d[dDkK][fF]\b)")
_COUNTED = re.compile(rf"\((.*)\)\s*({SOME_DICE}\w*)")


def is_formula(text: str) -> bool:
    """It has a name in it. Bare arithmetic is none, since 1-3 may be a range and 1/2 a date."""
    return bool(re.search(r"(?<![\w.])[^\W\d]|\d[^\W\d]{3}", _DICE_LIKE.sub("", text))) and "$" not in text


def split_outside_brackets(text: str, separators: str) -> list[str]:
    """Each part but the first starts with its separator."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if letter in separators and not depth:
            parts.append("")
        parts[-1] += letter
    return parts


def listed_by_level(text: str) -> list[str] | None:
    """Of a by_level that is the whole text. Those may be dice."""
    found = re.fullmatch(rf"\s*{BY_LEVEL}\s*\((.*)\)\s*", text, re.IGNORECASE | re.DOTALL)
    is_whole = found and len(split_outside_brackets(text.strip(), "+-*/<>= ")) == 1
    return (
        [part.lstrip(",;").strip() for part in split_outside_brackets(found[1], ",;")] if is_whole and found else None
    )


def _dice_and_rest(text: str) -> tuple[list[str], str]:
    terms = split_outside_brackets(plain_signs(text), "+-")
    are_dice = [is_dice(term) or bool(_COUNTED.search(term)) for term in terms]
    rest = "".join(term for term, dice in zip(terms, are_dice, strict=True) if not dice)
    return [term for term, dice in zip(terms, are_dice, strict=True) if dice], rest.strip()


def names_of(text: str, with_dice: bool) -> set[str]:
    """Raises ValueError for a formula that cannot be read."""
    if not is_formula(text):
        return set()
    if not with_dice:
        return names_in(text)
    if entries := listed_by_level(text):
        return {LEVEL}.union(*(names_of(entry, with_dice) for entry in entries))
    dice, rest = _dice_and_rest(text)
    counts = [found[1] for term in dice if (found := _COUNTED.search(term))]
    return set().union(*map(names_in, filter(None, [rest, *counts])))


def value_of(text: str, numbers: Numbers, with_dice: bool) -> int | float | str:
    """A number; or dice as text, with their bonus and their count worked out."""
    if not with_dice:
        return worked_out(text, numbers)
    if entries := listed_by_level(text):
        entry = entries[at_level(numbers[LEVEL], len(entries))]
        return value_of(entry, numbers, with_dice) if is_formula(entry) else entry
    dice, rest = _dice_and_rest(text)
    if not dice:
        return worked_out(text, numbers)
    rolled = "".join(_COUNTED.sub(lambda found: f"{worked_out(found[1], numbers)}{found[2]}", term) for term in dice)
    bonus = worked_out(rest, numbers) if rest else 0
    return rolled.strip() + (f"{bonus:+}" if bonus else "")
