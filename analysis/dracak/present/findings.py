"""A finding in words: the claim, its evidence, where it was tried, and the advice."""

from typing import NamedTuple

from dracak.present.figures import is_chance
from dracak.present.sentences import move_words, say, setting_words
from dracak.present.terms import term
from dracak.studies.findings.records import Attempt, Finding
from dracak.translation import N_, _


class _Words(NamedTuple):
    claim: str
    evidence: str
    left: str = ""
    """What the size comes to after a remedy."""


_THE_GAP = N_("The gap is then {size}.")
_THE_SHARE = N_("That share is then {size}.")
_THE_LOSS = N_("That loss is then {size}.")
_BUYS = N_(
    "With every hero given it, +1 to the main stat (or MAG pool) moves {stat.metric} by {stat}, +1 weapon by {weapon} "
    "and +1 armour by {armour} under {stat.policy}."
)
_STRONG_HITS = N_(
    "{cover.metric} is {cover} for heroes who play as steady but take cover on a strong hit, "
    "and {press} for steady, who presses."
)
_CLASSES = N_("Alone, on average over the foes, {strongest} wins {high} and {weakest} {low} under {policy}.")
_WORDS = {
    "hopeless": _Words(
        N_("The fight is all but hopeless."),
        N_("The best policy tried, {size.policy}, wins {size}."),
        N_("The best policy, {size.policy}, then wins {size}."),
    ),
    "stalemate": _Words(
        N_("The fight can stall."),
        N_("Under {size.policy}, {size} of fights are still undecided after {limit} exchanges."),
        N_("The most left undecided is then {size}, under {size.policy}."),
    ),
    "position route": _Words(
        N_("Position gets round toughness."),
        N_(
            "Against foes {times} times as tough, {by_position.policy} corners them and still wins {by_position}; "
            "the best policy that only trades blows, {by_harm.policy}, wins {by_harm}."
        ),
        _THE_GAP,
    ),
    "immune": _Words(
        N_("Armour stops plain hits."),
        N_("It stops {size} of the hits of a ZTEČ in which nobody presses, covers or is hurt: {pairs}."),
        _THE_SHARE,
    ),
    "one blow": _Words(
        N_("A miss can take a foe out."),
        N_("A missed ZTEČ still takes out an unhurt foe {size} of the time: {pairs}."),
        _THE_SHARE,
    ),
    "mutual falls": _Words(
        N_("Both sides often fall together."),
        N_("Under {size.policy}, {size} of fights end with everyone out; the most is {most}, under {most.policy}."),
        N_("That share is then {size} under {size.policy}."),
    ),
    "death spiral": _Words(
        N_("Heavy wounds breed more."),
        N_("Without trauma, the chance to win under {size.policy} would be higher by {size}."),
        _THE_GAP,
    ),
    "never needed": _Words(
        N_("Best play hardly needs “{choice}” in this fight."),
        N_("Forbidding “{choice}” costs best play {size}."),
        _THE_LOSS,
    ),
    "always taken": _Words(
        N_("Best play hardly needs any rival of “{choice}” in this fight."),
        N_("Forbidding all rivals of “{choice}” costs best play {size}."),
        _THE_LOSS,
    ),
    "foregone": _Words(
        N_("Best play all but settles this fight."),
        N_("Best play wins {size}, which says nothing about which options are needed."),
    ),
    "price": _Words(
        N_("The price of a NEPŘÍJEMNOST."),
        N_(
            "Think of each NEPŘÍJEMNOST as a fine: if it is half of a win, two of them cancel a win. "
            "Choosing one stops paying once the fine is {size} of a win. That rests on its assumed effects."
        ),
    ),
    "play beats stat": _Words(
        N_("How you play matters more than +1."),
        N_(
            "{low.metric} runs from {low} under {low.policy} to {high} under {high.policy}, "
            "while +1 to every hero's main stat (or MAG pool) moves it by {gain} under {gain.policy}."
        ),
    ),
    "stat is the best buy": _Words(N_("+1 to the stat is worth more than a point of gear."), _BUYS),
    "weapon is the best buy": _Words(N_("+1 weapon is worth more than +1 to the stat."), _BUYS),
    "armour is the best buy": _Words(N_("+1 armour is worth more than +1 to the stat."), _BUYS),
    "cover beats press": _Words(N_("Cover beats pressing."), _STRONG_HITS, _THE_GAP),
    "press beats cover": _Words(N_("Pressing beats cover."), _STRONG_HITS, _THE_GAP),
    "gm sway": _Words(
        N_("The GM's habits move the odds."),
        N_("{gentle.metric} is {gentle} with a gentle GM and {harsh} with a harsh one, under {gentle.policy}."),
    ),
    "classes apart": _Words(N_("The heroes are more than 10 points apart."), _CLASSES, _THE_GAP),
    "classes close": _Words(N_("The heroes are within 10 points of each other."), _CLASSES),
}
_WHERE = {
    "reverses": N_("The opposite holds with: {settings}."),
    "fails": N_("It fails, or is too small to matter, with: {settings}."),
    "undecided": N_("It cannot be told with: {settings}."),
    "never used": N_("It is never used with: {settings}."),
    "not run": N_("It could not be run with: {settings}."),
}


