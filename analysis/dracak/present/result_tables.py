"""A result's tables in words and per cent."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from dracak.engine.estimates import Estimate
from dracak.present import figures
from dracak.present.listing import Listing
from dracak.present.page import Part, as_html, aside, heading
from dracak.present.plan_words import plan_in_words
from dracak.present.terms import ability_word, term
from dracak.scenario.fights import named_scenes
from dracak.translation import N_, _, ngettext

if TYPE_CHECKING:
    from dracak.results.result import Result

_MOST_ROWS = 60
_CHANCE, _MEAN = N_("Chance"), N_("On average")
_TABLES = {
    "metrics": (N_("The main figures"), N_("Value")),
    "encounters": (N_("Each encounter, met unhurt"), N_("Value")),
    "survival": (N_("The chance that no hero has been out yet"), _CHANCE),
    "hits": (N_("The strength of single hits"), N_("Share of hits")),
    "dealt_vs_taken": (N_("ZÁSAH dealt and taken in one fight"), _CHANCE),
    "complications": (N_("Where NEPŘÍJEMNOST comes from"), _MEAN),
    "complication_counts": (N_("NEPŘÍJEMNOST in one fight"), _CHANCE),
    "lengths": (N_("The length of a fight in exchanges"), _CHANCE),
    "rounds": (N_("The length of a fight in rounds"), _CHANCE),
    "gm_moves": (N_("The GM's moves"), N_("Share of GM moves")),
    "outs": (N_("Who goes out, and how"), _CHANCE),
    "abilities": (N_("Uses of abilities in one fight"), _MEAN),
    "positions": (N_("The positions that exchanges begin in"), N_("Share of exchanges")),
    "transitions": (N_("How one exchange changes the positions"), _CHANCE),
    "sequences": (N_("The commonest sequences of positions (hero / foe)"), N_("Share of fights")),
    "further": (N_("Further figures"), N_("Value")),
    "plan": (N_("What the heroes pick in each situation"), N_("Times in one fight")),
}
"""The title of each, and the header of its figures."""
_WORDS = {
    "hero": N_("Hero"),
    "foe": N_("Foe"),
    "gone": N_("out of the fight"),
    "all": N_("overall"),
    "choice": N_("by who decided"),
    "move": N_("by move"),
    "kind": N_("by kind"),
    "chosen": N_("chosen by the player"),
    "forced": N_("forced by the roll"),
    "gm_move": N_("a GM move"),
    "fight": N_("in one fight"),
    "exchange": N_("in one exchange"),
    "hard": N_("hard, of any kind"),
}


def _word(*kinds: str) -> Callable[[str], str]:
    def word(name: str) -> str:
        if name in _WORDS:
            return _(_WORDS[name])
        return next((found for kind in kinds if (found := term(kind, name)) != name), name)

    return word


def _sequence(told: str) -> str:
    return " → ".join(" / ".join(map(_word("position"), pair.split("/"))) for pair in told.split(" > "))


def _gm_move(name: str) -> str:
    kind = name.removeprefix("hard: ")
    word = _word("gm_move")(kind)
    return _("hard, {kind}", kind=kind) if word == kind != name else word


def _columns(table: str) -> dict[str, tuple[str, Callable[[Any], str]]]:
    """For each column that labels a row: its header, and the words for a cell."""
    counts = {name: (term("metric", name), str) for name in ("dealt", "taken", "complications", "exchanges", "rounds")}
    position = _word("position")
    return counts | {
        "metric": (_("What is measured"), lambda name: term("metric", name)),
        "encounter": (_("Encounter"), str),
        "fights": (_("After fight"), str),
        "side": (_("Side"), _word("metric")),
        "strength": (_("Strength of one hit"), str),
        "by": (_("Counted"), _word()),
        "group": (_("Which"), lambda name: "" if name == "all" else _word("move", "complication")(name)),
        "per": (_("How often"), _word()),
        "move": (_("Move"), _gm_move),
        "combatant": (_("Who"), str),
        "cause": (_("How"), lambda name: term("cause", name)),
        "ability": (_("Ability"), ability_word),
        "hero": (_("Hero"), str if table == "sequences" else position),
        "foe": (_("Foe"), position),
        "hero_after": (_("Hero afterwards"), position),
        "foe_after": (_("Foe afterwards"), position),
        "sequence": (_("Positions"), _sequence),
    }


def table_title(name: str) -> str:
    return _(_TABLES[name][0])


def table_listing(name: str, frame: pd.DataFrame) -> Listing:
    """The rows of one of `Result.table_names`, in the current language."""
    header = _(_TABLES[name][1])
    if name == "plan":
        told = plan_in_words(frame).itertuples(index=False)
        rows = [[situation, advice, figures.number(visits, 2)] for situation, advice, visits in told]
        return Listing("", [_("Situation"), _("What to do"), header], rows, 2)
    known = _columns(name)
    labels = {str(column): known[str(column)] for column in frame if column not in Estimate._fields}
    metric = "complications" if _TABLES[name][1] == _MEAN else "win"
    rows = []
    for row in frame.to_dict("records"):
        figure = figures.figure_of(Estimate(row["value"], row["low"], row["high"]), row.get("metric", metric))
        words = (word(row[column]) for column, (_header, word) in labels.items())
        rows.append([*words, *figures.value_and_interval(figure)])
    return Listing("", [*(own for own, _word in labels.values()), header, _("95 % interval")], rows, len(labels))


def _page(name: str, frame: pd.DataFrame, notes: list[str]) -> list[Part]:
    listing = table_listing(name, frame.head(_MOST_ROWS))
    if len(frame) > _MOST_ROWS:
        cut = _("Rows shown: {shown} of {rows}. A saved table has them all.", shown=len(listing.rows), rows=len(frame))
        notes = [cut, *notes]
    return [heading(table_title(name)), listing, *map(aside, notes)]


def _notes(result: "Result", name: str) -> Iterator[str]:
    if len(result.scenario.scenes) > 1 and name not in ("encounters", "survival"):
        yield _("In detail, only the first fight: {name}", name=next(iter(named_scenes(result.scenario))))
    if (size := result.sample_size) and name in result.source.names:
        yield ngettext("From the first {count} fight.", "From the first {count} fights.", size)


def detail(result: "Result", name: str) -> list[Part]:
    """One of a result's tables, cut to a screenful."""
    return _page(name, result.table(name), list(_notes(result, name)))


class ResultTable(pd.DataFrame):
    """A pandas table that a notebook shows in words, as long as it has the columns that it came with."""

    _metadata: ClassVar[list[str]] = ["origin"]
    origin: tuple[str, tuple[object, ...]] = ("", ())
    """The table's name, and its columns with their types."""

    @property
    def _constructor(self) -> type["ResultTable"]:
        return ResultTable

    def _repr_html_(self) -> str | None:
        name, columns = self.origin
        if name and columns == tuple(self.dtypes.items()):
            return as_html(_page(name, self, []))
        return pd.DataFrame(self)._repr_html_()  # type: ignore[operator]


def shown(name: str, frame: pd.DataFrame) -> ResultTable:
    table = ResultTable(frame)
    table.origin = name, tuple(frame.dtypes.items())
    return table
