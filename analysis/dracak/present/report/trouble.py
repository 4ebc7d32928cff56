"""The section on NEPŘÍJEMNOST."""

from functools import partial

import pandas as pd

from dracak.engine.exact.graph import Budget
from dracak.present import charts
from dracak.present.charts.figures import curves
from dracak.present.findings import evidence_words
from dracak.present.report.document import Block, Chart, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.terms import term
from dracak.studies.choices import NEXT_TO_NOTHING, PRICES, best_play_is_quick, worth_of_risk
from dracak.studies.edits import with_gm
from dracak.studies.figure import highest, lowest
from dracak.studies.findings.options import about_the_price
from dracak.translation import _

_TINY = Budget(states=3_000, transitions=150_000)


def trouble(subject: Subject) -> Section | None:
    counts = subject.by_policy("complications")
    if (high := highest(counts)).value < 0.005:
        return None
    answer = say(
        "{low.metric} in a fight runs from {low} under {low.policy} to {high} under {high.policy}.",
        low=lowest(counts),
        high=high,
    )
    caption = _("NEPŘÍJEMNOST under each policy. It is chosen where the same row offers a way round it.")
    blocks: list[Block] = [
        Chart(caption, partial(charts.complications, subject.results), subject.stacked("complications"))
    ]
    question = _("How often does NEPŘÍJEMNOST strike?")
    for price in subject.examiner.findings([about_the_price(subject.runner)] * bool(subject.at_best), subject.name):
        if price.size.value:
            question = _("How often does NEPŘÍJEMNOST strike, and is it worth choosing?")
            answer += f" {evidence_words(price)}"
            blocks.append(_by_price(subject))
        else:
            answer += " " + _("Best play gains next to nothing by ever choosing one.")
    return Section(question, answer, blocks, subject.scope)


def _by_price(subject: Subject) -> Chart:
    profiles = ("gentle", "harsh") if best_play_is_quick(subject.fight, _TINY) else ()
    gms = {"fair": subject.fight} | {gm: with_gm(subject.fight, gm) for gm in profiles}
    table = pd.DataFrame(
        {"gm": term("gm", gm), "price": 100 * price} | gain.row()
        for gm, fight in gms.items()
        for price, gain in worth_of_risk(subject.runner, fight, PRICES).items()
    )
    paying = table.price[table.value >= NEXT_TO_NOTHING].max()
    table = table[table.price <= min(table.price[table.price > paying], default=paying)]
    x_name = _("The fine for one NEPŘÍJEMNOST, in per cent of a win")
    caption = _("What best play gains from being free to choose a NEPŘÍJEMNOST, by its price and the GM.")
    return Chart(caption, partial(curves, table, "price", "gm", x_name=x_name, form="size"), table)