def claim_words(finding: Finding) -> str:
    if finding.level == "near miss":
        return say("Near a fault ({check}).", check=term("check", finding.claim))
    claim = say(_WORDS[finding.claim].claim, **finding.facts)
    if finding.level == "pattern" and not is_chance(finding.size.metric):
        claim = say("Judged by {metric} alone: {claim}", metric=finding.size.metric, claim=claim)
    return claim


def evidence_words(finding: Finding) -> str:
    return say(_WORDS[finding.claim].evidence, size=finding.size, **finding.facts)


def advice_words(finding: Finding) -> str:
    """Only what was tried, with what it did and what else it moved."""
    if not (advice := finding.advice):
        return say("Remedies tried without much effect: {count}.", count=finding.remedies_tried) * bool(
            finding.remedies_tried
        )
    sentences = [say("Tried: {edits}.", edits=advice.edits)]
    if advice.size:
        sentences.append(say(_WORDS[finding.claim].left, size=advice.size))
    sentences.append(_("That ends the finding.") if advice.cures else _("That does not end the finding."))
    costs = [
        f"{move.before.fight} – " * (move.before.fight != finding.fight) + move_words(move) for move in advice.costs
    ]
    elsewhere = _("Elsewhere, {costs}.", costs="; ".join(costs)) if costs else _("Nothing else tried moves noticeably.")
    return " ".join([*sentences, elsewhere])


def _settings(attempts: list[Attempt]) -> str:
    by_assumption: dict[str, list[str]] = {}
    for attempt in attempts:
        by_assumption.setdefault(attempt.assumption, []).append(setting_words(attempt))
    return "; ".join(f"{term('assumption', name)} ({', '.join(own)})" for name, own in by_assumption.items())


def standing_words(finding: Finding) -> str:
    """Where it was tried, and where it failed or reversed."""
    tests = finding.tests
    held = sum(attempt.verdict == "holds" for attempt in tests)
    standing = N_("That holds under {held} of {tried} other assumptions.")
    if finding.is_shortlisted:
        standing = N_("That holds under {held} of the {tried} other assumptions that move this fight most.")
    sentences = [say(standing, held=held, tried=len(tests))] * bool(tests)
    for verdict, template in _WHERE.items():
        if own := [attempt for attempt in tests if attempt.verdict == verdict]:
            sentences.append(_(template, settings=_settings(own)))
    return " ".join(sentences)


def finding_text(finding: Finding) -> str:
    parts = (claim_words(finding), evidence_words(finding), standing_words(finding), advice_words(finding))
    return " ".join(filter(None, parts))
