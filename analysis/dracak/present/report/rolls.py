"""The section on one roll of the dice."""

from typing import NamedTuple

from dracak import limits
from dracak.present.assumed import moved_bands
from dracak.present.figures import number, percent
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.terms import policy, term
from dracak.results.questions import first_exchange
from dracak.rules.events import MOVES
from dracak.rules.tactics import plays_skilled
from dracak.scenario.combatants import Hero
from dracak.scenario.fights import numbered
from dracak.scenario.house_rules import CORE_BANDS
from dracak.scenario.model import Scenario
from dracak.studies.exchange import band_chances, exchange, plain_attack
from dracak.translation import _, listed

_CONTRAST = ("steady", "aggressive", "guarded")
_SPARRING_PARTNER = {"name": "-", "weapon": 0, "endurance": 1}


class _Roll(NamedTuple):
    stat: str
    modifiers: list[int]
    """Several where the policy leaves it to chance how much MAG is spent."""
    chances: dict[str, float]

    @property
    def bonus(self) -> str:
        low, high = (number(end, 0, signed=True) for end in (self.modifiers[0], self.modifiers[-1]))
        return f"{self.stat}\N{NO-BREAK SPACE}" + (low if low == high else _("{low} to {high}", low=low, high=high))


def _first_roll(fight: Scenario, hero: Hero) -> _Roll:
    """Their attack, or where there are no foes, their roll against the first danger that allows one."""
    hero = hero.model_copy(update={"abilities": ()})
    if fight.foes:
        turnouts = first_exchange(plain_attack(fight, hero, _SPARRING_PARTNER))
    else:
        danger = next(entry.danger for entry in fight.script if entry.danger and not entry.danger.certain)
        turnouts = first_exchange(fight.vary({"heroes": [hero], "script": [{"danger": danger}]}))
    stories = [each.event.story for each in turnouts]
    chances = band_chances(turnouts, (*CORE_BANDS, *fight.rules_for(hero).bands))
    return _Roll(stories[0].stat or "", sorted({story.modifier for story in stories}), chances)


def one_roll(subject: Subject) -> Section | None:
    # One roll has no fight to aim at. Only how much MAG is spent depends on the policy.
    fight, label = subject.fight, subject.own
    if plays_skilled(fight):
        fight = fight.with_policy(_CONTRAST[0])
        label = _CONTRAST[0] if any(hero.mag for hero in fight.heroes) else label
    moves = [move for move in MOVES if any(figure.value for figure in subject.by_policy(move))]
    if not moves:
        return None
    names = numbered([hero.name for hero in fight.heroes])
    rolls = {name: _first_roll(fight, hero) for name, hero in zip(names, fight.heroes, strict=True)}
    roll = rolls[names[0]]
    at = [level for level in roll.modifiers if len(roll.modifiers) == 1 and abs(level) < limits.STAT]
    levels = sorted({*range(-3, 5), *at, *(level + 1 for level in at)})
    study = exchange(fight, moves=moves, stats=levels, policies=_CONTRAST)

    def chance(value: float) -> str:
        return percent(round(value, 12))

    results = [_("{band} {chance}", band=term("band", band), chance=chance(own)) for band, own in roll.chances.items()]
    answer = say(
        "Under {policy}, {hero} starts out rolling {bonus}: {results}.",
        policy=label,
        hero=names[0],
        bonus=roll.bonus,
        results=listed(results),
    )
    caption = _(
        "The results of one roll for {hero}. Every move has the same, and position never changes them.", hero=names[0]
    )
    blocks: list[Block] = [Chart(" ".join([caption, *moved_bands(fight)]), study.chart, study)]
    if len(rolls) > 1:
        bands = list(dict.fromkeys(band for own in rolls.values() for band in own.chances))
        rows = [[name, own.bonus, *(chance(own.chances.get(band, 0)) for band in bands)] for name, own in rolls.items()]
        header = [_("Hero"), _("Roll"), *(term("band", band) for band in bands)]
        blocks.append(Listing(say("Each hero's first roll, under {policy}.", policy=label), header, rows, 2))
    for level in at:
        answer += " " + _(
            "With +1 more, misses would be {fewer}.", fewer=chance(study.miss[study.stat == level + 1].iloc[0])
        )
        means = ("dealt", "taken", "complications")
        rows = [
            [term("move", row["move"]), policy(row["policy"]), *(number(row[mean], 2) for mean in means)]
            for row in study[study.stat == level].to_dict("records")
        ]
        caption = _(
            "What one roll at {bonus} comes to on average, for {hero} against {foe}.",
            bonus=number(level, 0, signed=True),
            hero=names[0],
            foe=fight.foes[0].name if fight.foes else _("the first danger"),
        )
        blocks.append(Listing(caption, [_("Move"), _("Policy"), *(term("metric", mean) for mean in means)], rows, 2))
    if any(combatant.abilities for combatant in (*fight.heroes, *fight.foes)):
        answer += " " + _("That is without any abilities.")
    return Section(_("What does one roll give?"), answer, blocks, subject.scope)
