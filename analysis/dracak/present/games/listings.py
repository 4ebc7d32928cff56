"""The tables of a game's studies, the same in a terminal, a notebook and the report."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from dracak.present.figures import brief, cell, number, short, told
from dracak.present.games.terms import rule_words, signed, title, word
from dracak.present.listing import Listing
from dracak.present.study_parts import figures_in
from dracak.present.terms import term
from dracak.scenario.games.settings import GRADES
from dracak.scenario.words import STATS
from dracak.studies.figure import Figure
from dracak.studies.games.builds import Rule
from dracak.studies.games.classes import ALONE, EVERY_KIND
from dracak.studies.study import Study
from dracak.translation import _

_LEVELS_ACROSS, _ROWS_ON_A_PAGE = 6, 45


def level_name(level: object) -> str:
    return _("Level {level}", level=level)


def party_name(label: str) -> str:
    return _("Party of {size}", size=label) if label.isdecimal() else label


def _wide(
    caption: str, table: pd.DataFrame, cells: list[str], rows: dict[str, str], across: str, named: Callable[[Any], str]
) -> Iterator[Listing]:
    """`rows` has the heading of each column that labels a row. Many levels make several tables."""
    wide: dict[tuple[str, ...], dict[object, str]] = {}
    for record, text in zip(table.to_dict("records"), cells, strict=True):
        wide.setdefault(tuple(str(record[key]) for key in rows), {})[record[across]] = text
    columns = list(dict.fromkeys(table[across]))
    for at in range(0, len(columns), _LEVELS_ACROSS + (across != "level")):
        shown = columns[at : at + _LEVELS_ACROSS + (across != "level")]
        body = [[*labels, *(own.get(column, "") for column in shown)] for labels, own in wide.items()]
        yield Listing(caption, [*rows.values(), *map(named, shown)], body, rows_kept_together=_ROWS_ON_A_PAGE)


def _starts(row: dict[Any, Any]) -> str:
    close = row.get("close", "").split(", ")
    starts = ("–" if pd.isna(row[f"{name}_from"]) else f"{row[f'{name}_from']}" for name in GRADES[1:])
    return " / ".join(start + "*" * (name in close) for name, start in zip(GRADES[1:], starts, strict=True))


def counts(study: pd.DataFrame) -> Iterator[Listing]:
    for party, own in study.groupby("party", sort=False):
        caption = _(
            "{party}: from how many monsters a fight is fair / hard / deadly. Fewer than the first number are easy. "
            "A dash means that no number tried gives that grade, and a star that it was close, so may be one off.",
            party=party_name(str(party)),
        )
        cells = [*map(_starts, own.to_dict("records"))]
        yield from _wide(
            caption, own, cells, {"monster": _("Monster"), "points": _("Budget points")}, "level", level_name
        )


def budgets(study: Study) -> Iterator[Listing]:
    table = study.about.tables["budgets"]
    caption = _("The budget. Add up the monsters' points: from these totals a fight is fair / hard / deadly.")
    named = table.assign(party=table.party.map(party_name))
    return _wide(caption, named, [*map(_starts, table.to_dict("records"))], {"party": _("Party")}, "level", level_name)


def singles(study: pd.DataFrame) -> Iterator[Listing]:
    parties = list(dict.fromkeys(study.party))
    for party in parties[len(parties) // 2 :][:1]:
        own = study[study.party == party]
        outs = figures_in(own, "hero_out", metric="hero_out")
        cells = [f"{word(grade)} {number(100 * out.value, 0)}" for grade, out in zip(own.difficulty, outs, strict=True)]
        caption = _(
            "{party}: the grade of a single monster, and in how many fights of 100 a hero goes out, "
            "to within ±{reach}.",
            party=party_name(party),
            reach=number(-(-100 * max(out.estimate.reach for out in outs) // 1), 0),
        )
        yield from _wide(caption, own, cells, {"monster": _("Monster")}, "level", level_name)


def _groups(study: Study) -> Iterator[Listing]:
    chances = [figures_in(study, name, metric=name) for name in ("hero_out", "defeat")]
    rows = []
    for row, *own in zip(study.to_dict("records"), *chances, strict=True):
        grade = word(row["difficulty"]) + "*" * row["close"]
        rows.append([row["group"], level_name(row["level"]), party_name(row["party"]), grade, *map(cell, own)])
    header = [_("Group"), _("Level"), _("Party"), _("Grade"), term("metric", "hero_out"), term("metric", "defeat")]
    yield Listing(_("A star marks a grade that was close."), header, rows, 4)


def adds(study: pd.DataFrame) -> Iterator[Listing]:
    captions = {
        EVERY_KIND: _("What each class adds to a party's success, in points."),
        ALONE: _("The success of each class alone, in a duel. Its foe may differ from level to level."),
    }
    for kind, caption in captions.items():
        own = study[study.situation == kind]
        cells = [*map(cell, figures_in(own, form="level" if kind == ALONE else "change"))]
        yield from _wide(caption, own, cells, {"class": _("Class")}, "level", level_name)


def _averaged(study: pd.DataFrame, rows: str, caption: str, heading: str) -> Iterator[Listing]:
    """By kind of situation. The intervals are averaged as they stand, which errs on the wide side."""
    own = study[~study.situation.isin([ALONE, EVERY_KIND])]
    means = own.groupby([rows, "situation"], sort=False)[["value", "low", "high"]].mean().reset_index()
    figures = figures_in(means, metric="success", form="change")
    reach = number(max((-(-1000 * each.estimate.reach // 1) / 10 for each in figures), default=0))
    within = _("Each is to within ±{reach}.", reach=reach)
    return _wide(f"{caption} {within}", means, [*map(brief, figures)], {rows: heading}, "situation", word)


def adds_by_kind(study: pd.DataFrame) -> Iterator[Listing]:
    caption = _("What each class adds in each kind of situation, in points, on average over the levels.")
    return _averaged(study, "class", caption, _("Class"))


def worth(study: pd.DataFrame) -> Iterator[Listing]:
    for level, own in study[study.situation == EVERY_KIND].groupby("level"):
        cells = [*map(cell, figures_in(own, form="change"))]
        caption = f"{level_name(level)}: " + _("What +1 adds to success, in points.")
        yield from _wide(caption, own, cells, {"stat": _("Stat")}, "class", str)


def worth_by_kind(study: pd.DataFrame) -> Iterator[Listing]:
    caption = _("What +1 adds in each kind of situation, in points, on average over the classes and levels.")
    return _averaged(study, "stat", caption, _("Stat"))


def builds(study: Study) -> Iterator[Listing]:
    rules, strongest = study.about.tables["rules"], study.about.tables["builds"]
    rows = [
        [
            rule_words(Rule(row["points"], row["lowest"], row["highest"], tuple(map(int, row["array"].split())))),
            *map(cell, own),
        ]
        for row, *own in zip(
            rules.to_dict("records"),
            figures_in(rules, "strongest", metric="success"),
            figures_in(rules, "weakest", metric="success"),
            figures_in(rules, "gap", metric="success", form="size"),
            strict=True,
        )
    ]
    caption = _("The success of a party of the strongest builds, and of the weakest. The game's own rule is first.")
    yield Listing(caption, [_("Rule for stats"), _("Strongest"), _("Weakest"), _("Gap, in points")], rows)
    gains = figures_in(strongest, "gain", metric="success", form="change")
    rows = [
        [row["class"], *(signed(row[stat]) for stat in STATS), cell(gain)]
        for row, gain in zip(strongest.to_dict("records"), gains, strict=True)
    ]
    caption = _("The strongest build found under the game's rule, and its gain on the class as written.")
    yield Listing(caption, [_("Class"), *STATS, _("Gain, in points")], rows)


def situations(study: Study) -> Iterator[Listing]:
    table = study.about.tables["situations"]
    cells = [foes or _("ZÁSAH {harm}", harm=harm) for foes, harm in zip(table.foes, table.harm, strict=True)]
    named = table.assign(situation=table.situation.map(title), weight=table.weight.map(short))
    rows = {"situation": _("Situation"), "weight": _("Weight")}
    for listing in _wide(_("The situations, and what is met in them."), named, cells, rows, "level", level_name):
        yield Listing(listing.caption, listing.header, listing.rows, len(listing.header))


def _sizes(study: pd.DataFrame, name: str = "") -> list[str]:
    """A share of a few cells may be 0 and yet as high as 1, which is best told as the range that it is."""
    sizes = (Figure.of_row(row, name, form=row["form"]) for row in study.to_dict("records"))
    return [
        told(
            replace(size, kind="between")
            if size.metric == "share" and size.value in (0, 1) and size.low < size.high
            else size
        )
        for size in sizes
    ]


def faults(study: pd.DataFrame) -> Iterator[Listing]:
    rows = zip(
        map(word, study.level), map(word, study.check), study.subject, _sizes(study) if len(study) else [], strict=True
    )
    yield Listing("", [_("Verdict"), _("Check"), _("Of"), _("Size")], [*map(list, rows)], 3)


def changes(study: pd.DataFrame) -> Iterator[Listing]:
    if len(own := study[study.outcome != "left alone"]):
        columns = (
            map(word, own.outcome),
            map(word, own.check),
            own.subject,
            _sizes(own, "before"),
            _sizes(own, "after"),
        )
        header = [_("Verdict"), _("Check"), _("Of"), _("Before"), _("After")]
        yield Listing(_("All that was not left alone."), header, [*map(list, zip(*columns, strict=True))], 3)


_OF_A_KIND: dict[str, tuple[Callable[[Study], Iterator[Listing]], ...]] = {
    "encounters": (singles, counts, budgets),
    "groups": (_groups,),
    "classes": (adds, adds_by_kind, situations),
    "stats": (worth, worth_by_kind, builds, situations),
    "faults": (faults,),
    "change": (changes,),
}
KINDS = tuple(_OF_A_KIND)


def listings_of(study: Study) -> list[Listing]:
    return [listing for make in _OF_A_KIND[study.about.kind] for listing in make(study) if listing.rows]
