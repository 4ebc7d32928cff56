"""The report on a change: one scenario against its baseline, before and after."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from dracak.present.change_words import path_words
from dracak.present.charts.figures import dot_rows
from dracak.present.findings import standing_words
from dracak.present.report.basis import small_print
from dracak.present.report.document import Block, Card, Chart, Listing, Section
from dracak.present.report.subject import Subject, as_table
from dracak.present.sentences import clause, say, value_words
from dracak.present.statements import all_worded, worded
from dracak.present.study_parts import figures_in
from dracak.present.terms import choice, policy, term
from dracak.scenario.fights import named_scenes
from dracak.scenario.model import Scenario
from dracak.scenario.policy import LISTED_POLICIES
from dracak.studies.choices import NEXT_TO_NOTHING, choices
from dracak.studies.differences import differences, never_used
from dracak.studies.effects import is_noticeable
from dracak.studies.impact import METRICS, Impact, impacts
from dracak.studies.robustness import Question, robustness, tried
from dracak.studies.runner import Runner
from dracak.studies.scope import campaign_remarks, side_by_side
from dracak.studies.study import stated
from dracak.translation import N_, _

_MOVES = N_("{gap.metric} goes from {before} to {after} under {gap.policy}, by {gap}.")


def change_report(after: Subject, before: Scenario, command: Callable[[], str]) -> list[Section]:
    found, runner = impacts(after.runner, after.written, before), after.runner
    names_fights = len(named_scenes(after.written)) > 1
    lead = _largest(found)
    sections = [
        _verdict(after, before, found, names_fights),
        *(
            _by_policy(after, [each for each in found if each.move.metric == metric], names_fights)
            for metric in METRICS
        ),
        *(_choices(runner, each, names_fights) for each in found if each.policy == "optimal"),
    ]
    study = robustness(lead.after, lead.before, metric=lead.move.metric, runner=runner)
    caption = _("The effect of the change when one assumption is changed at a time, on both sides alike.")
    answer = _where(lead, names_fights) + all_worded(
        each for each in study.about.conclusions if each.what != "not tested"
    )
    blocks: list[Block] = [Chart(caption, study.chart, study), _("What follows is for the scenario after the change.")]
    blocks += small_print(after, command)
    return [*filter(None, sections), Section(_("What do the numbers rest on?"), answer, blocks)]


def _largest(found: list[Impact]) -> Impact:
    """A chance of winning or going out, if one moves noticeably; the first, if nothing moves at all."""
    decisive = [each for each in found if each.move.metric in ("win", "hero_out") and is_noticeable(each.move)]
    return max(decisive or found, key=lambda each: round(each.move.weight, 9))


def _where(impact: Impact, names_fights: bool) -> str:
    return f"{impact.fight} – " * (names_fights and impact.move.metric != "fights_to_out")


def _moves(impact: Impact, names_fights: bool, words: Callable[..., str] = say) -> str:
    return _where(impact, names_fights) + words(_MOVES, **impact.move._asdict())


def _leads(impact: Impact, names_fights: bool) -> str:
    return _("The largest effect: {effect}", effect=_moves(impact, names_fights, clause))


def _where_nothing_shows(found: list[Impact]) -> Iterator[str]:
    """The policies under which nothing moves, each for its own reason."""
    reasons: dict[str, list[str]] = {}
    for label in dict.fromkeys(each.policy for each in found):
        gaps = [each.move.gap for each in found if each.policy == label]
        if not any(gap.is_clear for gap in gaps):
            is_unknown = any(gap.is_bound for gap in gaps)
            reason = "unknown" if is_unknown else "unused" if all(gap.unused for gap in gaps) else "tie"
            reasons.setdefault(reason, []).append(label)
    if "unused" in reasons:
        yield say("The change is never used under {policies}.", policies=reasons["unused"])
    if "tie" in reasons:
        yield say("No difference can be measured under {policies}.", policies=reasons["tie"])
    if "unknown" in reasons:
        yield say("Runs were cut off, or too large, so nothing is known under {policies}.", policies=reasons["unknown"])


def _verdict(after: Subject, before: Scenario, found: list[Impact], names_fights: bool) -> Section:
    runner, lead = after.runner, _largest(found)
    sentences = []
    if lead.move.weight:
        sentences.append(_leads(lead, names_fights))
        own = next((each for each in found if (each.fight, each.move.metric) == (lead.fight, lead.move.metric)), lead)
        sentences += [_moves(own, names_fights)] * (own is not lead and own.move.gap.is_clear)
    sentences += _where_nothing_shows(found)
    idle = never_used(runner, after.written, before, (*LISTED_POLICIES,), "win")
    edits = differences(after.written, before)
    if idle := tuple(edit for edit in idle if len(edits) > 1 and edit.path.partition(".")[0] != "campaign"):
        sentences.append(worded(stated("not tested", edits=idle)))
    fights = side_by_side({"after": after.written, "before": before}, "win")
    if unmatched := tuple(name for name, sides in fights.items() if len(sides) < 2):
        sentences.append(worded(stated("unmatched", names=unmatched)))

    rows = [
        [path_words(after.written, edit.path), *(value_words(edit.key, value) for value in (edit.old, edit.new))]
        for edit in edits
    ]
    header = [_("Setting"), _("before"), _("after")]
    blocks: list[Block] = [
        Listing(_("What differs between the two scenarios."), header, rows)
        if rows
        else _("The two scenarios are the same.")
    ]
    for metric in METRICS:
        of_metric = [each for each in found if each.move.metric == metric]
        if of_metric and is_noticeable((top := max(of_metric, key=lambda each: round(each.move.weight, 9))).move):
            finding = tried(runner, [top.after, top.before], Question(metric))
            name = term("metric", metric)
            claim = _("{metric}: up.", metric=name) if top.move.gap.value > 0 else _("{metric}: down.", metric=name)
            blocks.append(Card(claim, _moves(top, names_fights), standing_words(finding), finding.is_robust))
    return Section(_("What does the change do?"), " ".join(sentences), blocks, own_page=True)


def _by_policy(after: Subject, found: list[Impact], names_fights: bool) -> Section | None:
    if max((figure.value for each in found for figure in (each.move.before, each.move.after)), default=0) < 0.001:
        return None
    top = max(found, key=lambda each: round(each.move.weight, 9))
    metric = top.move.metric
    sentences = [_leads(top, names_fights)] * bool(top.move.weight)
    sentences += [*_where_nothing_shows(found), *map(worded, campaign_remarks(after.written, [metric]))]
    names = [_where(each, names_fights) + policy(each.policy) for each in found]
    sides = {"before": [each.move.before for each in found], "after": [each.move.after for each in found]}
    labels = {"before": _("before"), "after": _("after")}
    series = {labels[side]: dict(zip(names, figures, strict=True)) for side, figures in sides.items()}
    numbers = pd.concat([as_table(figures).assign(side=side) for side, figures in sides.items()])
    chart = Chart(
        say("{metric} under each policy, before and after.", metric=metric), partial(dot_rows, series), numbers
    )
    return Section(_("{metric}: what changes?", metric=term("metric", metric)), " ".join(sentences), [chart])


def _choices(runner: Runner, at_best: Impact, names_fights: bool) -> Section | None:
    if at_best.move.gap.kind == "not run":
        return None
    studies = {
        side: choices(fight, runner=runner) for side, fight in (("before", at_best.before), ("after", at_best.after))
    }
    before, after = (dict(zip(own.forbidden, figures_in(own, form="size"), strict=True)) for own in studies.values())
    # A choice that is on offer on one side only is worth nothing on the other.
    nothing = at_best.move.gap.exactly(0.0).as_size()
    pairs = {word: (before.get(word, nothing), after.get(word, nothing)) for word in after | before}
    moves = {word: abs(new.value - old.value) for word, (old, new) in pairs.items()}
    if max(moves.values(), default=0) < NEXT_TO_NOTHING:
        return None
    word = max(moves, key=moves.__getitem__)
    was, now = pairs[word]
    answer = _where(at_best, names_fights) + say(
        "For best play, the choice whose worth moves most is “{choice}”: from {was} to {now}.",
        choice=word,
        was=was,
        now=now,
    )
    series = {
        label: {choice(word): loss for word, loss in own.items()}
        for label, own in ((_("before"), before), (_("after"), after))
    }
    draw = partial(dot_rows, series, label=_("Percentage points lost when it is forbidden"))
    numbers = pd.concat([pd.DataFrame(study).assign(side=side) for side, study in studies.items()])
    return Section(
        _("Do the choices change?"),
        answer,
        [Chart(_("What best play loses when one choice is forbidden."), draw, numbers)],
    )
