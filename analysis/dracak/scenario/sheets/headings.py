"""What a column's heading means, in English or Czech."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from dracak.scenario.hints import MISTAKEN_FOR
from dracak.scenario.vocabulary import label
from dracak.scenario.words import STATS, fold, looks_like
from dracak.translation import current

_OF_BOTH = {
    "name": "name jmeno nazev",
    "weapon": "damage dmg weapon_damage poskozeni zraneni_zbrani zasah sila_zasahu sila_zbrane weapon zbran",
    "armour": "armour zbroj brneni pancir",
    "piercing": "piercing armour_piercing armor_piercing pruraznost pruraz prurazna prubojnost",
    "endurance": "endurance hp hit_points hitpoints health max_hp zivoty zivotu vydrz zdravi",
    "wounds": "wounds",
    "wounds.light": "light light_wounds light_wound wounds_light lehka lehke lehka_zraneni lehke_zraneni zraneni_lehka",
    "wounds.heavy": "heavy heavy_wounds heavy_wound wounds_heavy tezka tezke tezka_zraneni tezke_zraneni zraneni_tezka",
    "abilities": "abilities ability schopnosti schopnost zvlastni_schopnosti",
    "count": "count pocet",
    "fixed_grade": "fixed_grade pevny_stupen",
    "position": "position postaveni",
    "best_position": "best_position nejlepsi_postaveni",
    "worst_position": "worst_position nejhorsi_postaveni",
    "ignores_advantage": "ignores_advantage ignoruje_vyhodne",
    "harm_kind": "harm_kind damage_type druh_zasahu",
}
_OF_A_SIDE = {
    "heroes": {
        "name": "class povolani hero hrdina character postava",
        "level": "level lvl",
        "stats.SIL": "sil stats_sil sila str strength",
        "stats.OBR": "obr stats_obr obratnost dex dexterity",
        "stats.ODL": "odl stats_odl odolnost con constitution",
        "stats.INT": "int stats_int inteligence intelligence",
        "stats.CHA": "cha stats_cha charisma",
        "stats.MAG": "mag stats_mag",
        "mag": "mag_pool pool mana magenergie magy zasoba_mag zasoba_magu",
        "attack": "attack attack_type utok druh_utoku",
        "stat": "stat attack_stat vlastnost vlastnost_utoku",
        "policy": "policy",
    },
    "foes": {
        "name": "monster nestvura prisera foe nepritel protivnik enemy creature tvor bytost",
        "stance": "stance postoj",
        "opponents": "opponents souperi protivnici",
        "defy": "defy navzdory",
        "footing": "footing stabilita",
        "finish_after": "finish_after dorazit_po",
        "reach": "reach dosah",
        "horde": "horde horda",
        "morale.harm": "morale_harm moralka_zraneni",
        "morale.fallen": "morale_fallen moralka_padli",
        "morale.reaction": "morale_reaction moralka_reakce",
    },
}
_USUAL = {
    "wounds.light": "lehká zranění",
    "wounds.heavy": "těžká zranění",
    "stat": "vlastnost útoku",
    "stance": "postoj",
    "opponents": "protivníci",
    "defy": "NAVZDORY",
}
"""Where the Czech for a key is not one of its headings."""
WEAPON_NAMES = ("weapon", "zbran")
"""Beside a column of damage, these may say "sword"."""
_SURE = 0.8
_NO_SLIPS = "range rank race role rate state status start size speed skills tags title type weight height might sight"


@cache
def _keys(side: str) -> dict[str, str]:
    pairs = (*_OF_BOTH.items(), *_OF_A_SIDE[side].items())
    return {word: key for key, words in pairs for word in words.split()}


@lru_cache(maxsize=4096)
def readings(heading: str) -> tuple[str, str]:
    """Folded, with and without what it has in brackets."""
    start = heading[:100]
    whole, bare = (fold(re.sub(r"[\W_]+", " ", text)) for text in (start, re.sub(r"[(\[].*", "", start, flags=re.S)))
    return whole, bare


def key_of(heading: str, side: str) -> str | None:
    return next(filter(None, map(_keys(side).get, readings(heading))), None)


def heading_for(key: str, side: str) -> str:
    """What to head the column of a dotted key, in the current language."""
    english = key.rpartition(".")[2]
    czech = _USUAL.get(key) or label(english, "Hero" if side == "heroes" else "Foe")
    return czech if current() == "cs" and key_of(czech, side) == key else english


def rank_of(heading: str, side: str) -> int:
    """Of two headings for one key, the lower is the surer."""
    return next(list(_keys(side)).index(word) for word in readings(heading) if word in _keys(side))


def recognised(row: Iterable[str]) -> int:
    """How many different keys a row would give as a header."""
    return len({key_of(cell, side) for cell in row if cell for side in _OF_A_SIDE} - {None})


def slip_for(heading: str, side: str, present: Iterable[str]) -> str | None:
    """The key that an unknown heading was most likely meant for, of those that have no column."""
    word, taken = readings(heading)[1], set(present)
    taken |= {"wounds"} if "wounds.light" in taken else set()
    missing = {own: key for own, key in _keys(side).items() if key not in taken}
    if not word or word in _NO_SLIPS.split() or any(key_of(heading, other) for other in _OF_A_SIDE):
        return None
    if "armour" not in taken and word in MISTAKEN_FOR["armour"].split():
        return "armour"
    shuffled = next((own for own in missing if sorted(own) == sorted(word)), None)
    # In three letters, one that differs is a slip only if it is doubled or left out.
    near = looks_like(word, [own for own in missing if len(own) > 3 or own.upper() in STATS], _SURE)
    return missing.get(shuffled or near or "")
