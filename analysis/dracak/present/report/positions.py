"""Sections on position: as a route to winning, and as a sequence."""

from functools import partial
from itertools import zip_longest
from typing import Any

from dracak.present.charts.figures import by_policy, curves
from dracak.present.figures import cell, figure_of, told
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import clause, say
from dracak.present.study_parts import figures_in
from dracak.present.terms import policy, term
from dracak.results.answers import simulate
from dracak.scenario.words import POSITIONS
from dracak.studies.edits import toughened
from dracak.studies.effects import matters
from dracak.studies.figure import Figure
from dracak.studies.routes import HARM_ROUTES, POSITION_ROUTE, is_cornered, route_wins, tougher
from dracak.translation import _

_FACTORS = (0.5, 1, 1.5, 2, 3, 5)
_SEQUENCES = (
    ("advantage", "advantage", "advantage"),
    ("advantage", "even", "disadvantage"),
    ("disadvantage", "even", "advantage"),
    ("disadvantage", "disadvantage", "disadvantage"),
)
_SEQUENCES_LISTED = 5


def _route(before: Figure, after: Figure) -> str:
    if told(before) == told(after):
        return clause("still wins {after}", after=after)
    return clause("goes from {before} to {after}", before=before, after=after)


def routes(subject: Subject) -> Section | None:
    fight, runner = subject.fight, subject.runner
    if not fight.foes or (times := tougher(fight)) < 2 or not is_cornered(runner, fight.vary(toughened(fight, times))):
        return None
    variants = {
        (name, factor): fight.vary(toughened(fight, factor) | {"policy": name})
        for name in (POSITION_ROUTE, *HARM_ROUTES)
        for factor in (*(factor for factor in _FACTORS if factor < times), times)
    }
    table = subject.table(variants, ["policy", "toughness"], "win")
    later = route_wins(runner, fight, times)
    # Where the policies that trade blows all end alike, the one that began best has the most to tell.
    harm = max(
        HARM_ROUTES, key=lambda name: [round(subject.figure("win", variants[name, f]).value, 3) for f in (times, 1)]
    )
    answer = _(
        "With the foes {times} times as tough, {cornering}, who corners them, {position}; "
        "the best policy that only trades blows, {harming}, {harm}.",
        times=times,
        cornering=policy(POSITION_ROUTE),
        harming=policy(harm),
        position=_route(subject.figure("win", variants[POSITION_ROUTE, 1]), later.by_position),
        harm=_route(*(subject.figure("win", variants[harm, factor]) for factor in (1, times))),
    )
    hasty = runner.one(variants[POSITION_ROUTE, times].vary({"max_exchanges": 2}), keeps_limits=True)
    if (quick := figure_of(hasty.outcome.estimates["win"])).value > 0.01:
        answer += " " + say("Even then, {policy} wins {win} within two exchanges.", policy=POSITION_ROUTE, win=quick)
    draw = partial(curves, table, "toughness", "policy", x_name=_("Toughness of the foes, as a multiple of their own"))
    caption = _("The chance to win by the foes' toughness. Only tactician pushes and finishes.")
    if any(foe.wounds for foe in fight.foes):
        caption += " " + _("More wound boxes are no defence against a hit of 3 or more.")
    question = _("Is it better to corner a foe or to wound it?")
    return Section(question, answer, [Chart(caption, draw, table)], subject.scope)


def _set_ups(subject: Subject) -> dict[str, list[dict[str, Any]]]:
    """Scripts by name. Each is laid over the fight's own, whose dangers stay."""
    fight = subject.fight
    worst, best = (min(h.position_range[0] for h in fight.heroes), max(h.position_range[1] for h in fight.heroes))
    scripts: dict[str, list[dict[str, Any]]] = {_("as written"): []}
    for sequence in _SEQUENCES:
        places = [POSITIONS[min(best, max(worst, POSITIONS.index(place)))] for place in sequence]
        scripts[" → ".join(term("position", place) for place in places)] = [{"heroes": place} for place in places]
    scripts[_("the heroes ambush")] = [{"ambush": True}]
    if any(foe.worst_position == "disadvantage" for foe in fight.foes):
        scripts[_("the foes start cornered")] = [{"foes": "disadvantage"}]
    own = [entry.written() for entry in fight.script]
    return {
        name: [old | new for old, new in zip_longest(own, script, fillvalue=dict[str, Any]())]
        for name, script in scripts.items()
    }


def sequences(subject: Subject) -> Section | None:
    fight, metric = subject.fight, subject.metric
    if not fight.foes or all(hero.best_position == hero.worst_position for hero in fight.heroes):
        return None
    variants = {
        (name, label): subject.policies[label].vary({"script": script})
        for name, script in _set_ups(subject).items()
        for label in subject.contrasting
    }
    table = subject.table(variants, ["script", "policy"], metric)
    widths = table.groupby("policy", sort=False)["value"].agg(lambda values: values.max() - values.min())
    ends = table[table.policy == widths.idxmax()].sort_values("value", kind="stable").iloc[[0, -1]]
    low, high = figures_in(ends)
    if high.less(low).low < 0.02 * matters(low):
        return None
    answer = say(
        "Setting up the first rounds matters most under {low.policy}, where {low.metric} runs from {low} "
        "with “{worst}” to {high} with “{best}”.",
        low=low,
        worst=ends.script.iloc[0],
        high=high,
        best=ends.script.iloc[-1],
    )
    caption = say(
        "{metric} when the heroes are put in these positions at the start of rounds 1, 2 and 3.", metric=metric
    )
    blocks: list[Block] = [Chart(caption, partial(by_policy, table, "script"), table), _commonest(subject)]
    return Section(_("What do position sequences do?"), answer, blocks, subject.scope)


def _commonest(subject: Subject) -> Listing:
    played = subject.results[subject.own].scenario
    table = simulate(played, subject.runner.fights, seed=subject.runner.seed, workers=1).sequences
    name = table.hero.iloc[0]
    listed = table[table.hero == name].head(_SEQUENCES_LISTED)

    def words(sequence: str) -> str:
        pairs = (pair.split("/") for pair in sequence.split(" > "))
        return " → ".join("/".join(term("position", place) for place in pair) for pair in pairs)

    rows = [[words(sequence), cell(share)] for sequence, share in zip(listed.sequence, figures_in(listed), strict=True)]
    caption = say(
        "The commonest sequences that arise for {hero} under {policy}, as hero/foe (simulated).",
        hero=name,
        policy=subject.own,
    )
    return Listing(caption, [_("Positions"), _("Share of fights")], rows)
