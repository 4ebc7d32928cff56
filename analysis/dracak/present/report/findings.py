"""The claims of the verdict. Each is a comparison, which is run again under every other assumption."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from dracak.engine.estimates import Estimate, average
from dracak.present.charts.studies import improvement_name
from dracak.present.figures import estimate, points
from dracak.present.language import _
from dracak.present.report.campaigns import alone_against_each_foe
from dracak.present.report.document import Finding
from dracak.present.report.standing import standing, standing_of
from dracak.present.report.subject import Subject
from dracak.present.terms import policy
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.audit import FREQUENT_MUTUAL, STALEMATE
from dracak.studies.edits import Changes, all_raised, gm_profile, heroes_by_place, main_stat
from dracak.studies.gear import falls_on_a_miss
from dracak.studies.routes import TOUGHER, can_corner, gets_round_toughness, route_wins
from dracak.studies.trials import Trial, is_tie

_NOTABLE = 0.01
_EVENLY_MATCHED = 0.1
_COVERING = {"base": "steady", "options": ["cover", "clean", "careful", "pay", "blood"]}


def _plus_one(fight: Scenario, what: str) -> Changes:
    """For every hero."""
    raising = main_stat(fight, fight.heroes[0]) if what == "attack" and not fight.foes else what
    return all_raised(heroes_by_place(fight), raising, 1)


class _Probe(NamedTuple):
    subject: Subject

    def __call__(self, fight: Scenario, changes: Changes | None) -> Trial:
        return self.subject.runner.one(fight.vary(changes or {}))

    def gap(self, fight: Scenario, first: Changes | None, second: Changes | None) -> Estimate:
        return self(fight, first).less(self(fight, second), "win")


def _policy_spread(subject: Subject) -> Finding | None:
    probe = _Probe(subject)

    def extremes(fight: Scenario) -> tuple[str, str, Estimate, Estimate]:
        worst, *_between, best = sorted(LISTED_POLICIES, key=lambda name: probe(fight, {"policy": name}).figures["win"])
        plus_one = probe.gap(fight, _plus_one(fight, "attack"), {})
        return worst, best, probe.gap(fight, {"policy": best}, {"policy": worst}), plus_one

    def holds(fight: Scenario) -> bool:
        spread, plus_one = extremes(fight)[2:]
        return spread.low > max(0, plus_one.high)

    worst, best, spread, plus_one = extremes(subject.fight)
    if spread.value < _NOTABLE or not holds(subject.fight):
        return None
    evidence = _(
        "The chance to win runs from {low} ({worst}) to {high} ({best}), while +1 to the main stat adds {gain}.",
        low=estimate(subject.win({"policy": worst})),
        worst=policy(worst),
        high=estimate(subject.win({"policy": best})),
        best=policy(best),
        gain=points(plus_one),
    )
    advice = _("Tune against more than one way of playing, and never on one figure.")
    return Finding(_("How you play matters more than +1."), evidence, *standing(subject, holds), advice)


def _position_route(subject: Subject) -> Finding | None:
    holds = partial(gets_round_toughness, subject.runner)
    if not (can_corner(subject.fight) and holds(subject.fight)):
        return None
    by_position, by_harm = route_wins(subject.runner, subject.fight, TOUGHER)
    evidence = _(
        "Against foes {times} times as tough, pushing and finishing still wins {position}; "
        "trading blows wins at best {harm}.",
        times=TOUGHER,
        position=estimate(by_position),
        harm=estimate(by_harm),
    )
    advice = _("Give strong foes footing, or let them be finished only once hurt (footing, finish_after).")
    return Finding(_("Position gets round toughness."), evidence, *standing(subject, holds, applies=can_corner), advice)


def _best_buy(subject: Subject) -> Finding | None:
    probe = _Probe(subject)

    gains = {
        what: probe.gap(subject.fight, _plus_one(subject.fight, what), {}) for what in ("attack", "weapon", "armour")
    }
    top, *others = sorted(gains, key=lambda what: -gains[what].value)
    rivals = [what for what in others if "attack" in (what, top)]

    def holds(fight: Scenario) -> bool:
        return all(probe.gap(fight, _plus_one(fight, top), _plus_one(fight, other)).low > 0 for other in rivals)

    if gains[top].value < _NOTABLE or not holds(subject.fight):
        return None
    evidence = _(
        "+1 to the main stat adds {attack}, +1 weapon {weapon} and +1 armour {armour}.",
        **{what: points(gain, signed=gain.value < 0) for what, gain in gains.items()},
    )
    if len(subject.cast.heroes) > 1:
        evidence += " " + _("Every hero is given it.")
    if top == "attack":
        claim, advice = (
            _("The stat is worth more than gear."),
            _("Balance by gear for fine steps, and by the stat for large ones."),
        )
    else:
        claim = _("{gear} is worth more than +1 to the stat.", gear=improvement_name(top))
        advice = _("Balance by stats for fine steps, and hand out a point of gear as a large reward.")
    return Finding(claim, f"{evidence} {subject.under_own()}", *standing(subject, holds, of_any_policy=True), advice)


def _cover_or_press(subject: Subject) -> Finding | None:
    probe = _Probe(subject)

    def gap(fight: Scenario) -> Estimate:
        return probe.gap(fight, {"policy": _COVERING}, {"policy": "steady"})

    found = gap(subject.fight)
    if abs(found.value) < _NOTABLE or is_tie(found):
        return None
    evidence = _(
        "With all else equal, always taking cover on a strong hit wins {cover}, and always pressing {press}.",
        cover=estimate(subject.win({"policy": _COVERING})),
        press=estimate(subject.win({"policy": "steady"})),
    )
    claim = _("Cover beats pressing.") if found.value > 0 else _("Pressing beats cover.")
    robust = standing(subject, lambda fight: not is_tie(again := gap(fight)) and again.value * found.value > 0)
    advice = _("If both should tempt, give the weaker one something more, and test it with --against.")
    return Finding(claim, evidence, *robust, advice)


def _frequent(subject: Subject, metric: str, often: float) -> tuple[dict[str, str], tuple[str, bool]] | None:
    """If some policy ends fights this way so often: the words for it, and how that stands."""
    name = max(subject.results, key=lambda label: subject.results[label][metric].value)
    changes = {} if name == subject.own else {"policy": name}

    def holds(fight: Scenario) -> bool:
        return _Probe(subject)(fight, changes).figures[metric].low >= often

    words = {"share": estimate(subject.results[name][metric]), "policy": policy(name)}
    return (words, standing(subject, holds)) if holds(subject.fight) else None


def _mutual_falls(subject: Subject) -> Finding | None:
    if not (found := _frequent(subject, "mutual", FREQUENT_MUTUAL)):
        return None
    evidence = _("ZTEČ hits both ways, and {share} of fights end with everyone out ({policy}).", **found[0])
    advice = _("Let foes break and heroes withdraw before the end (morale, retreat).")
    return Finding(_("Both sides often fall together."), evidence, *found[1], advice)


def _stalemate(subject: Subject) -> Finding | None:
    if not (found := _frequent(subject, "unfinished", STALEMATE)):
        return None
    evidence = _("{share} of fights are still undecided when max_exchanges runs out ({policy}).", **found[0])
    advice = _("Give weapons piercing, or give the fight an objective and a deadline.")
    return Finding(_("The fight can stall."), evidence, *found[1], advice)


def _one_blow(subject: Subject) -> Finding | None:
    def pairs(fight: Scenario) -> list[tuple[str, str]]:
        rules = {hero.name: fight.rules_for(hero) for hero in fight.heroes}
        foes = [foe for foe in fight.foes if foe.stance == "fights"]
        return [
            (h.name, foe.name) for h in fight.heroes for foe in foes if falls_on_a_miss(h, foe, rules[h.name]) > 0.5
        ]

    # The chapter's report asks it of the ranger's longbow, the one weapon whose figure is known.
    bow = {"heroes.0.weapon": 3, "foes.0.armour": 0} if subject.is_chapter else {}
    if not (found := pairs(subject.fight.vary(bow))):
        return None
    evidence = (
        _("ZTEČ deals its hit whatever is rolled, so a longbow (3) knocks out any unarmoured foe even on a miss.")
        if bow
        else _(
            "ZTEČ deals its hit whatever is rolled, and that hit is enough: {hero} against {foe}.",
            hero=found[0][0],
            foe=found[0][1],
        )
    )
    advice = _("Make a missed ZTEČ deal less, or give such foes armour.")
    robust = standing(subject, lambda fight: bool(pairs(fight.vary(bow))))
    return Finding(_("A miss can end the fight."), evidence, *robust, advice)


def _gm_sway(subject: Subject) -> Finding | None:
    gentle, harsh = (gm_profile(subject.fight, profile) for profile in ("gentle", "harsh"))
    gap = _Probe(subject).gap(subject.fight, gentle, harsh)
    if gap.low < _NOTABLE:
        return None
    evidence = _(
        "The heroes win {gentle} under a gentle GM and {harsh} under a harsh one.",
        gentle=estimate(subject.win(gentle)),
        harsh=estimate(subject.win(harsh)),
    )
    advice = _("Tell GMs how often a move should be hard, and what a NEPŘÍJEMNOST should cost.")
    return Finding(
        _("The GM's habits move the odds."), f"{evidence} {subject.under_own()}", *standing_of(["gm"]), advice
    )


def _class_gap(subject: Subject) -> Finding | None:
    def extremes(fight: Scenario) -> tuple[tuple[Estimate, str], tuple[Estimate, str]]:
        wins = [(average(own), name) for name, own in alone_against_each_foe(subject.runner, fight).items()]
        return min(wins), max(wins)

    def is_wide(fight: Scenario) -> bool:
        (low, _weakest), (high, _strongest) = extremes(fight)
        return high.value - low.value > _EVENLY_MATCHED

    if len(subject.fight.heroes) < 2 or not subject.fight.foes:
        return None
    (low, weakest), (high, strongest) = extremes(subject.fight)
    evidence = _(
        "Alone, on average over these foes, {strongest} wins {high} and {weakest} {low}.",
        strongest=strongest,
        high=estimate(high),
        weakest=weakest,
        low=estimate(low),
    )
    wide = is_wide(subject.fight)
    duels = (win for own in alone_against_each_foe(subject.runner, subject.fight).values() for win in own)
    # Heroes who all surely win, or surely lose, are alike only because these foes cannot tell them apart.
    if not wide and not any(0.1 < win.value < 0.9 for win in duels):
        return None
    gap = round(100 * _EVENLY_MATCHED)
    claim = (
        _("The heroes are more than {gap} points apart.", gap=gap)
        if wide
        else _("The heroes are within {gap} points of each other.", gap=gap)
    )
    advice = _("If they should be closer, dracak tune --within finds the smallest bonuses.")
    robust = standing(subject, lambda fight: is_wide(fight) == wide, of_any_policy=True)
    return Finding(claim, f"{evidence} {subject.under_own()}", *robust, advice)


def findings(subject: Subject) -> Iterator[Finding]:
    checks = (
        _stalemate,
        _class_gap,
        _position_route,
        _policy_spread,
        _best_buy,
        _one_blow,
        _cover_or_press,
        _mutual_falls,
        _gm_sway,
    )
    return filter(None, (check(subject) for check in checks))
