"""What a cell says, as the keys of a hero or foe."""

import re
from typing import Any

from dracak import limits
from dracak.scenario.formulas.texts import is_formula, split_outside_brackets
from dracak.scenario.notation import SOME_DICE
from dracak.scenario.paths import parse_value
from dracak.scenario.respelling import from_czech
from dracak.scenario.words import fold
from dracak.translation import _

_BLANKS = ("", "n/a", "none", "nic", "zadna", "zadne", "zadny")
_IGNORES_ARMOUR = r"ignor(?:es?|ing)\s+armou?r|ignoruje\s+zbroj"
_PIERCING = r"piercing|pr[uů]raz\w*|pr[uů]bojn\w*"
_UNITS = {
    "weapon": r"damage|dmg|harm|z[aá]sah|zran[eě]n[ií]|po[sš]kozen[ií]",
    "armour": r"armou?r|zbroj",
    "endurance": r"hp|[zž]ivot\w*",
    "piercing": _PIERCING,
}
_FROM_LEVEL = (
    r"(?:@|\b(?:from\s+|at\s+)?(?:level|lvl)|\b(?:od\s+)?[uú]rov(?:n[eě]|e[nň]))\s*(\d+)|\bod\s+(\d+)\.?\s*[uú]rovn[eě]"
)


def is_blank(text: str) -> bool:
    """A dash folds to nothing."""
    return fold(text) in _BLANKS


def keys_in(key: str, text: str) -> dict[str, Any]:
    """Of a cell in the column of this key, by dotted key. Raises ValueError with the cure."""
    if key == "abilities":
        parts = (part.strip(",;\n ") for part in split_outside_brackets(text, ",;\n"))
        return {key: [_ability(part) for part in parts if part]}
    text = " ".join(text.split())
    if key == "name":
        return {key: text}
    text = text.removeprefix("'").removeprefix("=").strip()
    if key == "wounds":
        if not (found := re.fullmatch(r"(\d+)\s*/\s*(\d+)", text)):
            raise ValueError(
                _("{text!r} is no pair of boxes; write light/heavy, like 3/2, or give each a column", text=text)
            )
        return {"wounds.light": int(found[1]), "wounds.heavy": int(found[2])}
    if key == "weapon":
        return _damage(text)
    if key == "piercing" and re.fullmatch(_IGNORES_ARMOUR, text, re.IGNORECASE):
        return {key: limits.IGNORES_ARMOUR}
    if key in ("fixed_grade", "ignores_advantage") and fold(text) == "x":
        return {key: "true"}
    word = from_czech(key.rpartition(".")[2]).get(fold(text)) if key != "value" else None
    return {key: word or _number(_without_unit(key, text))}


def _without_unit(key: str, text: str) -> str:
    unit = _UNITS.get(key)
    return re.sub(rf"(?<=[\d\])])\s*(?:{unit})$", "", text, flags=re.IGNORECASE).strip() if unit else text


def _number(text: str) -> Any:
    """2,0 and 2.00 are 2. But 2,000 may be two thousand, and stays text to be refused."""
    if re.fullmatch(r"[+-]?\d+(?:[.,]\d+)?[eE][+-]\d\d", text):
        text = f"{float(text.replace(',', '.')):.12g}"
    found = re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0{1,2}|[.,]0{4,})?", text)
    return int(found[1]) if found else text.replace(",", ".") if re.fullmatch(r"[+-]?\d+,\d{1,2}\s*%?", text) else text


def _damage(text: str) -> dict[str, Any]:
    """As books print it: d8+2 damage, 1 piercing; or Bite (d6 damage ignores armor)."""
    named = re.fullmatch(r"[^\W\d][^\d()+*/]*[^\W\d] \((.*)\)", text)
    if (
        named
        and (re.search(SOME_DICE, named[1]) or named[1][:1].isdigit())
        and not re.search(r"by_level|m(in|ax) ", text)
    ):
        text = named[1]
    found: dict[str, Any] = {}
    tag = rf"[\s,;(]*(?:({_IGNORES_ARMOUR})|(?<![\w+-])\+?(\d+)\s*(?:{_PIERCING})|(?:{_PIERCING}):?\s*(\d+))[\s).]*$"
    if (tagged := re.search(tag, text, re.IGNORECASE)) and tagged.start():
        found["piercing"] = limits.IGNORES_ARMOUR if tagged[1] else int(tagged[2] or tagged[3])
        text = text[: tagged.start()]
    weapon = _number(_without_unit("weapon", text))
    has_stray_words = re.search(r"[\w\])]\s+[^\W\d]{3}", text := str(weapon)) and not re.search(r"\bif\b", text)
    if has_stray_words and is_formula(text):
        raise ValueError(
            _("{text!r} is not damage; write it like 2, or d8+2 damage, 1 piercing, or d6 ignores armor", text=text)
        )
    return {"weapon": weapon} | found


def _ability(text: str) -> dict[str, Any]:
    """Like rage, venom(rounds=3), or cleave from level 3."""
    ability: dict[str, Any] = {}
    if level := re.search(rf"\s*(?:\(\s*(?:{_FROM_LEVEL})\s*\)|{_FROM_LEVEL})\s*$", text, re.IGNORECASE):
        ability["from_level"], text = int(next(filter(None, level.groups()))), text[: level.start()]
    if not (found := re.fullmatch(r"([^()]+?)\s*(?:\((.*)\))?", text, re.DOTALL)):
        raise ValueError(
            _("{text!r} is not an ability; write them like rage, venom(rounds=3), cleave from level 3", text=text)
        )
    for part in split_outside_brackets(found[2], ",;") if found[2] else ():
        key, equals, value = part.lstrip(",;").partition("=")
        if not equals:
            raise ValueError(_("{text!r} needs a name for each number, like venom(strength=1, rounds=3)", text=text))
        ability[key.strip()] = parse_value(value)
    return {"use": found[1]} | ability
