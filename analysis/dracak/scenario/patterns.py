"""Regular expressions for the schema: words and quoted numbers in every way that the loader reads them."""

import re
from collections.abc import Iterable

from dracak.scenario.words import MINUS, fold, spellings

_ACCENTED = "áäčďéěíĺľňóôöŕřšťúůüýž"
FORMULA = rf"(?:^|[\s(,;*/+×]|{MINUS})[A-Za-z_{_ACCENTED}{_ACCENTED.upper()}](?![\d%]|\s*\[)"
"""Any text in which a name starts. Only the whole scenario tells whether it is a known one."""


def _letter(plain: str) -> str:
    if plain == "_":
        return rf"(?:_|(?:\s|{MINUS})+)"
    if not plain.isalpha():
        return re.escape(plain)
    small = plain + "".join(letter for letter in _ACCENTED if fold(letter) == plain)
    return f"[{small}{small.upper()}]"


def any_of(words: Iterable[str]) -> str:
    """The words and their synonyms, in any case, with or without accents."""
    return rf"^\s*(?:{'|'.join(''.join(map(_letter, word)) for word in spellings(words))})\s*$"


def _one_to(high: int) -> list[str]:
    """Numbers with fewer digits than `high`, those that first fall short of it at each digit, and itself."""
    digits = str(high)
    ways = [rf"[1-9]\d{{0,{len(digits) - 2}}}"] if high > 9 else []
    for at, digit in enumerate(digits):
        if int(digit) > (least := int(at == 0)):
            ways.append(rf"{digits[:at]}[{least}-{int(digit) - 1}]\d{{{len(digits) - at - 1}}}")
    return [*ways, digits] if high else []


def whole_number(low: int, high: int) -> str:
    """`low` is at most 1."""
    zero = ["0"] if low <= 0 else []
    signed = {r"\+?": _one_to(high) + zero, MINUS: _one_to(max(0, -low)) + zero}
    ways = (rf"{sign}\s*0*(?:{'|'.join(sizes)})" for sign, sizes in signed.items() if sizes)
    return rf"^\s*(?:{'|'.join(ways)})(?:\.0{{0,2}})?\s*$"


def number(high: int, unit: str = "") -> str:
    """From 0 to `high`, with or without a fraction."""
    below = "|".join([*_one_to(high - 1), "0"])
    return rf"^\s*\+?\s*(?:0*(?:{below})(?:\.\d*)?|\.\d+|0*{high}(?:\.0*)?)\s*{unit}\s*$"
