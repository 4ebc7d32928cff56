"""A result on one screen."""

from collections.abc import Mapping

from dracak.engine.estimates import Estimate
from dracak.engine.metrics import CHANCES, CampaignResult, Metrics
from dracak.present import figures
from dracak.present.abilities import Words
from dracak.present.assumed import assumptions
from dracak.present.inert import inert_words
from dracak.present.listing import Listing
from dracak.present.page import Part, as_html, aside, caution, heading
from dracak.present.terminal import as_text
from dracak.present.terms import policy, term
from dracak.results.result import Found, Result
from dracak.rules import RULES_VERSION
from dracak.scenario.ability_checks import every_ability
from dracak.scenario.fights import named_scenes, title_of
from dracak.translation import _, ngettext

_MOST_ROWS = 60
_ALWAYS_SHOWN = ("win", "mutual", "loss", "hero_out", "exchanges", "dealt", "taken", "complications")


def fights_to_out(campaign: CampaignResult) -> str:
    mean = figures.told(figures.figure_of(campaign.fights_to_out, "fights_to_out"))
    return _("at least {mean}", mean=mean) if campaign.at_least else mean


def _cells(figure: Estimate, metric: str) -> tuple[str, str]:
    return figures.value_and_interval(figures.figure_of(figure, metric))


def summary(result: Result) -> list[Part]:
    scenario = result.scenario
    method = (
        _("Exact odds")
        if result.fights is None
        else ngettext("{count} fight, seed {seed}", "{count} fights, seed {seed}", result.fights, seed=result.seed)
    )
    parts: list[Part] = [
        heading(title_of(scenario)),
        aside(_("{method}; policy: {policy}", method=method, policy=policy(scenario.policy_label))),
    ]
    parts += [caution(line) for line in inert_words(scenario)]
    if result.versions.rules != RULES_VERSION:
        outdated = _(
            "These figures follow rules version {saved}, not today's {version}. Run the scenario again for today's.",
            saved=result.versions.rules,
            version=RULES_VERSION,
        )
        parts.append(caution(outdated))
    if result.encounters:
        parts += ["", _encounters(result.encounters)]
    if len(scenario.scenes) > 1:
        parts += ["", heading(_("In detail, only the first fight: {name}", name=next(iter(named_scenes(scenario)))))]
    shown = [name for name, figure in result.metrics.items() if figure.value > 1e-12 or name in _ALWAYS_SHOWN]
    if sum(hero.count for hero in scenario.heroes) == 1 and "flawless" in shown:
        shown.remove("flawless")
    for header, is_chance in ((_("How it ends"), True), (_("In one fight, on average"), False)):
        rows = ((term("metric", name), *_cells(result[name], name)) for name in shown if (name in CHANCES) == is_chance)
        parts += ["", Listing("", (header, " ", _("95 % interval")), list(rows))]
    parts += _skilled(result)
    if "abilities" in result.table_names:
        parts += _abilities(result)
    if result["unfinished"].value >= 0.001:
        stalemate = _(
            "Stalemate: {share} of fights are still undecided when max_exchanges ({limit}) runs out.",
            share=figures.percent(result["unfinished"]),
            limit=scenario.max_exchanges,
        )
        parts += ["", caution(stalemate)]
    if result.campaign:
        parts += ["", *_campaign(result.campaign)]
        parts += [aside(_in_the_campaign(found)) for found in filter(None, [result.skilled_in_the_campaign])]
    if result.examples:
        parts += [
            "",
            _(
                "To replay: the shortest fight is no. {shortest}, the longest {longest}, the worst {worst}.",
                **result.examples,
            ),
        ]
    grounds = _("These figures hold for this policy; others can differ widely. Assumed:")
    return [*parts, "", aside(grounds), *(aside(f"- {line}") for line in assumptions(scenario))]


def _how_found(found: Found) -> str:
    if found.method == "exact":
        return _("Skilled play here is exact best play.")
    if found.method == "named":
        return _("Skilled play here is {policy}, which beat the play that was found.", policy=policy(found.policy))
    return _(
        "Skilled play here was learned from {exchanges} simulated exchanges, and may fall a little short of the best.",
        exchanges=figures.number(found.exchanges, 0),
    )


def _skilled(result: Result) -> list[Part]:
    if not result.skilled:
        return []
    lines = [_how_found(result.skilled)]
    if wins := sorted(result.named_policies.items(), key=lambda entry: entry[1].value):
        (worst, low), (best, high) = wins[0], wins[-1]
        lines.append(
            _(
                "The named policies win from {low} under {worst} to {high} under {best}.",
                low=figures.estimate(low, "win"),
                worst=policy(worst),
                high=figures.estimate(high, "win"),
                best=policy(best),
            )
        )
    return ["", *lines]


def _in_the_campaign(found: Found) -> str:
    """The figures of one fight are of heroes who have no other to think of."""
    if found.method == "named":
        return _("In the campaign they play {policy}, which lasts longest.", policy=policy(found.policy))
    if found.only_lasts:
        return _("In the campaign they play only to last, so its first fight may go otherwise than the one above.")
    return _("In the campaign they spare themselves, so its first fight may go otherwise than the one above.")


def _abilities(result: Result) -> list[Part]:
    if not result.source.is_quick:
        return ["", aside(_("The table abilities has how often each is used."))]
    words, uses = Words(every_ability(result.scenario)), result.abilities
    rows = [
        (f"{owner}: {words.word(ability)}", *_cells(Estimate(*figure), "complications"))
        for owner, _side, ability, *figure in uses.head(_MOST_ROWS).itertuples(index=False)
    ]
    more = [aside(_("Rows shown: {shown} of {rows}. The table has them all.", shown=len(rows), rows=len(uses)))]
    listing = Listing("", (_("Uses in one fight"), " ", _("95 % interval")), rows)
    return ["", listing, *more * (len(uses) > len(rows))] if rows else []


def _encounters(encounters: Mapping[str, Metrics]) -> Listing:
    shown = ["win", "hero_out", "exchanges", "taken"]
    shown += ["unfinished"] * any(metrics["unfinished"].value >= 0.001 for metrics in encounters.values())
    rows = ([name, *(figures.estimate(own[metric], metric) for metric in shown)] for name, own in encounters.items())
    return Listing("", [_("Encounter, met unhurt"), *(term("metric", metric) for metric in shown)], list(rows))


def _campaign(campaign: CampaignResult) -> list[Part]:
    last = len(campaign.survival)
    median = f"{campaign.median.value:.0f}" if campaign.median else f"> {last}"
    if campaign.median and not campaign.median.is_exact:
        median += f" ({campaign.median.low:.0f}–{campaign.median.high:.0f})"
    milestones = [fights for fights in (1, 2, 3, 5, 10, 20, 50) if fights < last] + [last]
    told = [
        n
        for place, n in enumerate(milestones)
        if not place or campaign.survival[milestones[place - 1] - 1].value >= 0.001
    ]
    rows = ((str(fights), *_cells(campaign.survival[fights - 1], "win")) for fights in told)
    return [
        heading(_("Fights to VYŘAZENÍ: mean {mean}, median {median}", mean=fights_to_out(campaign), median=median)),
        Listing("", (_("After fight"), _("Nobody out yet"), _("95 % interval")), list(rows)),
    ]


def summary_text(result: Result) -> str:
    return as_text(summary(result))


def summary_html(result: Result) -> str:
    return as_html(summary(result))
