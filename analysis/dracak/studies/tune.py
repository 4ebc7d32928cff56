"""Which values meet these targets, with the smallest change?"""

from collections.abc import Iterable, Mapping
from itertools import groupby, product
from math import ceil, inf
from typing import Any, NamedTuple, Unpack

from dracak.errors import InputError
from dracak.scenario.fields import chosen
from dracak.scenario.fights import fights_of, named_scenes
from dracak.scenario.loading import Source, load_under
from dracak.scenario.model import Scenario
from dracak.scenario.paths import SIDES
from dracak.scenario.places import foes_by_place, heroes_by_place
from dracak.scenario.policy import LISTED_POLICIES
from dracak.scenario.vocabulary import label
from dracak.studies.differences import differences
from dracak.studies.edits import Changes, all_raised, main_stat, most_toughening, toughened, under_policies
from dracak.studies.effects import side_effects
from dracak.studies.figure import Figure
from dracak.studies.grids import Grid, axes_of, described, points_of, sets_a_policy, shown
from dracak.studies.runner import Options, Runner, running
from dracak.studies.scope import (
    Encounter,
    asks_about_limits,
    campaign_remarks,
    fight_named,
    fights_for,
    in_no_language,
    in_the_file,
)
from dracak.studies.study import About, Statement, Study, Suggestion, Varied, stated
from dracak.studies.sweep import figure_columns
from dracak.studies.targets import VERDICTS, Target, Targets, overall, parse_targets
from dracak.translation import _

_NEAREST_SHOWN = _MOST_SUGGESTED = 5
_STATS_IN_PLAY, _POOLS_IN_PLAY = range(-2, 4), range(9)
_FOE_TOUGHNESS = (0.5, 0.75, 1.25, 1.5, 2, 3)


class Candidate(NamedTuple):
    point: Changes
    distance: float
    figures: dict[str, Figure]
    meets: str
    miss: float


class _Search:
    """Targets for one fight are met in the fight called `fight`, and `fights_to_out` in the whole campaign."""

    def __init__(self, runner: Runner, base: Scenario, fight: str, wanted: list[Target], paths: list[str]) -> None:
        self.runner, self.base, self.wanted = runner, base, wanted
        self.place = list(named_scenes(base)).index(fight)
        self.metrics = list(dict.fromkeys(target.metric for target in wanted))
        ends = (end for t in wanted if t.metric == "fights_to_out" for end in (t.low, t.high) if abs(end) < inf)
        # A mean that is cut off at ten times the target still tells on which side of it the true one lies.
        self._method = {"fights_needed": 10 * ceil(max(ends, default=0))}
        self._method["keeps_limits"] = asks_about_limits(self.metrics, paths)
        self.now = {path: _current(base, path) for path in paths}

    def figures(self, variants: list[Scenario], metric: str) -> list[Figure]:
        def case(variant: Scenario) -> Scenario:
            encounter = None if metric == "fights_to_out" else list(named_scenes(variant))[self.place]
            return next(iter(fights_for(variant, metric, encounter).values()))

        trials = self.runner.run(dict(enumerate(map(case, variants))), **self._method)
        return [trial[metric] for trial in trials.values()]

    def outwards(self, points: list[Changes]) -> list[Candidate]:
        """Best first. It stops at the first size of change that meets every target."""
        found: list[Candidate] = []
        points = list({repr(self.moved(point)): point for point in points}.values())
        for distance, group in groupby(sorted(points, key=self._distance), key=self._distance):
            shell = list(group)
            variants = [self.base.vary(point) for point in shell]
            by_metric = {metric: self.figures(variants, metric) for metric in self.metrics}
            for place, point in enumerate(shell):
                figures = {metric: own[place] for metric, own in by_metric.items()}
                meets = overall(target.verdict(figures[target.metric]) for target in self.wanted)
                miss = sum(target.miss(figures[target.metric]) for target in self.wanted)
                found.append(Candidate(point, distance, figures, meets, miss))
            if any(candidate.meets == "yes" for candidate in found):
                break
        return sorted(found, key=self._merit)

    def _merit(self, candidate: Candidate) -> tuple[float, ...]:
        """Of changes that meet the targets and are of one size, the one that disturbs the odds least is best."""
        disturbance = 0.0
        if candidate.meets == "yes":
            before, after = self.figures([self.base, self.base.vary(candidate.point)], "win")
            disturbance = abs(after.value - before.value)
        return VERDICTS.index(candidate.meets), round(candidate.miss, 9), candidate.distance, round(disturbance, 9)

    def moved(self, point: Changes) -> Changes:
        return {path: point[path] for path in self.now if path in point and point[path] != self.now[path]}

    def _distance(self, point: Changes) -> float:
        """Numbers count by how far they move, and anything else as 1 if it differs."""
        pairs = ((value, self.now[path]) for path, value in point.items())
        steps = (
            abs(new - old) if isinstance(new, int | float) and isinstance(old, int | float) else new != old
            for new, old in pairs
        )
        return round(sum(steps), 9)


