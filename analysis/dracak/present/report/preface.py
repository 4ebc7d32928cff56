"""The title page: who fights, and how to read the figures."""

from dracak.present.figures import number
from dracak.present.language import _
from dracak.present.report.document import Block, Listing
from dracak.present.report.subject import Subject
from dracak.present.terms import dice, policy
from dracak.scenario.combatants import Combatant, Hero
from dracak.scenario.words import STATS


def _row(combatant: Combatant) -> list[str]:
    stats = _("foe")
    if isinstance(combatant, Hero):
        values = {
            stat: value for stat in STATS if (value := getattr(combatant.stats, stat)) or stat == combatant.attack_stat
        }
        stats = ", ".join(f"{stat}\N{NO-BREAK SPACE}{number(value, 0, signed=True)}" for stat, value in values.items())
    track = (
        _("boxes: light {light}, heavy {heavy}", **combatant.wounds.model_dump())
        if combatant.wounds
        else _("endurance {points}", points=combatant.endurance)
    )
    name = f"{combatant.count}× {combatant.name}" if combatant.count > 1 else combatant.name
    return [name, stats, track, dice(combatant.weapon), str(combatant.armour)]


def who_fights(subject: Subject) -> Listing:
    header = [_("Who"), _("Stats"), _("Harm track"), _("Weapon"), _("Armour")]
    return Listing(_("Who fights."), header, [*map(_row, (*subject.fight.heroes, *subject.fight.foes))], 3)


def how_to_read(fights: int) -> list[Block]:
    ways = {
        "steady": _("Trades blows, presses on a strong hit, and never chooses a NEPŘÍJEMNOST."),
        "aggressive": _("Presses whenever it can, at the risk of a NEPŘÍJEMNOST."),
        "cautious": _("Climbs to VÝHODNÉ before it fights, and takes cover."),
        "guarded": _("Takes cover whenever it can, at the risk of a NEPŘÍJEMNOST."),
        "tactician": _("Pushes the foe into NEVÝHODNÉ and finishes it there."),
    }
    rows = [[name if policy(name) == name else f"{policy(name)} ({name})", way] for name, way in ways.items()]
    reading = _(
        "A figure on its own is exact. One followed by a range in brackets is simulated, from {fights} fights or more, "
        "and the range is its 95 % interval; charts draw it as a whisker or a band. Points are percentage points.",
        fights=number(fights, 0),
    )
    return [
        Listing(
            _("A policy is a fixed way of choosing intents and options."), [_("Policy"), _("How it plays")], rows, 2
        ),
        reading,
    ]
