"""Every study as tables of words, for a terminal, a notebook or a page."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from dracak.present import figures
from dracak.present.assumed import moved_bands
from dracak.present.change_words import path_words, values_words
from dracak.present.games.listings import KINDS as GAME_KINDS
from dracak.present.games.listings import listings_of
from dracak.present.line_words import how_to_follow, party_header, party_rows
from dracak.present.listing import Listing
from dracak.present.plan_words import plan_in_words
from dracak.present.sentences import setting_words
from dracak.present.study_parts import figures_in, parts_of
from dracak.present.study_words import note, variant_words
from dracak.present.terms import choice, improvement, policy, term
from dracak.studies.findings.records import Attempt
from dracak.studies.lineups import counted
from dracak.studies.study import Study
from dracak.studies.weights import AS_WRITTEN
from dracak.translation import _

_MOST_ROWS, _PLAN_ROWS = 60, 15
_MAY_BE_LONG = ("sweep", "tune", "compare")
_SWEEP_METRICS = ("win", "mutual", "hero_out", "exchanges", "complications", "fights_to_out")

Columns = Iterable[tuple[str, Iterable[str]]]
"""Each as its header and its cells."""


def _listing(words: Columns, numbers: Columns = (), caption: str = "") -> Listing:
    """A column with nothing in it is left out."""
    texts, rest = (
        [(header, own) for header, cells in columns if any(own := list(cells))] for columns in (words, numbers)
    )
    rows = zip(*(cells for _header, cells in (*texts, *rest)), strict=True)
    return Listing(caption, [header for header, _cells in (*texts, *rest)], [*map(list, rows)], len(texts))


def _cells(study: pd.DataFrame, name: str = "", **facts: Any) -> list[str]:
    return [*map(figures.cell, figures_in(study, name, **facts))]


def _once(cells: Iterable[str]) -> list[str]:
    """Blank where it would repeat the row above."""
    cells = list(cells)
    return [cell * (cell != above) for above, cell in zip(["", *cells], cells, strict=False)]


def _in_units(header: str, metric: str) -> str:
    return _("{what}, in points", what=header) if figures.is_chance(metric) else header


def _verdicts(verdicts: Iterable[str]) -> list[str]:
    return [term("verdict", verdict) for verdict in verdicts]


def _by_policy(study: pd.DataFrame, labels: Mapping[str, Iterable[str]], cells: list[str], caption: str) -> Listing:
    """With a column for each policy."""
    rows: dict[tuple[str, ...], dict[str, str]] = {}
    for row, own, cell in zip(zip(*labels.values(), strict=True), study.policy, cells, strict=True):
        rows.setdefault(row, {}).setdefault(own, cell)
    words = zip(labels, zip(*rows, strict=True), strict=False)
    numbers = ((policy(name), [own.get(name, "") for own in rows.values()]) for name in dict.fromkeys(study.policy))
    return _listing(words, numbers, caption)


def _under_each_policy(metric: str) -> str:
    return _("{metric} under each policy.", metric=term("metric", metric))


def _compare(study: Study) -> Iterator[Listing]:
    metric, of_policies = study.about.metric, (study.variant == study.policy).all()
    variants = [policy(variant_words(study.about, label)) for label in study.variant]
    words = [(_("Policy"), _once(map(policy, study.policy)))] + [(_("Variant"), variants)] * (not of_policies)
    numbers = [
        (term("metric", metric), _cells(study)),
        (_in_units(_("Against the best"), metric), _cells(study, "difference", form="change")),
    ]
    yield _listing([*words, (_("Verdict"), _verdicts(study.verdict))], numbers)


def _metrics(study: Study, wanted: Iterable[str]) -> Columns:
    names = (name for name in wanted if f"{name}_kind" in study and study[name].notna().all())
    return [(term("metric", name), _cells(study, name, metric=name, unused=False)) for name in names]


def unused_words(study: Study) -> list[str]:
    """For each row of a sweep, what it varies and never uses."""
    scenario = study.about.scenario
    assert scenario
    names = {path: path_words(scenario, path) for path in study.about.varied}
    return ["; ".join(name for path, name in names.items() if f", {path}, " in f", {own}, ") for own in study.unused]


def _sweep(study: Study) -> Iterator[Listing]:
    about = study.about
    assert about.scenario
    words: list[tuple[str, Iterable[str]]] = [
        (path_words(about.scenario, path), values_words(about.scenario, path, study[path].tolist()))
        for path in about.varied
        if path != "policy"
    ]
    if "policy" in about.varied or study.policy.nunique() > 1:
        words.append((_("Policy"), [*map(policy, study.policy)]))
    # The answer says what no row uses.
    words += [(_("Never used"), unused_words(study))] * (study.unused.nunique() > 1)
    # Chances and counts side by side would be too wide. The metric that was asked for comes first.
    wanted = dict.fromkeys((about.metric, *_SWEEP_METRICS))
    for of_chances in dict.fromkeys(map(figures.is_chance, wanted)):
        yield _listing(words, _metrics(study, (name for name in wanted if figures.is_chance(name) == of_chances)))


def _tune(study: Study) -> Iterator[Listing]:
    study = study.drop_duplicates("set")  # Each side has a row for no change.
    changes = [variant_words(study.about, typed, with_old=True) for typed in study.set]
    words = [(_("Change"), changes), (_("Meets the target"), _verdicts(study.meets))]
    yield _listing(words, _metrics(study, study.columns))


def _step(change: str, level: int, is_current: bool) -> str:
    if pd.isna(level):
        return improvement(change)
    step = f"{change} {figures.number(level, 0, signed=True)} → {figures.number(level + 1, 0, signed=True)}"
    return _("{step} (now)", step=step) if is_current else step


def _weights(study: Study) -> Iterator[Listing]:
    never_rolled = study.groupby("change")["unused"].transform("all") & study.level.notna()
    for fight, own in study[~never_rolled].groupby("fight", sort=False):
        cells = [
            _("{gain}, may be nothing", gain=figures.cell(gain))
            if gain.is_tie and gain.kind == "estimate"
            else figures.cell(gain)
            for gain in figures_in(own, form="change")
        ]
        caption = _("The fight as written.") if fight == AS_WRITTEN else _("With the foes changed to even the odds.")
        yield _by_policy(own, {_("Improvement"): map(_step, own.change, own.level, own.current)}, cells, caption)


def _exchange(study: Study) -> Iterator[Listing]:
    """Policies that pick alike in a move share a table."""
    means = ["dealt", "taken", "complications"]
    for move, of_move in study.groupby("move", sort=False):
        alike: dict[bytes, list[str]] = {}
        for label, rows in of_move.groupby("policy", sort=False):
            alike.setdefault(rows[means].round(9).to_numpy().tobytes(), []).append(str(label))
        for labels in alike.values():
            own = of_move[of_move.policy == labels[0]]
            stats = [(_("Stat"), [figures.number(stat, 0, signed=True) for stat in own.stat])]
            bands = [(term("band", b), [figures.percent(round(c, 12)) for c in own[b]]) for b in study.about.varied]
            counts = [(term("metric", mean), [figures.number(count, 2) for count in own[mean]]) for mean in means]
            caption = _("{method}; policy: {policy}", method=term("move", str(move)), policy=policy(", ".join(labels)))
            yield _listing(stats, bands + counts, caption)


def _robustness(study: Study) -> Iterator[Listing]:
    metric, is_change = study.about.metric, bool(study.about.varied)
    settings = (Attempt(name, setting, None, "holds") for name, setting in study[["assumption", "setting"]].values)
    assumptions = _once(term("assumption", name) for name in study.assumption)
    words = [(_("Assumption"), assumptions), (_("Setting"), [policy(setting_words(each)) for each in settings])]
    words += [(_("Still holds"), _verdicts(study.holds))] if "holds" in study else []
    size = _in_units(_("Effect of the change"), metric) if is_change else term("metric", metric)
    swings = figures_in(study, "swing", form="size", unused=False)
    firsts = zip(swings, assumptions, study.assumption, strict=True)
    numbers = [
        (size, _cells(study, form="change" if is_change else "level")),
        (
            _in_units(_("How far the assumption moves it"), metric),
            [figures.brief(swing) * (bool(first) and name != AS_WRITTEN) for swing, first, name in firsts],
        ),
    ]
    yield _listing(words, numbers)


def bonus_words(study: Study) -> list[str]:
    """For each hero of a balance."""
    return [variant_words(study.about, hero, with_old=True, with_names=False) for hero in study.hero]


def _balance(study: Study) -> Iterator[Listing]:
    words = [(_("Hero"), list(study.hero)), (_("Change"), bonus_words(study))]
    numbers = [(_("Before"), _cells(study, "before")), (_("After"), _cells(study))]
    yield _listing(words, numbers, term("metric", study.about.metric))


def _choices(study: Study) -> Iterator[Listing]:
    numbers = [
        (term("metric", "win"), _cells(study, "win", unused=False)),
        (_in_units(_("What is lost"), "win"), _cells(study, form="size")),
    ]
    yield _listing([(_("Forbidden"), map(choice, study.forbidden))], numbers)


def _plan(study: Study) -> Iterator[Listing]:
    told = plan_in_words(study.head(4 * _PLAN_ROWS)).head(_PLAN_ROWS)
    words = [(_("Situation"), list(told.situation)), (_("What to do"), list(told.advice))]
    visits = [figures.number(visits, 2) for visits in told.visits]
    yield _listing(words, [(_("Times in one fight"), visits)], _("What good play does in the commonest situations."))


def _audit(study: Study) -> Iterator[Listing]:
    levels = [term("verdict", level) for level in study.level]
    checks = [term("check", check) for check in study.check]
    yield _listing([(_("Verdict"), levels), (_("Check"), checks), (_("Finding"), map(str, study.finding))])


def _matrix(study: Study) -> Iterator[Listing]:
    labels = {_("Heroes"): study.heroes, _("Foes"): map(counted, study.foe, study["count"])}
    yield _by_policy(study, labels, _cells(study), _under_each_policy(study.about.metric))


def _bounds(study: Study) -> Iterator[Listing]:
    gms = [term("gm", gm) for gm in study.gm]
    yield _by_policy(study, {_("GM"): gms}, _cells(study), _under_each_policy("win"))


_LAYOUTS: dict[str, Callable[[Study], Iterator[Listing]]] = {
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
    "weights": _weights,
    "exchange": _exchange,
    "plan": _plan,
    "audit": _audit,
    "robustness": _robustness,
    "balance": _balance,
    "choices": _choices,
    "matrix": _matrix,
    "bounds": _bounds,
}


def has_listings(study: Study) -> bool:
    """A table that pandas has given other columns, or made a mask of, is no longer what the study made."""
    is_known = study.about.kind in (*_LAYOUTS, *GAME_KINDS)
    return is_known and set(study.columns) == set(study.about.columns) and not (study.dtypes == "bool").all()


def _parts(study: Study) -> dict[str, Study]:
    return {} if study.empty or study.about.kind in GAME_KINDS else parts_of(study, "encounter", "metric")


def listings(study: Study) -> list[Listing]:
    """Any study's tables, in the current language. A cell may have several lines. `captions` has the notes on them."""
    about = study.about.shown
    if about.kind in GAME_KINDS:
        return listings_of(study)
    found = [
        Listing(plan.fight * (len(about.plans) > 1), party_header(), party_rows(plan.party), 3) for plan in about.plans
    ]
    for title, part in _parts(study).items():
        shown = Study.of(part.head(_MOST_ROWS), part.about) if about.kind in _MAY_BE_LONG else part
        # The caption of a matrix names its metric.
        title = title * (about.kind != "matrix")
        for each in _LAYOUTS[about.kind](shown):
            found.append(replace(each, caption=" – ".join(filter(None, (title, each.caption)))))
    return [each for each in found if each.rows]