def tune(
    scenario: Source,
    targets: Targets,
    vary: Grid | None = None,
    *,
    side: str | None = None,
    policy: Any = None,
    encounter: Encounter = None,
    **options: Unpack[Options],
) -> Study:
    """Tries the grid from the smallest total change outwards, and stops at the first size that meets them all.

    The rows that meet the targets come first, then the nearest misses. Without `vary`, it tries gear and
    the main stat or toughness of `side`, "heroes" or "foes"; with no side, each of the two apart.
    """
    base, wanted = load_under(scenario, policy), parse_targets(targets)
    metrics = [target.metric for target in wanted]
    fight = fight_named(base, 0 if encounter is None else encounter)
    of_one_fight = set(metrics) != {"fights_to_out"}
    grids = _grids(base, fight if of_one_fight else None, vary, side and chosen("side", side, SIDES))
    paths = list(dict.fromkeys(path for points in grids.values() for point in points for path in point))
    sets_a_policy(paths, policy)

    rows: list[dict[str, Any]] = []
    conclusions: list[Statement] = []
    remarks: list[Statement] = []
    variants: dict[str, Varied] = {}
    with running(*(target.metric for target in wanted), **options) as runner:
        first_trial = len(runner.handed_out)
        search = _Search(runner, base, fight, wanted, paths)
        found = {name: search.outwards(points) for name, points in grids.items()}
        for name, candidates in sorted(found.items(), key=lambda entry: VERDICTS.index(entry[1][0].meets)):
            kept = sum(candidate.meets != "no" for candidate in candidates) + _NEAREST_SHOWN
            rows += [
                _row(search, name, candidate) | {"encounter": fight * of_one_fight} for candidate in candidates[:kept]
            ]
            moves = (search.moved(candidate.point) for candidate in candidates[:kept])
            variants |= {described(moved): Varied("", base, moved) for moved in moves}
            conclusion = _conclusion(search, name, candidates)
            if conclusion not in conclusions:
                conclusions.append(conclusion)
                remarks += _elsewhere(search, name, candidates[0])
        trials = runner.handed_out[first_trial:]
    suggestions = _suggestions(search, found.values())
    if of_one_fight and len(named_scenes(base)) > 1:
        suggestions = [each._replace(statement=each.statement._replace(fight=fight)) for each in suggestions]
        conclusions = [statement._replace(fight=fight) for statement in conclusions]
        remarks.append(stated("one encounter", name=fight))
    about = About.of("tune", metrics[0], trials, conclusions, remarks + campaign_remarks(base, metrics), paths)
    return in_no_language(
        Study.of(rows, about._replace(suggestions=tuple(suggestions), scenario=base, variants=variants)), base
    )


def _suggestions(search: _Search, sides: Iterable[list[Candidate]]) -> list[Suggestion]:
    """Of each side, the changes that are as good as its best; or if that misses the targets, it alone."""
    picked = []
    for best, *others in sides:
        if search.moved(best.point):
            picked += [best, *(each for each in others if each.meets == best.meets != "no")][:_MOST_SUGGESTED]
    found = []
    for each in sorted(picked, key=lambda each: (VERDICTS.index(each.meets), round(each.miss, 9), each.distance)):
        figures = tuple(each.figures.values())
        said = stated(f"tune {each.meets}", scenario=search.base, figures=figures, policy=figures[0].policy)
        found += [Suggestion(moved, figures[0], said)] if (moved := search.moved(each.point)) else []
    return found


