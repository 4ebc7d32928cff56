"""The report on a whole game, and on a change to one."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import pandas as pd

from dracak.present.assumed import assumptions
from dracak.present.figures import cell
from dracak.present.games import charts, listings
from dracak.present.games.advice import next_steps
from dracak.present.games.terms import title, word
from dracak.present.listing import Listing
from dracak.present.report.document import Block, Card, Chart, Code, Document, Heading, Part, Points, Section
from dracak.present.roster import roster
from dracak.present.sentences import say
from dracak.present.statements import all_worded, worded
from dracak.present.terms import policy
from dracak.studies.games import change, remarks
from dracak.studies.games.arena import Arena
from dracak.studies.games.audit import audit_of, grouped
from dracak.studies.games.builds import rule_of
from dracak.studies.games.checks import checks_of
from dracak.studies.games.classes import classes_in
from dracak.studies.games.encounters import encounters_in
from dracak.studies.games.play import contrasts_of
from dracak.studies.games.stats import on_builds, on_stats, stats_in
from dracak.studies.lineups import counted
from dracak.studies.study import Study
from dracak.translation import _


def _notes(study: Study, *whats: str) -> list[str]:
    return [worded(remark) for remark in study.about.remarks if remark.what in whats]


def _chart(caption: str, draw: Callable[..., object], study: Study) -> Chart:
    return Chart(caption, partial(draw, study), pd.DataFrame(study))


def _classes(study: Study) -> Section:
    caption = _("What each class adds to a party, by level. Bands are 95 % intervals.")
    blocks: list[Block] = [_chart(caption, charts.classes, study), " ".join(_notes(study, "adds", "success"))]
    blocks += [*listings.adds(study), *listings.adds_by_kind(study)]
    return Section(_("What does each class add to a party?"), study.about.answer, blocks)


def _stats(arena: Arena, study: Study) -> Iterator[Section]:
    caption = _("What +1 to each stat is worth to each class, over all the situations.")
    blocks: list[Block] = [_chart(caption, charts.stats, study), *_notes(study, "one hero's stat")]
    yield Section(_("What is each stat worth?"), all_worded(on_stats(arena)), [*blocks, *listings.worth_by_kind(study)])
    if said := on_builds(arena):
        blocks = [*listings.builds(study), *_notes(study, "how builds")]
        yield Section(_("Which starting stats keep builds close?"), all_worded(said), blocks)


def _monsters(study: Study) -> Iterator[Section]:
    caption = _("The monsters, from the weakest. A dash means that no number tried is enough.")
    blocks: list[Block] = [_chart(caption, charts.encounters, study), *_notes(study, "waiting monsters")]
    yield Section(
        _("How hard is each monster?"), study.about.answer, [*blocks, *listings.singles(study)], own_page=True
    )
    how = _("For one kind of monster, read the number from its row. For a mixed group, add up their points.")
    blocks = [*listings.budgets(study), " ".join(_notes(study, "grades", "parties")), *listings.counts(study)]
    yield Section(_("Encounter tables for the GM"), how, blocks)


def _faults(arena: Arena) -> Section:
    checks = [check for own in checks_of(arena).values() for check in own]
    counts = {verdict: sum(check.verdict == verdict for check in checks) for verdict in ("fault", "too close")}
    answer = say(
        "Checks in all: {every}; faults: {faults}; too close to call: {close}.",
        every=len(checks),
        faults=counts["fault"],
        close=counts["too close"],
    )
    found = [*map(worded, grouped(check for check in checks if check.verdict == "fault"))]
    study = audit_of(arena)
    plain = _("A plain hit is that of a weak ZTEČ in which nobody presses, covers or is hurt.")
    blocks: list[Block] = [Points(_("Faults"), found)] * bool(found)
    close = [each for each in listings.faults(study[study.level != "fault"]) if each.rows]
    return Section(_("What is broken?"), answer, [*blocks, *close, plain])


def _play(arena: Arena) -> Iterator[Section]:
    if not (contrasts := arena.once(contrasts_of)):
        return
    answer = say(
        "Fights graded hard that were tried with other play: {count}. Of them, easier under skilled play: "
        "{easier}; deadly if the heroes always play as guarded does: {harder}.",
        count=len(contrasts),
        easier=sum(each.skilled_grade in ("easy", "fair") for each in contrasts),
        harder=sum(each.guarded_grade == "deadly" for each in contrasts),
    )
    rows = [
        [
            counted(each.cell.monster, each.size),
            str(each.cell.level),
            cell(each.as_judged.hero_out),
            f"{cell(each.skilled.hero_out)}, {word(each.skilled_grade)}",
            f"{cell(each.guarded.hero_out)}, {word(each.guarded_grade)}",
        ]
        for each in contrasts
    ]
    header = [_("Foes"), _("Level"), _("As judged here"), policy("skilled"), policy("guarded")]
    caption = _("{party}: the chance of a hero's VYŘAZENÍ.", party=listings.party_name(contrasts[0].cell.party.label))
    blocks: list[Block] = [Listing(caption, header, rows), all_worded(remarks.on_play(arena))]
    yield Section(_("How much does play matter?"), answer, blocks)


def _basis(arena: Arena, situations: Iterable[Listing], command: str) -> Section:
    game = arena.game
    first = game.levels[0]
    said = [*remarks.on_play(arena), *remarks.on_success(arena), *remarks.on_grades(arena)]
    sample = game.fight(first, game.classes, dict.fromkeys(game.monsters[:1], 1), policy="guarded")
    blocks: list[Block] = [
        Points(_("Assumed"), [*map(worded, said), *assumptions(sample, of_one_fight=False)]),
        *situations,
    ]
    blocks += [_("To make this report again:"), Code(command)]
    for level in dict.fromkeys([first, game.levels[-1]]):
        blocks.append(roster(_("The classes at level {level}, as they were read.", level=level), game.at(level).heroes))
    blocks.append(roster(_("The bestiary at level {level}, as it was read.", level=first), game.at(first).foes))
    blocks += [Points(_("Not read"), game.passed_over)] * bool(game.passed_over)
    return Section(_("What do the numbers rest on?"), worded(remarks.on_dice(arena)), blocks)


def _subtitle(arena: Arena) -> str:
    game = arena.game
    return _(
        "{title} (classes: {classes}, monsters: {monsters}, levels: {levels})",
        title=title(game.title),
        classes=len(game.classes),
        monsters=len(game.bestiary),
        levels=len(game.levels),
    )


def _illustrative(arena: Arena) -> list[Block]:
    note = _("This game is illustrative: only the ranger's gear is from Svět Dračáku. The rules are the chapter's.")
    return [note] * (arena.game.source == "example")


def game_report(arena: Arena, command: Callable[[], str]) -> Document:
    rule_of(arena.game)  # A mistake in [builds] is refused before any fight is played.
    encounters, classes, stats = encounters_in(arena), classes_in(arena), stats_in(arena)
    checks = [check for own in checks_of(arena).values() for check in own]
    play = list(_play(arena))
    sections = [_classes(classes), *_stats(arena, stats), *_monsters(encounters), _faults(arena), *play]
    sections.append(_basis(arena, listings.situations(classes), command()))
    preface = [*_illustrative(arena), Heading(_("What to do next")), *next_steps(arena, checks)]
    preface += [section.answer for section in play]
    return Document(_("Balance report"), _subtitle(arena), preface, [Part("", sections)], contents_apart=True)


def change_report(old: Arena, new: Arena, command: Callable[[], str]) -> Document:
    for arena in (old, new):
        rule_of(arena.game)
    found = change.differences_of(old, new)
    study = change.as_study(old, new, found)
    said = _notes(study, "game edits", "unmatched")
    broken = [each.check for each in found if each.outcome == "broke" and each.check]
    cards = [Card(_("Now a fault."), worded(statement), "", False) for statement in grouped(broken)[:4]]
    preface: list[Block] = [*said, Heading(_("What the change does")), *map(worded, study.about.conclusions), *cards]
    caption = _("Before and after. Whiskers are 95 % intervals.")
    blocks: list[Block] = [_chart(caption, charts.change, study), *listings.changes(study), *_notes(study, "same foes")]
    classes = classes_in(new)
    sections = [Section(_("What moved, and how far?"), worded(study.about.conclusions[-1]), blocks), _classes(classes)]
    sections += [*_stats(new, stats_in(new)), *_monsters(encounters_in(new))]
    for section in sections[1:]:
        section.scope = _("After the change")
    sections.append(_basis(new, listings.situations(classes), command()))
    return Document(_("Balance report: a change"), _subtitle(new), preface, [Part("", sections)], contents_apart=True)
