"""The game's words for what files and code call by English names. A designer's own words stay as typed."""

import re
from functools import cache

from dracak.scenario.czech import section
from dracak.scenario.presets import FOLDER
from dracak.scenario.toml_file import read_toml
from dracak.scenario.vocabulary import label
from dracak.translation import N_, _, current

_TERMS = {
    "metric": {
        "win": N_("Win"),
        "escaped": N_("Foe escapes"),
        "mutual": N_("Both sides down"),
        "loss": N_("Loss"),
        "unfinished": N_("Never decided"),
        "objective": N_("Won by the objective"),
        "foiled": N_("Lost to time or the foe's aim"),
        "retreated": N_("Lost by retreat"),
        "hero_out": N_("A hero's VYŘAZENÍ"),
        "flawless": N_("Win with nobody out"),
        "exchanges": N_("Exchanges"),
        "ztec": N_("ZTEČ rolls"),
        "zakernost": N_("ZÁKEŘNOST rolls"),
        "navzdory": N_("NAVZDORY rolls"),
        "dealt": N_("ZÁSAH dealt"),
        "taken": N_("ZÁSAH taken"),
        "complications": N_("NEPŘÍJEMNOST count"),
        "fights_to_out": N_("Fights to VYŘAZENÍ"),
        "rounds": N_("Rounds"),
        "deaths": N_("Heroes dead"),
        "harmless_hits": N_("Hits that do nothing"),
        "harmless_dealt": N_("Heroes' hits that do nothing"),
        "harmless_taken": N_("Hits on heroes that do nothing"),
        "comeback": N_("Win after a heavy wound"),
        "defeat": N_("Defeat"),
        "success": N_("Success"),
    },
    "phrase": {
        "win": N_("the chance to win"),
        "escaped": N_("the chance that a foe escapes"),
        "mutual": N_("the chance that both sides fall"),
        "loss": N_("the chance to lose"),
        "unfinished": N_("the chance of an undecided fight"),
        "objective": N_("the chance to win by the objective"),
        "foiled": N_("the chance to be foiled"),
        "retreated": N_("the chance to retreat"),
        "hero_out": N_("the chance of a hero's VYŘAZENÍ"),
        "flawless": N_("the chance to win with nobody out"),
        "exchanges": N_("the mean number of exchanges"),
        "ztec": N_("the mean number of ZTEČ rolls"),
        "zakernost": N_("the mean number of ZÁKEŘNOST rolls"),
        "navzdory": N_("the mean number of NAVZDORY rolls"),
        "dealt": N_("the mean ZÁSAH dealt"),
        "taken": N_("the mean ZÁSAH taken"),
        "complications": N_("the mean number of NEPŘÍJEMNOST"),
        "fights_to_out": N_("the mean number of fights to VYŘAZENÍ"),
        "rounds": N_("the mean number of rounds"),
        "deaths": N_("the mean number of heroes dead"),
        "harmless_hits": N_("the share of hits that do nothing"),
        "harmless_dealt": N_("the share of the heroes' hits that do nothing"),
        "harmless_taken": N_("the share of hits on heroes that do nothing"),
        "comeback": N_("the chance to win after a heavy wound"),
        "defeat": N_("the chance of defeat"),
        "success": N_("success"),
    },
    "policy": {
        "own": N_("own policy"),
        "drill": N_("the heroes' drill"),
        "custom": N_("as written"),
    },
    "position": {"advantage": "VÝHODNÉ", "even": "ROVNÉ", "disadvantage": "NEVÝHODNÉ"},
    "move": {
        "ztec": "ZTEČ",
        "zakernost": "ZÁKEŘNOST",
        "navzdory": "NAVZDORY",
        "help": N_("help"),
        "certain_hit": N_("certain hit"),
        "certain_danger": N_("certain danger"),
    },
    "band": {"strong": N_("strong hit"), "weak": N_("weak hit"), "miss": N_("miss"), "always": "VŽDY"},
    "intent": {
        "harm": N_("harm"),
        "push": N_("push back"),
        "finish": N_("finish"),
        "break_out": N_("break out"),
        "slip_out": N_("slip out"),
        "climb": N_("climb"),
        "seize": N_("force the objective"),
        "dash": N_("dash for the objective"),
        "level": N_("gain the same advantage"),
        "withdraw": N_("withdraw"),
        "help": N_("help an ally"),
        "first_aid": N_("give first aid"),
        "avoid": N_("avoid"),
    },
    "option": {
        "press": N_("press"),
        "cover": N_("take cover"),
        "clean": N_("clean success"),
        "risky_press": N_("press at a risk"),
        "risky_cover": N_("take cover at a risk"),
        "risky": N_("take the risk"),
        "careful": N_("strike carefully"),
        "pay": N_("pay"),
        "refuse": N_("refuse"),
        "blood": N_("bleed"),
        "ground": N_("give ground"),
    },
    "complication": {
        "partial": N_("partial success"),
        "price": N_("a price"),
        "lesser_evil": N_("the lesser evil"),
        "future": N_("future trouble"),
        "story_only": N_("only in the story"),
    },
    "gm_move": {"soft": N_("soft, a threat"), "harm": N_("hard, harm"), "position": N_("hard, against position")},
    "cause": {
        "death": N_("death"),
        "knockout": N_("knock-out"),
        "endurance": N_("endurance spent"),
        "position": N_("by position"),
        "yielded": N_("yields"),
        "escaped": N_("escapes"),
        "withdrew": N_("withdraws"),
    },
    "improvement": {
        "weapon": N_("weapon"),
        "armour": N_("armour"),
        "endurance": N_("endurance"),
        "light box": N_("light wound box"),
        "heavy box": N_("heavy wound box"),
        "MAG pool": N_("MAG pool"),
        "advantage dice": N_("advantage dice"),
    },
    "assumption": {
        "as written": N_("as written"),
        "policy": N_("policy"),
        "gm": N_("GM profile"),
        "gm bounds": N_("any GM (bounds)"),
        "harm track": N_("boxes or a pool"),
        "track length": N_("length of the harm track"),
        "trauma": N_("trauma"),
        "opponents": N_("heroes fought at once"),
        "targeting": N_("targeting"),
        "skill": N_("the players' skill"),
        "linked positions": N_("linked positions"),
        "consequences": N_("pressing drives the foe back"),
        "get_free_first": N_("the cornered must get free first"),
        "firm_refusal": N_("refusing keeps the hit whole"),
        "soft_navzdory": N_("a missed NAVZDORY can be soft"),
        "reach": N_("reach"),
    },
    "check": {
        "hopeless": N_("hopeless"),
        "stalemate": N_("stalemate"),
        "position route": N_("position route"),
        "immune": N_("immune"),
        "one blow": N_("one blow"),
        "mutual falls": N_("mutual falls"),
        "death spiral": N_("death spiral"),
        "never needed": N_("never needed"),
        "always taken": N_("always taken"),
        "foregone": N_("all but settled"),
        "price": N_("the price of a NEPŘÍJEMNOST"),
    },
    "verdict": {
        "best": N_("the best"),
        "worse": N_("worse"),
        "tie": N_("a tie"),
        "undecided": N_("cannot be told"),
        "never used": N_("never used"),
        "not run": N_("not run"),
        "yes": N_("yes"),
        "no": N_("no"),
        "too close": N_("too close to call"),
        "cut off": N_("cut off"),
        "fault": N_("fault"),
        "near miss": N_("near a fault"),
        "figure": N_("good to know"),
    },
    "progress": {
        "variants": N_("trying variants"),
        "fights": N_("playing fights"),
        "sections": N_("writing sections"),
        "typesetting": N_("typesetting"),
        "situations": N_("picking foes for the situations"),
        "situations: fights": N_("playing the situations"),
        "monsters": N_("grading monsters"),
        "monsters: fights": N_("comparing monsters"),
        "mixed groups": N_("trying mixed groups"),
        "classes: fights": N_("comparing classes"),
        "bonuses: fights": N_("trying bonuses"),
        "stats: fights": N_("weighing stats"),
        "builds: fights": N_("trying builds"),
        "skilled play: fights": N_("trying skilled play"),
        "weapons against armour": N_("checking weapons against armour"),
        "duels: variants": N_("checking duels"),
    },
    "side": {"heroes": N_("the heroes"), "foes": N_("the foes"), "": N_("the values varied")},
    "aim": {
        "win": N_("a win"),
        "standing": N_("ending with no hero out"),
        "flawless": N_("a win with no hero out"),
        "balanced": N_("a win and at nobody going out, equally"),
    },
    "setting": {
        "wounds": N_("wound boxes"),
        "wounds.light": N_("light boxes"),
        "wounds.heavy": N_("heavy boxes"),
        "ignores_advantage": N_("ignores VÝHODNÉ"),
        "stat": N_("attack stat"),
        "mag": N_("MAG pool"),
        "ranged_intents": N_("intents at range"),
        "rules": N_("house rules"),
        "opponents": N_("heroes fought at once"),
        "defy": N_("avoided with"),
        "finish_after": N_("harm before a finish"),
        "harm_kind": N_("kind of harm"),
    },
    "path": {
        "wounds.light": N_("light boxes"),
        "wounds.heavy": N_("heavy boxes"),
        "mag": N_("MAG pool"),
        "stat": N_("attack stat"),
        "opponents": N_("heroes fought at once"),
        "finish_after": N_("harm before a finish"),
        "gm.hard": N_("the chance of a hard GM move"),
        "gm.story_only": N_("the chance that a NEPŘÍJEMNOST stays in the story"),
        "campaign.heal": N_("healing between fights"),
    },
    "value": {
        "weakest": N_("weakest first"),
        "dangerous": N_("most dangerous first"),
        "free": N_("their own choice"),
        "on": N_("on"),
        "off": N_("off"),
        "all": N_("all"),
        "none": N_("none"),
        "one less": N_("one less"),
        "one more": N_("one more"),
        "the other track": N_("the other track"),
    },
    "gm": {
        "fair": N_("as written"),
    },
}
_IN_THE_VOCABULARY = {
    "policy": ("policy",),
    "gm": ("gm", "style"),
    "setting": ("Hero", "Foe"),
    "value": ("attack", "stance", "reach", "targeting", "kind of harm"),
}
"""Where the rest of a kind's words are: those that read well as they are typed."""


