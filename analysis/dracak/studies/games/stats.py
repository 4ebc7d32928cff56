"""What is +1 to each stat worth, and which arrays and caps keep builds close?"""

from itertools import product
from typing import Unpack

import pandas as pd

from dracak.scenario.games.loading import EXAMPLE, GameSource, load_game
from dracak.scenario.words import STATS
from dracak.studies.games.arena import Arena
from dracak.studies.games.builds import Range, builds_of, heroes_in_a_range, rule_of
from dracak.studies.games.checks import of_stats
from dracak.studies.games.classes import EVERY_KIND, situations_in
from dracak.studies.games.remarks import about, on_success
from dracak.studies.games.worth import USELESS, worth_of, worths_of
from dracak.studies.runner import Options, running
from dracak.studies.study import Statement, Study, Suggestion, stated


def stats(game: GameSource = EXAMPLE, **options: Unpack[Options]) -> Study:
    """A row for each class, stat and kind of situation, with what +1 adds to success at the first level and the last.

    `about.tables` has the `builds` that are strongest, and the `rules` for setting stats that were tried.
    """
    loaded = load_game(game)
    rule_of(loaded)  # A mistake in [builds] is refused before any fight is played.
    with running(**options) as runner:
        return stats_in(Arena(loaded, runner))


def closer_rule(arena: Arena) -> Range | None:
    """The loosest rule tried that keeps builds close; failing that, the closest, if it beats the game's own."""
    builds, bar = arena.once(builds_of), heroes_in_a_range(arena.game) * arena.game.settings.within
    own = next((each for each in builds.ranges if each.rule == builds.rule), None)
    better = sorted((each for each in builds.ranges if own and each.gap.high < own.gap.low), key=lambda r: r.gap.value)
    close = [each for each in better if each.gap.high < bar]
    return close[-1] if close else next(iter(better), None)


def on_builds(arena: Arena) -> list[Statement]:
    builds, said = arena.once(builds_of), []
    for check in (check for check in of_stats(arena) if check.name == "builds apart"):
        goal = check.size.exactly(check.bar.low)
        said.append(stated(f"builds {check.verdict}", rule=builds.rule, gap=check.size, goal=goal, **check.facts))
        if check.verdict == "fault":
            closer = closer_rule(arena)
            said.append(stated("closer rule", rule=closer.rule, gap=closer.gap) if closer else stated("no closer rule"))
    if builds.strongest:
        name = max(builds.strongest, key=lambda name: builds.strongest[name][1].value)
        build, gain = builds.strongest[name]
        said.append(
            stated("strongest build" if gain.low > 0 else "no stronger build", hero=name, build=build, gain=gain)
        )
    return said


def on_stats(arena: Arena) -> list[Statement]:
    checks, said = [check for check in of_stats(arena) if check.name == "useless stat"], []
    for worth in arena.once(worths_of):
        means = {stat: figure for stat in STATS if (figure := worth.on_average(stat))}
        by_stat = sorted(means.items(), key=lambda pair: -pair[1].value)
        said += [stated("stat worth", level=worth.level, by_stat=by_stat)] * bool(means)
    for verdict, what in (("fault", "useless stats"), ("too close", "doubtful stats")):
        if names := tuple(check.subject for check in checks if check.verdict == verdict):
            said.append(stated(what, stats=names, share=USELESS))
    return said + [stated("no useless stat")] * ([check.verdict for check in checks] == ["fine"] * len(STATS))


def stats_in(arena: Arena) -> Study:
    game, worth, builds, rows = arena.game, arena.once(worth_of), arena.once(builds_of), []
    for own in arena.once(worths_of):
        kinds = dict.fromkeys(scene.situation.kind for scene in own.scenes)
        for name, stat, kind in product(game.classes, STATS, (None, *kinds)):
            if figure := own.of(name, stat, kind):
                labels = {"class": name, "level": own.level, "stat": stat, "situation": kind or EVERY_KIND}
                rows.append(labels | figure.row())
    rules = (
        {"rule": "array" if own.rule.array else "points"}
        | own.rule._asdict()
        | {"array": " ".join(f"{number:+}" for number in own.rule.array)}
        | own.strongest.cells("strongest")
        | own.weakest.cells("weakest")
        | own.gap.cells("gap")
        for own in builds.ranges
    )
    strongest = ({"class": name, **build} | gain.cells("gain") for name, (build, gain) in builds.strongest.items())
    situations = situations_in(arena)
    tables = {
        "builds": pd.DataFrame(strongest),
        "rules": pd.DataFrame(rules),
        "situations": situations[situations.level.isin([worth.level, game.levels[-1]])],
    }
    remarks = [stated("one hero's stat", count=heroes_in_a_range(game)), stated("how builds"), *on_success(arena)]
    said = [*on_stats(arena), *on_builds(arena)]
    suggestions = tuple(
        Suggestion({"builds": each.facts["rule"].as_written()}, each.facts["gap"], each._replace(what="rule"))
        for each in said
        if each.what == "closer rule"
    )
    return Study.of(rows, about(arena, "stats", said, remarks)._replace(tables=tables, suggestions=suggestions))
