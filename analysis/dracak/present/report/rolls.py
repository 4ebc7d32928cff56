"""Sections on the dice: one roll, and the worth of +1."""

from functools import partial

from dracak.engine.estimates import Estimate
from dracak.present.charts.studies import curves, improvement_name, weights_chart
from dracak.present.figures import estimate, number, percent, points
from dracak.present.language import _
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import policy, term
from dracak.rules.events import MOVES
from dracak.rules.rolls import band_chances
from dracak.studies.edits import main_stat
from dracak.studies.exchange import exchange
from dracak.studies.weights import AS_WRITTEN, EVEN_ODDS, weights

_CONTRAST = ("steady", "aggressive", "guarded")


def one_roll(subject: Subject) -> Section | None:
    moves = [move for move in MOVES if subject.fight.foes or any(r[move].value for r in subject.results.values())]
    if not moves:
        return None
    hero = subject.hero
    name = main_stat(subject.fight, hero)
    stat = min(1, hero.mag) if name == "MAG" and hero.mag is not None else getattr(hero.stats, name)
    study = exchange(subject.fight, moves=moves, stats=sorted({*range(-3, 5), stat}), policies=_CONTRAST)
    rules = subject.fight.rules_for(hero)
    bands, better = band_chances(rules, stat), band_chances(rules, stat + 1)

    def chance(of: dict[str, float], band: str) -> str:
        return percent(Estimate.exact(round(of.get(band, 0), 12)))

    answer = _(
        "{hero} rolls {stat} {value}: a strong hit {strong} of the time, a weak hit {weak} and a miss {miss}. "
        "With +1 more, misses would be {fewer}.",
        hero=hero.name,
        stat=name,
        value=number(stat, 0, signed=True),
        fewer=chance(better, "miss"),
        **{band: chance(bands, band) for band in ("strong", "weak", "miss")},
    )
    means = ("dealt", "taken", "complications")
    rows = [
        [term("move", row["move"]), policy(row["policy"]), *(number(row[mean], 2) for mean in means)]
        for row in study[study.stat == stat].to_dict("records")
    ]
    header = [_("Move"), _("Policy"), *(term("metric", mean) for mean in means)]
    blocks: list[Block] = [
        Chart(
            _("The results of one roll. They are the same for every move, and position never changes them."),
            study.chart,
            study,
        ),
        Listing(_("What one roll comes to on average, at the hero's stat."), header, rows, 2),
    ]
    return Section(_("What does one roll give?"), answer, blocks)


def worth_of_one(subject: Subject) -> Section | None:
    study = weights(subject.fight, runner=subject.runner)
    now = study[study.current & (study.policy == subject.own)]
    written = now[now.fight == AS_WRITTEN].sort_values("value", ascending=False, kind="stable")
    if study[study.current & (study.fight == AS_WRITTEN)].value.abs().max() < 0.001:
        return None
    stat = written[written.level.notna()].iloc[0]
    gear = written.set_index("change")
    answer = _(
        "For {hero}, +1 {stat} moves the chance to win by {gain}, +1 weapon by {weapon} and +1 armour by {armour}.",
        hero=subject.hero.name,
        stat=stat["change"],
        gain=points(figure_of(stat), True),
        **{what: points(figure_of(gear.loc[what]), True) for what in ("weapon", "armour")},
    )
    by_level = study[(study.change == stat["change"]) & (study.fight == AS_WRITTEN)].astype({"level": int})
    blocks: list[Block] = [
        Chart(
            _("What each improvement adds to the chance to win. Stats that change nothing are left out."),
            partial(weights_chart, study),
            study,
        )
    ]
    if by_level.value.abs().max() >= 0.001:
        draw = partial(
            curves,
            by_level,
            "level",
            "policy",
            "win",
            x_name=_("{stat} before the +1", stat=stat["change"]),
            is_difference=True,
        )
        blocks.append(Chart(_("The worth of +1 {stat} at each level.", stat=stat["change"]), draw, by_level))
    even = study[study.current & (study.fight == EVEN_ODDS) & study.change.isin([stat["change"], "weapon", "armour"])]
    if len(even):
        rows = [
            [
                policy(label),
                percent(own.baseline.iloc[0], 0),
                *(estimate(figure_of(row), "win", True) for row in own.to_dict("records")),
            ]
            for label in subject.contrasting
            if len(own := even[even.policy == label])
        ]
        header = [_("Policy"), _("Nearest odds"), *map(improvement_name, dict.fromkeys(even.change))]
        caption = _(
            "A bonus counts most in a close fight. Here the foes are changed to bring the odds near even; "
            "gains are in points."
        )
        blocks.append(Listing(caption, header, rows))
    return Section(_("What is +1 worth?"), f"{answer} {subject.under_own()}", blocks)
