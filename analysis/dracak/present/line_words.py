"""A hero's lines in the game's words."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from dracak.present.terms import choice, policy, term
from dracak.rules.events import MOVES
from dracak.rules.tactics import Targeting
from dracak.translation import N_, _, listed

if TYPE_CHECKING:
    from dracak.engine.learning.lines import Line
    from dracak.studies.lines import Lines

_RULES = {
    "focus": N_("the first foe standing"),
    "spread": N_("a foe of their own, in turn"),
    "weakest": N_("the foe nearest to falling"),
    "dangerous": N_("the foe with the strongest weapon"),
    "random": N_("a foe at random"),
    "best": N_("whichever foe serves them best"),
}
_CONDITIONS = {
    "harm": N_("With harm {value} or more"),
    "heavy": N_("With heavy wounds: {value} or more"),
    "mag": N_("With MAG {value} or more"),
    "foe_harm": N_("Against a foe with harm {value} or more"),
    "heroes_out": N_("With heroes fallen: {value} or more"),
    "foes_out": N_("With foes fallen: {value} or more"),
    "progress": N_("With the objective at {value} or more"),
    "rounds_left": N_("With rounds left: {value} or fewer"),
    "position": N_("When in {value}"),
    "foe_position": N_("Against a foe in {value}"),
    "threat": N_("When under threat"),
    "foe": N_("Against {value}"),
}


def line_rows(own: "Lines") -> list[tuple[str, str]]:
    """When, and what to do then. The usual line comes last, since the first that fits is the one to follow."""
    usual, *others = own.lines
    rows = (
        [(_("Target"), target_words(Targeting(own.targets["targeting"], own.targets.get("targets", ()))))]
        if own.targets
        else []
    )
    rows += [(_when(line.when), _picks(line)) for line in others]
    return [*rows, (_("Otherwise") if others else _("Always"), _picks(usual) or _("nothing to choose"))]


def party_rows(party: Iterable["Lines"]) -> list[list[str]]:
    """Each hero is named on their first row."""
    return [[own.hero * (not place), *row] for own in party for place, row in enumerate(line_rows(own))]


def party_header() -> list[str]:
    return [_("Hero"), _("When"), _("What to do")]


def target_words(targeting: Targeting) -> str:
    rule = _(_RULES[targeting.rule])
    return _("{foes} first, then {rule}", foes=listed(targeting.names), rule=rule) if targeting.names else rule


def _when(when: dict[str, Any]) -> str:
    ((key, value),) = when.items()
    return _(_CONDITIONS[key], value=term("position", value) if key.endswith("position") else value)


def _picks(line: "Line") -> str:
    picks = line.picks
    abilities = picks.get("abilities", {})
    used, unused = ([choice(name) for name, on in abilities.items() if on is wanted] for wanted in (True, False))
    parts: list[Any] = [
        "base" in picks and _("play as {policy} does", policy=policy(picks["base"])),
        used and _("use {ability}", ability=listed(used)),
        unused and _("do not use {ability}", ability=listed(unused)),
        " > ".join(map(choice, picks.get("intents", ()))),
        "spend" in picks and _("spend {mag} MAG", mag=picks["spend"]),
    ]
    # The rows of a move go together, the strong hit first.
    by_move: dict[str, list[str]] = {}
    for occasion in sorted(line.options, key=lambda name: (_rank(name), name)):
        move, _dot, row = occasion.rpartition(".")
        where = term("band", row) if move else term("complication", term("option", term("gm_move", row)))
        by_move.setdefault(move, []).append(
            f"{where}: {' > '.join(term('option', name) for name in line.options[occasion])}"
        )
    options = [f"{term('move', move)} – " * bool(move) + "; ".join(rows) for move, rows in by_move.items()]
    return "\n".join(filter(None, ["; ".join(filter(None, parts)), *options]))


def _rank(occasion: str) -> int:
    move, _dot, _row = occasion.rpartition(".")
    return MOVES.index(move) if move in MOVES else len(MOVES) + (not move)


def how_to_follow() -> str:
    return _(
        "Follow the first line that fits, and the last for whatever it leaves out. Of a > b, take the first that is on "
        "offer."
    )
