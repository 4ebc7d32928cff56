"""A study's answer, notes and suggestions, with its variants and paths in words."""

from dracak.present.change_words import change_words, path_words
from dracak.present.findings import advice_words, claim_words
from dracak.present.sentences import say
from dracak.present.statements import all_worded, worded
from dracak.studies.study import About, Statement, Suggestion
from dracak.translation import N_, _, current

_SUGGESTED = {
    "tune yes": N_("{change}. Then {figures} (policy: {policy}), which meets the target."),
    "tune too close": N_("{change}. Then {figures} (policy: {policy}), too close to the target to call."),
    "tune cut off": N_("{change}. Then {figures} (policy: {policy}), in a run that was cut off."),
    "tune no": N_("{change}. Then {figures} (policy: {policy}), which comes nearest but misses the target."),
    "balance": N_("{change}. The gap between the heroes in {gap.metric} is then {gap} (policy: {gap.policy})."),
    "lines": N_("Have the heroes follow these lines. They then win {win}, and a hero goes out in {hero_out}."),
    "bonuses": N_("{bonuses}. The widest gap between the classes is then {gap}."),
    "rule": N_("Set stats by another rule ({rule}). The gap between builds is then {gap}."),
}
_STAND_INS = {"hero": N_("Hero"), "foe": N_("foe"), "danger": N_("the first danger")}
"""For those who have no name."""


def variant_words(about: About, label: str, with_old: bool = False, with_names: bool = True) -> str:
    """A label that the study made out of paths. Any other is the designer's own, or a policy's, and stays."""
    # The name of a fight may follow it.
    own = label if label in about.variants else next((k for k in about.variants if label.startswith(f"{k}: ")), None)
    if own is None:
        return label
    name, scenario, changes = about.variants[own]
    words = change_words(scenario, changes, with_old=with_old, with_names=with_names)
    return (f"{name} ({words})" if name else words) + label.removeprefix(own)


def _without_paths(about: About, statement: Statement) -> Statement:
    def quoted(label: str) -> str:
        words = variant_words(about, label)
        return label if words == label else _("“{edits}”", edits=words)

    facts = dict(statement.facts)
    if "variants" in facts:
        facts["variants"] = tuple(map(quoted, facts["variants"]))
    facts |= {end: quoted(facts[end]) for end in ("first", "last") if end in facts}
    if "path" in facts and about.scenario:
        facts["path"] = _("“{edits}”", edits=path_words(about.scenario, facts["path"]))
    return statement._replace(facts=facts)


def answer(about: About) -> str:
    return all_worded(_without_paths(about, statement) for statement in about.conclusions)


def note(remark: Statement) -> str:
    stand_ins = {role: _(_STAND_INS[name]) for role, name in remark.facts.get("stand_ins", {}).items()}
    return worded(remark._replace(facts={**remark.facts, **stand_ins}))


def suggestion_words(suggestion: Suggestion) -> str:
    what, facts, _policies, fight = suggestion.statement
    if what == "advice":
        words = f"{claim_words(facts['finding'])} {advice_words(facts['finding'])}"
    elif "scenario" in facts:
        change = change_words(facts["scenario"], suggestion.changes, with_old=True)
        words = say(_SUGGESTED[what], change=change, **facts)
    else:
        words = say(_SUGGESTED[what], **facts)
    fight = suggestion.czech_title if current() == "cs" else fight
    return f"{fight} – {words}" if fight else words
