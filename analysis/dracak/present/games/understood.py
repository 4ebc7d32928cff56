"""What was read of a game, for `check`."""

from typing import Any

from dracak.present.games.terms import title
from dracak.present.page import Part, heading
from dracak.present.roster import roster
from dracak.present.terminal import as_text
from dracak.present.understood import understood
from dracak.scenario.games.game import SIDE_OF, Game
from dracak.translation import N_, _

_FROM_LEVEL = {"heroes": N_("The classes from level {level}"), "foes": N_("The bestiary from level {level}")}


def game_as_data(game: Game) -> dict[str, Any]:
    each = {level: understood(game.at(level)) for level in game.levels}
    return {
        "title": game.title,
        "parties": [party.classes for party in game.parties],
        "situations": [situation.title for situation in game.situations],
        "levels": {level: {key: data[side] for key, side in SIDE_OF.items()} for level, data in each.items()},
    }


def game_as_text(game: Game) -> str:
    """A side is shown again only at a level where it differs."""
    parties = "; ".join(" + ".join(party.classes) for party in game.parties)
    parts: list[Part] = [
        _("The game is valid."),
        heading(_("Levels: {levels}", levels=", ".join(map(str, game.levels)))),
        heading(_("Parties: {parties}", parties=parties)),
        heading(_("Situations: {titles}", titles=", ".join(title(each.title) for each in game.situations))),
    ]
    for side, caption in _FROM_LEVEL.items():
        shown = None
        for level in game.levels:
            if (own := getattr(game.at(level), side)) != shown:
                parts += ["", heading(_(caption, level=level)), roster("", own)]
                shown = own
    return as_text(parts)
