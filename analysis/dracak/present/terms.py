"""The game's words for what files and code call by English names. A designer's own words stay as typed."""

from dracak.present.language import N_, _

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
    },
    "policy": {
        "steady": N_("steady"),
        "aggressive": N_("aggressive"),
        "cautious": N_("cautious"),
        "guarded": N_("guarded"),
        "tactician": N_("tactician"),
        "random": N_("random"),
        "optimal": N_("optimal"),
        "own": N_("as written"),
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
        "policy": N_("policy"),
        "gm": N_("GM profile"),
        "gm bounds": N_("any GM (bounds)"),
        "harm track": N_("boxes or a pool"),
        "track length": N_("length of the harm track"),
        "trauma": N_("trauma"),
        "opponents": N_("heroes fought at once"),
        "targeting": N_("targeting"),
        "linked positions": N_("linked positions"),
        "reach": N_("reach"),
        "combatants": N_("who fights"),
    },
    "gm": {
        "gentle": N_("gentle"),
        "standard": N_("standard"),
        "harsh": N_("harsh"),
        "cruel": N_("cruel"),
        "kind": N_("kind"),
        "fair": N_("as written"),
    },
}


def term(kind: str, name: str) -> str:
    known = _TERMS[kind].get(name)
    return _(known) if known else name


def dice(notation: object) -> str:
    """2d6, or in Czech 2k6."""
    return str(notation).replace("d", _("d"))


def policy(label: str) -> str:
    return ", ".join(term("policy", name) for name in label.split(", "))


def choice(word: str) -> str:
    """What best play can be forbidden: an intent, a move, or an option with or without its move."""
    move, _dot, name = word.rpartition(".")
    if move:
        return f"{term('move', move)}: {term('option', name)}"
    return next((term(kind, name) for kind in ("intent", "option", "move") if name in _TERMS[kind]), name)
