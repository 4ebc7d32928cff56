"""Why a figure jumped, in words."""

from dracak.present.figures import percent, short
from dracak.rules.harm import DEATH, HEAVY, KNOCKOUT, LIGHT
from dracak.studies.reasons import Reason
from dracak.translation import N_, _

_GRADES = {LIGHT: N_("a light wound"), HEAVY: N_("a heavy wound"), KNOCKOUT: N_("a knock-out"), DEATH: N_("death")}


def reason_words(reason: Reason) -> str:
    """Names stand apart from the sentence, since Czech would need their case."""
    who = " → ".join(filter(None, (reason.attacker, reason.target)))
    return f"{who}: {_what(reason)}"


def _what(reason: Reason) -> str:
    before, after = reason.before, reason.after
    match reason.what:
        case "stopped" if after == 1 and reason.is_armoured:
            return _("armour now stops the whole weapon, so a plain hit does nothing.")
        case "stopped" if after == 1:
            return _("a plain hit now does nothing.")
        case "stopped" if before == 1 and after == 0 and reason.is_armoured:
            return _("a plain hit now gets through the armour, which used to stop the whole weapon.")
        case "stopped":
            return _("plain hits that do nothing: {after}, was {before}.", **_as_chances(reason))
        case "misses":
            return _("a ZTEČ now misses in {after} of rolls, not {before}.", **_as_chances(reason))
        case "grade":
            old, new = (_(_GRADES[int(grade)]) for grade in (before, after))
            return _("a plain hit now means {after}, not {before}.", after=new, before=old)
        case "strength":
            old, new = (short(round(strength, 2)) for strength in (before, after))
            return _("the mean ZÁSAH of a plain hit is now {after}, not {before}.", after=new, before=old)
    return _("plain hits to VYŘAZENÍ: {after}, was {before}.", after=short(after), before=short(before))


def _as_chances(reason: Reason) -> dict[str, str]:
    return {"before": percent(reason.before, 0), "after": percent(reason.after, 0)}
