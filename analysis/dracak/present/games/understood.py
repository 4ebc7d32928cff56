"""What was read of a game, for `check`."""

from typing import Any

from rich.console import Group, RenderableType

from dracak.present.roster import roster
from dracak.present.terminal import as_text, heading, table
from dracak.present.understood import understood
from dracak.scenario.games.game import SIDE_OF, Game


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
    parts: list[RenderableType] = ["The game is valid.", heading(f"Levels: {', '.join(map(str, game.levels))}")]
    parts += [
        heading(f"Parties: {parties}"),
        heading(f"Situations: {', '.join(each.title for each in game.situations)}"),
    ]
    for key, side in SIDE_OF.items():
        shown = None
        for level in game.levels:
            if (own := getattr(game.at(level), side)) != shown:
                listing, shown = roster(f"The {key} from level {level}", own), own
                parts += ["", heading(listing.caption), table(listing.header, listing.rows, listing.text_columns)]
    return as_text(Group(*parts))
