"""From a claim to a finding."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from dracak.rules.tactics import plays_best, plays_skilled
from dracak.scenario.fights import fights_of, first_fight_of, title_of
from dracak.scenario.model import Scenario
from dracak.studies.assumptions import Alternatives, alternatives
from dracak.studies.differences import differences
from dracak.studies.edits import Changes
from dracak.studies.effects import Move, side_effects
from dracak.studies.findings.records import Advice, Attempt, Claim, Finding, Measure
from dracak.studies.fingerprints import fingerprint
from dracak.studies.runner import Runner
from dracak.studies.scope import in_the_file

_WORTH_ADVISING = 0.25
"""A remedy that cures nothing must take at least this share off the finding."""
_MOST_COSTS = 3
_SHORTLIST = 4


def plain_play(scenario: Scenario) -> Changes:
    """Best play and a cruel or kind GM settle only `win`. Findings use skilled play and a fair GM."""
    changes: Changes = {} if scenario.gm.style == "fair" else {"gm.style": "fair"}
    return changes | ({"policy": "skilled"} if plays_best(scenario) else {})


def variants_of(sides: Sequence[Scenario], claim: Claim, more: Alternatives) -> dict[tuple[str, str], list[Scenario]]:
    """The fight, or both sides of a change, under each other setting of the claim's assumptions."""
    each = [alternatives(side) | more for side in sides]
    keys = [key for key in each[0] if claim.assumptions(key[0]) and all(key in own for own in each)]
    variants = {key: [side.vary(own[key]) for side, own in zip(sides, each, strict=True)] for key in keys}

    def are_the_same(scenarios: Sequence[Scenario]) -> bool:
        return len(scenarios) > 1 and len({fingerprint(each, every_stat=True) for each in scenarios}) == 1

    # A setting that overwrites the very change in question is no test of it.
    return {key: own for key, own in variants.items() if are_the_same(sides) or not are_the_same(own)}


def attempts(
    runner: Runner, claim: Claim, sides: Sequence[Scenario], variants: Mapping[tuple[str, str], Sequence[Scenario]]
) -> tuple[Attempt, ...]:
    as_written = [*map(fingerprint, sides)]
    found = []
    asks = [partial(claim.measure, *own) for own in variants.values()]
    # Asking twice costs less than a trial only where play must be found for it.
    is_slow = any(plays_skilled(side) or plays_best(side) for side in sides)
    measures = runner.together(asks) if is_slow else [ask() for ask in asks]
    for ((assumption, setting), own), measure in zip(variants.items(), measures, strict=True):
        is_as_written = [*map(fingerprint, own)] == as_written
        found.append(Attempt(assumption, setting, measure and measure.size, claim.verdict(measure), is_as_written))
    return tuple(found)


class Examiner:
    """Tries claims on the fights of one scenario."""

    def __init__(self, runner: Runner, written: Scenario) -> None:
        self.runner, self.plain_play = runner, plain_play(written)
        self.scenario = written.vary(self.plain_play).derived()
        self.fights = fights_of(self.scenario)

    def findings(self, claims: Iterable[Claim], name: str | None) -> list[Finding]:
        """Of the fight with this name; with None, of the scenario as a whole."""
        return [finding for claim in claims if (finding := self._examined(claim, name))]

    def _examined(self, claim: Claim, name: str | None) -> Finding | None:
        fight = self.scenario if name is None else self.fights[name]
        if not (measure := claim.measure(fight)):
            return None
        shown_by = self.plain_play | in_the_file(self.scenario, name, measure.shown_by)
        where = title_of(fight) if name is None else name
        finding = Finding(
            claim.name, claim.level, where, measure.subject, measure.size, claim.bar, measure.facts, shown_by
        )
        if claim.verdict(measure) != "holds":
            return (
                replace(finding, level="near miss")
                if claim.may_be_near(measure) and not measure.size.is_bound
                else None
            )
        if claim.level == "figure":
            return finding
        advice, tried = self._advice(claim, name, fight, measure)
        variants = variants_of([fight], claim, {})
        if strongest := self._strongest(fight) if claim.follows_the_policy else None:
            variants = {key: variants[key] for key in [key for key in strongest if key in variants][:_SHORTLIST]}
        return replace(
            finding,
            attempts=attempts(self.runner, claim, [fight], variants),
            is_shortlisted=bool(strongest),
            advice=advice,
            remedies_tried=tried,
        )

    def _strongest(self, scenario: Scenario) -> list[tuple[str, str]] | None:
        """Where play must be learned anew for each: of every assumption the setting that moves the fight most, the
        strongest first. It is None for a fight that is quick to try under them all.
        """
        fight = first_fight_of(scenario)
        if not (own := self.runner.one(fight)).outcome.learned:
            return None
        trials = self.runner.run({key: fight.vary(changes) for key, changes in alternatives(fight).items()})

        def moves(key: tuple[str, str]) -> float:
            return sum(abs(trials[key][metric].value - own[metric].value) for metric in ("win", "hero_out"))

        # The last of each assumption's settings is the one that is kept.
        each = {assumption: (assumption, setting) for assumption, setting in sorted(trials, key=moves)}
        return sorted(each.values(), key=moves, reverse=True)

    def _advice(self, claim: Claim, name: str | None, fight: Scenario, now: Measure) -> tuple[Advice | None, int]:
        """The mildest remedy that cures it, or else the one that helps most; and how many were tried."""
        helpful: list[Advice] = []
        tried = {fingerprint(fight)}
        for changes in filter(None, claim.remedies(fight, now)):
            if (key := fingerprint(mended := fight.vary(changes))) in tried:
                continue
            tried.add(key)
            left = claim.measure(mended)
            cures = claim.verdict(left) in ("fails", "never used") and not claim.may_be_near(left)
            if cures or (left and _helps(claim, left, now)):
                helpful.append(Advice(in_the_file(self.scenario, name, changes), (), left and left.size, cures, ()))
            if cures:
                break
        if not helpful:
            return None, len(tried) - 1
        furthest = min if claim.bar.high == inf else max
        best = (
            helpful[-1]
            if helpful[-1].cures
            else furthest(helpful, key=lambda each: each.size.value if each.size else 0)
        )
        mended = self.scenario.vary(best.changes)
        return best._replace(edits=differences(mended, self.scenario), costs=self._costs(mended)), len(tried) - 1

    def _costs(self, mended: Scenario) -> tuple[Move, ...]:
        """In every fight of the scenario, since a change to a hero or a rule reaches them all."""
        pairs = zip(fights_of(mended).values(), self.fights.values(), strict=True)
        moves = [move for after, before in pairs for move in side_effects(self.runner, after, before)]
        return tuple(sorted(moves, key=lambda move: -move.weight)[:_MOST_COSTS])


def _helps(claim: Claim, left: Measure, now: Measure) -> bool:
    if (verdict := claim.verdict(left)) != "holds":
        return verdict == "fails"
    return claim.bar.high == inf and left.size.high <= (1 - _WORTH_ADVISING) * now.size.low
