"""The section on class moves and monster moves."""

from functools import partial

import pandas as pd

from dracak.present.abilities import Words
from dracak.present.charts.figures import ranking
from dracak.present.figures import cell
from dracak.present.report.document import Block, Chart, Listing, Section
from dracak.present.report.subject import Subject
from dracak.present.sentences import say
from dracak.present.study_parts import figures_in
from dracak.scenario.ability_checks import every_ability
from dracak.scenario.fights import numbered
from dracak.studies.abilities import worth_of_abilities
from dracak.translation import _, listed


def abilities(subject: Subject) -> Section | None:
    if not (found := worth_of_abilities(subject.runner, subject.fight, subject.metric)):
        return None
    words = Words(every_ability(subject.fight))
    labels = numbered([f"{each.owner.name}: {words.name(each.ability)}" for each in found])
    gains = dict(zip(labels, (each.gain for each in found), strict=True))
    name, largest = max(gains.items(), key=lambda entry: abs(entry[1].value) * entry[1].is_clear)
    answer = (
        say(
            "The largest effect is that of “{name}”: having it moves {gain.metric} by {gain} under {gain.policy}.",
            name=name,
            gain=largest,
        )
        if largest.is_clear
        else say("No ability moves {gain.metric} measurably under {gain.policy}.", gain=largest)
    )
    least = min(abs(largest.low), abs(largest.high))
    rivals = [label for label, gain in gains.items() if label != name and max(abs(gain.low), abs(gain.high)) >= least]
    if largest.is_clear and rivals:
        answer += " " + _("These may do as much: {names}.", names=listed(rivals))
    caption = say(
        "{metric} with each ability, less that without it, under {policy}.", metric=subject.metric, policy=subject.own
    )
    table = pd.DataFrame({"ability": label} | gain.row() for label, gain in gains.items())
    blocks: list[Block] = [Chart(caption, partial(ranking, list(gains), list(gains.values())), table)]
    if len(uses := subject.results[subject.own].abilities):
        rows = [
            [owner, words.word(ability), cell(figure)]
            for owner, ability, figure in zip(
                uses.combatant, uses.ability, figures_in(uses, metric="complications"), strict=True
            )
        ]
        caption = say("How often each is used, under {policy}. What always holds is not counted.", policy=subject.own)
        blocks.append(Listing(caption, [_("Who"), _("Ability"), _("Uses in one fight")], rows, 2))
    return Section(_("What do abilities do?"), answer, blocks, subject.scope)
