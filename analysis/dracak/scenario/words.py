"""The fixed vocabulary, and how words are matched however they were typed."""

import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Literal, get_args

from dracak.scenario.czech import NOUNS, section, typed
from dracak.scenario.hints import MISTAKEN_FOR
from dracak.translation import _, current

Stat = Literal["SIL", "OBR", "ODL", "INT", "CHA", "MAG"]
Position = Literal["disadvantage", "even", "advantage"]
Attack = Literal["spell", "ranged", "melee", "touch"]
Intent = Literal[
    "harm", "push", "finish", "break_out", "slip_out", "climb",
    "seize", "dash", "level", "withdraw", "help", "first_aid",
]  # fmt: skip

STATS: tuple[Stat, ...] = get_args(Stat)
POSITIONS: tuple[Position, ...] = get_args(Position)
INITIATIVE: tuple[Attack, ...] = get_args(Attack)
INTENTS: tuple[Intent, ...] = get_args(Intent)

_SYNONYMS = {
    "armor": "armour",
    "uroven": "level",
    "vyhodne": "advantage",
    "rovne": "even",
    "nevyhodne": "disadvantage",
    "navzdory_nebezpeci": "navzdory",
    "vytrvalec": "steady",
    "utocnik": "aggressive",
    "opatrnik": "cautious",
    "obrance": "guarded",
    "taktik": "tactician",
    "nahoda": "random",
    "zkuseny_hrac": "skilled",
    "zkusena_hra": "skilled",
    "weakest_first": "weakest",
    "most_dangerous": "dangerous",
    "most_dangerous_first": "dangerous",
    "nejlepsi_hra": "optimal",
    "optimalni_hra": "optimal",
}
_DASHES = "−–—‐‑"
_MINUS_SIGNS = str.maketrans(dict.fromkeys(_DASHES, "-"))
MINUS = f"[-{_DASHES}]"


def plain_signs(text: str) -> str:
    """Typeset minus signs and dashes as the hyphen that number parsers expect."""
    return text.translate(_MINUS_SIGNS)


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """The form in which words are compared: no case, accents or stray spaces."""
    letters = (c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    plain = "_".join(plain_signs("".join(letters)).casefold().replace("-", " ").split())
    return _SYNONYMS.get(plain, plain)


def looks_like(word: str, known: Iterable[str], cutoff: float = 0.78) -> str | None:
    """The known word that `word` is most likely a slip for, if any."""
    return next(iter(get_close_matches(word, known, n=1, cutoff=cutoff)), None)


def spellings(known: Iterable[str]) -> dict[str, str]:
    """Each folded word that is read as one of `known`, with the one that it is read as."""
    by_fold = {fold(choice): choice for choice in known}
    return by_fold | {alias: by_fold[to] for alias, to in _SYNONYMS.items() if to in by_fold}


@cache
def readings(within: str) -> dict[str, str]:
    """The English name for each folded spelling, English or Czech, of one section of the vocabulary."""
    words = section(within)
    czech = {fold(spelling): word for word, spellings in words.items() for spelling in spellings}
    return czech | {fold(word): word for word in words}


def listing(known: Iterable[str], within: str) -> str:
    """As they are typed in the current language."""
    return ", ".join(typed(word, within) for word in known) or _("(there are none)")


def unknown(
    what: str, word: object, known: Iterable[str], aliases: Mapping[str, str] | None = None, within: str = ""
) -> str:
    """The message for a word that is not one of `known`, nor one of their folded `aliases`.

    `within` is the section of the vocabulary that has their Czech, if that is not `what`.
    """
    within, accepted = within or what, spellings(known)
    choices = dict.fromkeys(accepted.values())
    czech = {spelling: proper for spelling, proper in readings(within).items() if proper in choices}
    accepted |= aliases or {}
    mistaken: dict[str, str] = {}
    for proper, mistakes in MISTAKEN_FOR.items():
        if proper in accepted:
            mistaken = dict.fromkeys(mistakes.split(), accepted[proper]) | mistaken
    slip, meant = fold(str(word)[:100]), mistaken | czech | accepted
    # Any looser, and words that merely share some letters are suggested, such as armour for harm.
    nearest = looks_like(slip, meant) or looks_like(slip, czech if current() == "cs" and czech else accepted, 0.65)
    told = {"what": NOUNS.get(what, what) if current() == "cs" else what, "word": word}
    told["listing"] = listing(choices, within)
    if nearest:
        told["meant"] = typed(meant[nearest], within)
        return _("unknown {what} {word!r}; did you mean {meant!r}? Choose from: {listing}", **told)
    return _("unknown {what} {word!r}; choose from: {listing}", **told)


def match(what: str, word: object, known: Iterable[str]) -> str:
    """The one of `known` that `word` spells, in English or Czech; ValueError if there is none."""
    choices = list(known)
    if isinstance(word, str):
        for choice in choices:
            if fold(choice) == fold(word):
                return choice
        if (choice := readings(what).get(fold(word), "")) and choice in choices:
            return choice
    raise ValueError(unknown(what, word, choices))
