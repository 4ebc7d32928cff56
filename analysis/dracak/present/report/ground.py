"""Sections on position: as a route to winning, and as a sequence."""

from functools import partial

from dracak.engine.answers import simulate
from dracak.present.charts.studies import by_policy, curves
from dracak.present.figures import estimate
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import term
from dracak.scenario.words import POSITIONS
from dracak.studies.edits import toughened
from dracak.studies.routes import HARM_ROUTES, POSITION_ROUTE, TOUGHER, can_corner, route_wins

_FACTORS = (0.5, 1, 1.5, 2, 3, 5, TOUGHER)
_SEQUENCES = ("222", "210", "012", "000")
_SEQUENCES_LISTED = 5


def routes(subject: Subject) -> Section | None:
    if not can_corner(subject.fight):
        return None
    fight = subject.fight
    variants = {
        (name, factor): fight.vary(toughened(fight, factor) | {"policy": name})
        for name in (POSITION_ROUTE, *HARM_ROUTES)
        for factor in _FACTORS
    }
    table = subject.table(variants, ["policy", "toughness"])
    now, later = (route_wins(subject.runner, fight, toughness) for toughness in (1, TOUGHER))
    answer = _(
        "Making the foes {times} times as tough takes the position route from {position} to {position_after}, "
        "and the best harm route from {harm} to {harm_after}.",
        times=TOUGHER,
        position=estimate(now[0]),
        position_after=estimate(later[0]),
        harm=estimate(now[1]),
        harm_after=estimate(later[1]),
    )
    if len(subject.cast.combatants) == 2:
        quick = subject.runner.one(variants[POSITION_ROUTE, TOUGHER].vary({"max_exchanges": 2})).figures["win"]
        if quick.value > 0.01:
            answer += " " + _(
                "Even then, two successful rolls are enough: {share} of fights are won within two exchanges.",
                share=estimate(quick),
            )
    draw = partial(
        curves, table, "toughness", "policy", "win", x_name=_("Toughness of the foes, as a multiple of their own")
    )
    caption = _("The chance to win by the foes' toughness. Only tactician pushes and finishes.")
    if any(foe.wounds for foe in fight.foes):
        caption += " " + _("More wound boxes are no defence against a hit of 3 or more.")
    return Section(_("Is it better to corner a foe or to wound it?"), answer, [Chart(caption, draw, table)])


def sequences(subject: Subject) -> Section | None:
    fight = subject.fight
    if not fight.foes or all(hero.best_position == hero.worst_position for hero in fight.heroes):
        return None
    lowest, highest = (min(h.position_range[0] for h in fight.heroes), max(h.position_range[1] for h in fight.heroes))
    scripts: dict[str, object] = {_("as written"): [entry.written() for entry in fight.script]}
    for digits in _SEQUENCES:
        places = [POSITIONS[min(highest, max(lowest, int(digit)))] for digit in digits]
        scripts[" → ".join(term("position", place) for place in places)] = [{"heroes": place} for place in places]
    scripts[_("the heroes ambush")] = [{"ambush": True}]
    if any(foe.worst_position == "disadvantage" for foe in fight.foes):
        scripts[_("the foes start cornered")] = [{"foes": "disadvantage"}]
    variants = {
        (name, label): subject.policies[label].vary({"script": script})
        for name, script in scripts.items()
        for label in subject.contrasting
    }
    table = subject.table(variants, ["script", "policy"])
    own = table[table.policy == subject.own].sort_values("value", kind="stable")
    if table.groupby("policy")["value"].agg(lambda wins: wins.max() - wins.min()).max() < 0.001:
        return None
    answer = _(
        "Setting up the first rounds moves the chance to win from {low} ({worst}) to {high} ({best}).",
        low=estimate(figure_of(own.iloc[0])),
        worst=own.script.iloc[0],
        high=estimate(figure_of(own.iloc[-1])),
        best=own.script.iloc[-1],
    )
    caption = _("The chance to win when the heroes are put in these positions at the start of rounds 1, 2 and 3.")
    blocks: list[Block] = [Chart(caption, partial(by_policy, table, "script", "win"), table), _commonest(subject)]
    return Section(_("What do position sequences do?"), f"{answer} {subject.under_own()}", blocks)


def _commonest(subject: Subject) -> Listing:
    name = subject.cast.names[0]
    table = simulate(subject.fight, subject.runner.fights, seed=subject.runner.seed, workers=1).sequences
    rows = [
        [
            " → ".join(
                "/".join(term("position", place) for place in pair.split("/")) for pair in row["sequence"].split(" > ")
            ),
            estimate(figure_of(row)),
        ]
        for row in table[table.hero == name].head(_SEQUENCES_LISTED).to_dict("records")
    ]
    caption = _(
        "The commonest sequences that arise in the fight as written, as hero/foe ({hero}; simulated).", hero=name
    )
    return Listing(caption, [_("Positions"), _("Share of fights")], rows)
