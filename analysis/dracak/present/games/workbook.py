"""A workbook to fill in, which starts as the example game."""

import csv
import re
from io import BytesIO

import xlsxwriter

from dracak.present.terms import dice
from dracak.scenario.czech import typed
from dracak.scenario.presets import FOLDER
from dracak.scenario.vocabulary import label
from dracak.translation import N_, _, current

_SHEETS = {"classes.csv": N_("Classes"), "bestiary.csv": N_("Bestiary")}
_HEADINGS = (
    *(N_("Name"), N_("Attack"), N_("Attack stat"), N_("Weapon"), N_("Armour"), N_("Piercing"), N_("Light wounds")),
    *(N_("Heavy wounds"), N_("MAG pool"), N_("Abilities"), N_("HP"), N_("Defy"), N_("Reach"), N_("Opponents")),
    *(N_("Footing"), N_("Morale harm")),
)
_SORTS = {"Attack": ("attack",), "Reach": ("reach",), "Abilities": ("abilities", "kind of harm")}
"""The parts of the vocabulary that have the words of a column."""
_HELP = (
    N_("Put your own classes and monsters in place of these, a row each. Then run: dracak report {file}"),
    N_("A row needs a name, a weapon, and either HP or boxes for light and heavy wounds. Other cells may be empty."),
    N_(
        "A number can be a formula of level and of the hero's own stats, typed with no = in front: 1 + ODL + level // 2"
    ),
    N_("// divides and rounds down. by_level(2; 2; 3) gives one number for each level, and the last from then on."),
    N_("A weapon is a number or dice, also as books print it: 2, 1d3, d8+2 damage, 1 piercing"),
    N_("Abilities are listed like this: rage, venom(rounds=3), cleave from level 3. dracak presets lists them all."),
    N_("Add any columns of your own; they are passed over. dracak check {file} shows what was read."),
)


def _as_typed(heading: str, cell: str) -> str:
    """The words in a cell, in the current language."""
    if heading == "Name" or current() != "cs":
        return cell
    if heading == "Weapon" and "level" not in cell:
        return dice(cell)
    sorts = (*_SORTS.get(heading, ()), "value")

    def word(found: re.Match[str]) -> str:
        own = ("parameter", "Ability") if found["equals"] else sorts
        spellings = (typed(found["word"], sort) for sort in own)
        return next((each for each in spellings if each != found["word"]), found["word"]) + (found["equals"] or "")

    cell = cell.replace("from level", label("from_level", "Ability"))
    return re.sub(r"(?P<word>[a-z_]+)(?P<equals>=)?", word, cell)


def starter_workbook(file: str) -> bytes:
    """In the current language."""
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        bold, faint = book.add_format({"bold": True, "bottom": 1}), book.add_format({"italic": True})
        # As text, or a spreadsheet would make a date of 1/2.
        plain = book.add_format({"num_format": "@", "align": "left"})
        for name, title in _SHEETS.items():
            _mark, header, *rows = csv.reader((FOLDER / "games" / name).read_text(encoding="utf-8").splitlines())
            sheet = book.add_worksheet(_(title))
            sheet.write_string(0, 0, _("Illustrative: only the ranger's gear is the game's."), faint)
            for column, (heading, *cells) in enumerate(zip(header, *rows, strict=True)):
                cells = [_as_typed(heading, cell) for cell in cells]
                heading = _(heading) if heading in _HEADINGS else heading
                sheet.set_column(column, column, 2 + max(map(len, [heading, *cells])), plain)
                sheet.write_string(1, column, heading, bold)
                sheet.write_column(2, column, [int(cell) if cell.lstrip("-").isdecimal() else cell for cell in cells])
            sheet.freeze_panes(2, 1)
        book.add_worksheet(_("Help")).write_column(0, 0, [_(line, file=file) for line in _HELP])
    return content.getvalue()
