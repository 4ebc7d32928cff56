"""Sections on the players' choices, and on NEPŘÍJEMNOST."""

from functools import partial

import pandas as pd

from dracak.engine.estimates import Estimate
from dracak.present import charts
from dracak.present.charts.studies import by_policy, curves
from dracak.present.figures import count, estimate, number, percent, points
from dracak.present.language import _, listed
from dracak.present.plan_words import plan_in_words
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject, figure_of
from dracak.present.terms import choice, policy, term
from dracak.rules.cast import numbered
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import NEXT_TO_NOTHING, PRICES, at_best, choices, deterrent_price, worth_of_risk
from dracak.studies.edits import GM_PROFILES, Changes, with_gm

_PLAN_ROWS = 5


def real_choices(subject: Subject) -> Section | None:
    question = _("Are the choices real?")
    wins = subject.numbers("win").sort_values("value", ascending=False, kind="stable")
    if not subject.best:
        top, bottom = wins.iloc[0], wins.iloc[-1]
        answer = _(
            "This fight is too large for a report to search for best play, so the named policies stand in. "
            "The best is {best} with {high}; the worst is {worst} with {low}.",
            best=policy(top["policy"]),
            high=estimate(figure_of(top)),
            worst=policy(bottom["policy"]),
            low=estimate(figure_of(bottom)),
        )
        return Section(question, answer, [_by_hero(subject)])
    study = choices(subject.fight, runner=subject.runner)
    if study.empty or study.value.max() < NEXT_TO_NOTHING:
        return None
    answer = _(
        "Best play wins {best}. It depends most on the choice “{choice}”: without it, {loss} are lost.",
        best=percent(subject.best["win"]),
        choice=choice(study.forbidden.iloc[0]),
        loss=points(figure_of(study.iloc[0])),
    )
    idle = [word for word in study.forbidden[study.value < NEXT_TO_NOTHING] if word != "climb"]
    if idle:
        answer += " " + _("It can do without any one of these: {choices}.", choices=listed(map(choice, idle)))
    told = plan_in_words(subject.best.plan.head(20 * _PLAN_ROWS)).head(_PLAN_ROWS)
    rows = [[situation, advice, number(visits, 2)] for situation, advice, visits in told.itertuples(index=False)]
    best = subject.best["win"].value
    regrets = (
        f"{policy(row['policy'])} {number(100 * max(0, best - row['value']))}" for row in wins.to_dict("records")
    )
    blocks: list[Block] = [
        Chart(_("What best play loses when one choice is forbidden."), study.chart, study),
        Listing(
            _("What best play does in its commonest situations."),
            [_("Situation"), _("Best play"), _("Per fight")],
            rows,
            2,
        ),
        _("Points lost against best play by each policy: {losses}.", losses="; ".join(regrets)),
    ]
    if "climb" in set(study.forbidden):
        blocks.append(_climbing(subject))
    return Section(question, answer, blocks)


def _by_hero(subject: Subject) -> Chart:
    """Without best play, the worth of choosing is shown by letting one hero at a time change policy."""
    heroes = dict(zip(numbered([hero.name for hero in subject.fight.heroes]), range(6), strict=False))
    variants = {
        (name, label): subject.fight.vary({f"heroes.{number}.policy": label})
        for name, number in heroes.items()
        for label in LISTED_POLICIES
    }
    table = subject.table(variants, ["hero", "policy"])
    caption = _("The chance to win when one hero alone changes to each policy.")
    return Chart(caption, partial(by_policy, table, "hero", "win"), table)


def _climbing(subject: Subject) -> str:
    def head_start(changes: Changes) -> Estimate:
        best = at_best(subject.fight).vary(changes)
        above = {f"heroes.{n}.position": hero.best_position for n, hero in enumerate(best.heroes)}
        return subject.runner.one(best.vary(above)).less(subject.runner.one(best), "win")

    now, then = head_start({}), head_start({"foes.*.reach": "close"})
    caution = _("The worth of climbing is no fact about the game: it follows from what we assume VÝHODNÉ gives.")
    if abs(now.value - then.value) < NEXT_TO_NOTHING:
        return caution
    contrast = _(
        "Starting there moves best play by {now} as the model stands, and by {then} if foes must first close in.",
        now=points(now, signed=True),
        then=points(then, signed=True),
    )
    return f"{caution} {contrast}"


def trouble(subject: Subject) -> Section | None:
    counts = subject.numbers("complications").sort_values("value", kind="stable")
    if counts.value.max() < 0.005:
        return None
    fewest, most = counts.iloc[0], counts.iloc[-1]
    answer = _(
        "NEPŘÍJEMNOST comes up between {low} ({rarest}) and {high} ({commonest}) times a fight.",
        low=count(figure_of(fewest)),
        rarest=policy(fewest["policy"]),
        high=count(figure_of(most)),
        commonest=policy(most["policy"]),
    )
    if most["low"] - fewest["high"] < 0.05:
        answer = _(
            "NEPŘÍJEMNOST comes up about equally often under every policy: {count} times a fight.",
            count=count(figure_of(most)),
        )
    caption = _("NEPŘÍJEMNOST under each policy. It is chosen where the same row offers a way round it.")
    blocks: list[Block] = [
        Chart(caption, partial(charts.complications, subject.results), subject.stacked("complications"))
    ]
    price = deterrent_price(subject.runner, subject.fight) if subject.best else 0
    if price == 0:
        if subject.best:
            answer += " " + _("Best play gains next to nothing by ever choosing one.")
        return Section(_("How often does NEPŘÍJEMNOST strike?"), answer, blocks)
    answer += " " + (
        _("Choosing one stops paying once each costs the player {price} of a win.", price=percent(price, 0))
        if price
        else _("Choosing one would pay even if each cost the player a whole win.")
    )
    gms = {"fair": subject.fight} | {gm: with_gm(subject.fight, gm) for gm in GM_PROFILES[::2] if subject.is_tiny}
    gains = [
        (term("gm", gm), 100 * cost, *Estimate.exact(gain))
        for gm, fight in gms.items()
        for cost, gain in worth_of_risk(subject.runner, fight, PRICES).items()
    ]
    table = pd.DataFrame(gains, columns=["gm", "price", *Estimate._fields])
    paying = table.price[table.value >= NEXT_TO_NOTHING].max()
    table = table[table.price <= min(table.price[table.price > paying], default=paying)]
    draw = partial(
        curves,
        table,
        "price",
        "gm",
        "win",
        x_name=_("Price of one NEPŘÍJEMNOST, in per cent of a win"),
        is_difference=True,
    )
    blocks += [
        Chart(
            _("What best play gains from being free to choose a NEPŘÍJEMNOST, by its price and the GM."), draw, table
        ),
        _(
            "That price is no fact about the game. The chapter does not say what a NEPŘÍJEMNOST does, "
            "so it rests on our assumed effects."
        ),
    ]
    return Section(_("How often does NEPŘÍJEMNOST strike, and is it worth choosing?"), answer, blocks)
