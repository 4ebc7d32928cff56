"""The Czech for the words that studies and commands take, and for the sheets that they write."""

from collections.abc import Iterable

from dracak.scenario.fields import chosen
from dracak.scenario.words import fold
from dracak.translation import current

# fmt: off
CZECH = {
    "metric": {
        "win": "výhra", "escaped": "únik_nepřítele", "mutual": "pád_obou_stran", "loss": "prohra",
        "unfinished": "bez_rozhodnutí", "objective": "výhra_splněním_cíle", "foiled": "zmařený_cíl",
        "retreated": "prohra_ústupem|ústup", "hero_out": "vyřazení_hrdiny|vyřazení",
        "flawless": "výhra_bez_vyřazení|výhra_bez_vyřazení_hrdiny", "exchanges": "výměny", "ztec": "zteč|hody_na_zteč",
        "zakernost": "zákeřnost|hody_na_zákeřnost", "navzdory": "navzdory|hody_navzdory", "dealt": "udělený_zásah",
        "taken": "obdržený_zásah", "complications": "nepříjemnosti|nepříjemnost", "rounds": "kola",
        "deaths": "mrtví_hrdinové", "harmless_hits": "zásahy_bez_účinku",
        "harmless_dealt": "udělené_zásahy_bez_účinku|zásahy_hrdinů_bez_účinku",
        "harmless_taken": "obdržené_zásahy_bez_účinku", "comeback": "výhra_po_těžkém_zranění",
        "fights_to_out": "boje_do_vyřazení",
    },
    "table": {
        "metrics": "ukazatele", "encounters": "střety", "survival": "přežití", "hits": "zásahy",
        "dealt_vs_taken": "udělený_a_obdržený_zásah", "complications": "nepříjemnosti",
        "complication_counts": "počty_nepříjemností", "lengths": "délky", "rounds": "kola", "gm_moves": "tahy_PJ",
        "outs": "vyřazení", "positions": "postavení", "transitions": "změny_postavení", "sequences": "sledy_postavení",
        "plan": "plán", "abilities": "schopnosti", "further": "další",
    },
    "engine": {"auto": "automaticky", "solve": "přesně", "simulate": "simulace|simulací"},
    "bonus": {"attack": "útok", "weapon": "zbraň", "armour": "zbroj", "toughness": "vydrží|výdrž"},
    "topic": {"encounters": "střety", "classes": "povolání", "stats": "vlastnosti"},
    "sheet": {
        "table": "tabulka", "notes": "poznámky", "exchange": "výměna", "compare": "porovnání", "sweep": "řada_hodnot",
        "weights": "hodnota_vylepšení", "tune": "ladění", "balance": "vyvážení", "matrix": "každý_s_každým",
        "audit": "kontrola", "robustness": "předpoklady", "choices": "volby", "bounds": "meze", "groups": "skupiny",
        "classes": "přínos_povolání", "stats": "hodnota_vlastností", "faults": "vady", "change": "změna",
        "budgets": "rozpočty", "mixed groups": "smíšené_skupiny", "situations": "situace", "builds": "sestavy",
        "rules": "pravidla_pro_vlastnosti",
    },
}
"""After a "|" come further spellings, which are read but never shown."""
# fmt: on


def spelled(word: str, what: str) -> str:
    """As one would type it in the current language."""
    return CZECH[what].get(word, word).partition("|")[0] if current() == "cs" else word


def named(what: str, word: str, known: Iterable[str]) -> str:
    """The one of `known` that a word spells, in English or Czech."""
    known = list(known)
    for name in known:
        if fold(str(word)) in map(fold, (name, *CZECH[what].get(name, name).split("|"))):
            return name
    spellings = {spelled(name, what): name for name in known}
    return spellings[chosen(what, word, spellings)]