def _grids(base: Scenario, fight: str | None, vary: Grid | None, side: str | None) -> dict[str, list[Changes]]:
    """The points to try, by the side that they change."""
    if vary:
        axes = axes_of(base, vary)
        tried = ({path: value} for path, values in axes.items() for value in (values[0], values[-1]))
        sides = {edit.side for change in tried for edit in differences(base.vary(change), base)}
        if side and sides - {side}:
            raise InputError(
                _(
                    "side: vary changes more than the {side}; drop the side, or what is not theirs",
                    side=label(side, "side"),
                )
            )
        return {sides.pop() if len(sides) == 1 and sides <= set(SIDES) else "": points_of(axes)}
    foes = _foe_points(base if fight is None else fights_of(base)[fight])
    if side == "foes" and not foes:
        raise InputError(_("side: this fight has no foes; give vary, like script.0.danger.harm=1..3"))
    usual = {"heroes": _hero_points(base), "foes": [in_the_file(base, fight, point) for point in foes]}
    return {name: points for name, points in usual.items() if points and side in (None, name)}


def _crossed(*ways: list[Changes]) -> list[Changes]:
    points = ({path: value for part in parts for path, value in part.items()} for parts in product(*ways))
    return list({repr(point): point for point in points}.values())


def _hero_points(base: Scenario) -> list[Changes]:
    """Every hero is given the same, as far as it keeps them within what is seen in play."""
    heroes = heroes_by_place(base)

    def main_stats(amount: int) -> Changes:
        steps = all_raised(heroes, main_stat(base), amount)
        in_play = (v in (_POOLS_IN_PLAY if path.endswith(".mag") else _STATS_IN_PLAY) for path, v in steps.items())
        return steps if all(in_play) else {}

    armed = {place: hero for place, hero in heroes.items() if foes_by_place(base) and hero.weapon.highest > 1}
    weapons = [all_raised(armed, "weapon", -1), {}, all_raised(heroes if foes_by_place(base) else {}, "weapon", 1)]
    armours = [all_raised(heroes, "armour", amount) for amount in (-1, 0, 1)]
    return _crossed([main_stats(amount) for amount in range(-8, 9)], weapons, armours)


def _foe_points(scenario: Scenario) -> list[Changes]:
    foes = foes_by_place(scenario)
    toughness = [all_raised(foes, "toughness", amount) for amount in (-1, 0, 1, 2)]
    toughness += [toughened(scenario, factor) for factor in _FOE_TOUGHNESS if factor <= most_toughening(scenario)]
    armed = {place: foe for place, foe in foes.items() if foe.weapon.highest > 1}
    weapons = [all_raised(armed, "weapon", -1), {}, all_raised(foes, "weapon", 1)]
    return _crossed(toughness, weapons, [all_raised(foes, "armour", amount) for amount in (-1, 0, 1)]) if foes else []


def _current(scenario: Scenario, path: str) -> Any:
    value = scenario.value_at(path)
    return value.get("base") if isinstance(value, Mapping) and "base" in value else value


def _row(search: _Search, side: str, candidate: Candidate) -> dict[str, Any]:
    first = candidate.figures[search.metrics[0]]
    return {path: shown(value) for path, value in (search.now | candidate.point).items()} | {
        "change": candidate.distance,
        "meets": candidate.meets,
        **figure_columns(candidate.figures.values()),
        "miss": candidate.miss,
        "side": side,
        "set": described(search.moved(candidate.point)),
        "policy": first.policy,
        "engine": first.engine,
    }


def _conclusion(search: _Search, side: str, candidates: list[Candidate]) -> Statement:
    best = candidates[0]
    edits = differences(search.base.vary(best.point), search.base)
    figures = tuple(best.figures.values())
    facts: dict[str, Any] = {"targets": tuple(search.wanted), "figures": figures}
    if best.meets == "yes" and not edits:
        return Statement("already met", facts, (figures[0].policy,))
    facts |= {"side": side, "edits": edits, "tried": len(candidates)}
    return Statement(f"tune {best.meets}", facts, (figures[0].policy,))


def _elsewhere(search: _Search, side: str, best: Candidate) -> list[Statement]:
    """What the values found come to under other policies, and what else they move."""
    if best.meets == "no":
        return []
    tuned = search.base.vary(best.point)
    others = search.figures(list(under_policies(tuned, LISTED_POLICIES).values()), search.metrics[0])
    found = [stated("tuned for others", side=side, metric=search.metrics[0], by_policy=tuple(others))]
    befores, afters = fights_of(search.base), fights_of(tuned)
    for place, ((name, before), after) in enumerate(zip(befores.items(), afters.values(), strict=False)):
        aimed_at = search.metrics if place == search.place else ()
        if moves := [move for move in side_effects(search.runner, after, before, ()) if move.metric not in aimed_at]:
            found.append(
                Statement("also moves", {"side": side, "moves": tuple(moves)}, fight=name * (len(befores) > 1))
            )
    return found