def _legend(study: Study) -> Iterator[str]:
    about = study.about
    if about.kind == "weights":
        yield _(
            "Each figure is what the improvement adds to {metric}, under the policy of its column. "
            "Stats that are never rolled are left out.",
            metric=term("phrase", about.metric),
        )
    if about.kind in ("weights", "compare", "robustness", "choices") and figures.is_chance(about.metric):
        yield _("Differences of chances are in percentage points: from 60 % to 65 % is 5 points.")
    if about.kind == "sweep" and "fights_to_out" in study and study.encounter.nunique() > 1:
        yield _("Fights to VYŘAZENÍ are of the whole campaign, so each encounter's table has the same ones.")
    if about.kind == "exchange" and about.scenario:
        yield from moved_bands(about.scenario)
    if about.plans:
        yield how_to_follow()
    if about.kind in _MAY_BE_LONG and (cut := sum(max(0, len(part) - _MOST_ROWS) for part in _parts(study).values())):
        yield _("Rows shown: {shown} of {rows}. A saved table has them all.", shown=len(study) - cut, rows=len(study))


def captions(study: Study) -> list[str]:
    """What goes under the `listings`: how to read them, and how the figures were got."""
    return [*_legend(study), *(note(remark) for remark in study.about.shown.remarks if remark.what != "try with")]