def term(kind: str, name: str) -> str:
    if known := _TERMS[kind].get(name):
        return _(known)
    return next((label(name, within) for within in _IN_THE_VOCABULARY.get(kind, ()) if name in section(within)), name)


def dice(notation: object) -> str:
    """2d6, or in Czech 2k6."""
    return str(notation).replace("d", _("d"))


def policy(names: str) -> str:
    """A policy, several of them, or what was run in place of a GM style."""
    if stand_in := re.fullmatch(r"(.+) \((\w+) GM\)", names):
        return _("{policy} ({profile} GM)", policy=policy(stand_in[1]), profile=term("gm", stand_in[2]))
    return ", ".join(term("policy", name) for name in names.split(", "))


def setting(key: str) -> str:
    """A key of a hero or foe. Any other goes by its path, as it is typed."""
    return term("setting", re.sub(r"^stats\.|(?<=^abilities)\.\d+$", "", key))


def improvement(change: str) -> str:
    return term("improvement", change) if change == "advantage dice" else f"+1 {term('improvement', change)}"


def choice(word: str) -> str:
    """What best play can be forbidden: an intent, a move, an ability, or an option with or without its move."""
    move, _dot, name = word.rpartition(".")
    if move:
        return f"{term('move', move)}: {term('option', name)}"
    return next((term(kind, name) for kind in ("intent", "option", "move") if name in _TERMS[kind]), ability_word(name))


def ability_word(word: str) -> str:
    """The name of an ability, a status or an action. The shipped ones bring their own Czech."""
    return (current() == "cs" and _shipped_czech().get(word)) or word.replace("_", " ")


@cache
def _shipped_czech() -> dict[str, str]:
    files = [*(FOLDER / "abilities").glob("*.toml"), *(FOLDER / "optional").glob("*.toml")]
    return {word: czech for path in sorted(files) for word, czech in read_toml(path)["czech"].items()}
