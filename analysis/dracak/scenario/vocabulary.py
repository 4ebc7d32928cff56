"""Keys, words and presets in plain English or Czech, and the English name that a typed one stands for."""

from collections.abc import Sequence
from functools import cache

from dracak.scenario.czech import KEYS, WORDS, czech_for
from dracak.scenario.words import fold, readings
from dracak.translation import current

_ENGLISH = {
    "gm": "GM",
    "gm_move": "GM move",
    "gm_moves": "GM moves",
    "mag": "MAG",
    "czech": "Czech",
    "ztec": "ZTEČ",
    "zakernost": "ZÁKEŘNOST",
    "navzdory": "NAVZDORY",
    "soft_navzdory": "soft NAVZDORY",
    "alchymista": "alchemist",
    "hranicar": "ranger",
    "kouzelnik": "wizard",
    "valecnik": "warrior",
    "zlodej": "thief",
}


def label(word: str, within: str = "") -> str:
    """The words for a key, a value or a preset in the current language. An unknown word comes back as it is.

    `within` tells apart the meanings of one English word. It is the name of the table's class for a key, the `what`
    of `one_of` for a value, and the kind for a preset.
    """
    if (czech := czech_for(word, within)) is None:
        return word
    return czech if current() == "cs" else _ENGLISH.get(word, word.replace("_", " "))


@cache
def _any_table() -> dict[str, str]:
    keys = {spelling: key for table in reversed(KEYS) for spelling, key in readings(table).items()}
    return keys | {"zraneni": "harm"}


def proper_key(word: str, within: str = "") -> str:
    """The English key that a typed one stands for in the table `within`. An unknown one comes back as it is.

    With no table, the first that has such a key decides; `název` is a scenario's title, but an ability's name.
    """
    return (readings(within) or _any_table()).get(fold(word), word)


def sort_of(words: Sequence[str]) -> str:
    """For choices whose sort is not known: the one that has most of them, and the fewest others."""
    return max(WORDS, key=lambda sort: (len(WORDS[sort].keys() & set(words)), -len(WORDS[sort])))


def labels(words: Sequence[str]) -> dict[str, str]:
    """For choices of one sort. A designer's own stay as they are, and positions are the game's in either language."""
    sort = sort_of(words)
    known = WORDS[sort] if sort == "position" else {word: label(word, sort) for word in WORDS[sort]}
    return {word: known.get(word, word) for word in words}
