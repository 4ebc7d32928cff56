"""A verdict claims no more than its figures show: not from a run cut short, a part left out, or a stand-in."""

import json
import shlex
from math import inf

import openpyxl
import pytest
from matplotlib.figure import Figure

import dracak
from dracak.cli import studies  # noqa: F401
from dracak.cli.console import changes_of
from dracak.cli.options import app
from dracak.engine.estimates import chance
from dracak.present.figures import estimate
from dracak.present.findings import evidence_words
from dracak.present.report.building import compose
from dracak.present.report.document import Card, Listing
from dracak.present.report.preface import who_fights
from dracak.present.report.rolls import one_roll
from dracak.present.report.subject import Subject
from dracak.present.study_text import study_text
from dracak.present.terminal import as_text
from dracak.studies.findings.examining import Examiner
from dracak.studies.findings.patterns import Patterns, about_classes
from dracak.studies.gear import clash
from dracak.studies.runner import running
from support import DUEL, refusal, run

QUICKLY = {"seed": 1, "workers": 1, "fights": 3000}
WALL = {"name": "Wall", "weapon": 2, "armour": 1, "endurance": 800}
GOLEM = {"name": "Golem", "weapon": 4, "armour": 9, "endurance": 50, "worst_position": "even"}
PIT_THEN_GOLEM = {
    "heroes": ["valecnik"],
    "campaign": {
        "encounters": [{"title": "Pit", "script": [{"danger": {"harm": 1}}]}, {"title": "Golem", "foes": [GOLEM]}]
    },
}
GUARDED = dracak.load("duel", {"policy": "guarded"})
PARTY = dracak.load("party", {"policy": "guarded"})
IMMORTAL = {"heroes.0.armour": 9, "gm.hard_moves": {"harm": 1}}


def solved(source, changes=None, metric="win"):
    return dracak.solve(dracak.load(source, changes))[metric].value


def plain(text):
    return text.replace("\xa0", " ")


def chart_words(study):
    ax = Figure().add_subplot()
    study.chart(ax)
    return plain(" ".join(text.get_text() for text in ax.figure.findobj(lambda each: hasattr(each, "get_text"))))


def report_on(source, against=None, changes=None):
    return compose([source], against, changes or {}, **QUICKLY)


def section(document, words):
    return next(each for each in document.parts[0].sections if words in each.question)


def cards(document):
    return {block.claim: block for block in document.parts[0].sections[0].blocks if isinstance(block, Card)}


class TestRunsThatAreCutOff:
    def test_a_campaign_is_followed_past_max_fights(self):
        armours = {"heroes.0.armour": "1..3"}
        best = dracak.tune(GUARDED, "fights_to_out>=40", armours).iloc[0]
        assert (best["heroes.0.armour"], best.meets, best.fights_to_out_kind) == (2, "yes", "exact")
        assert best.fights_to_out == pytest.approx(100.1, abs=0.05)
        assert set(dracak.tune(GUARDED, "fights_to_out=26", armours).meets) == {"no"}

    def test_a_simulated_one_too(self):
        study = dracak.tune(GUARDED, "fights_to_out>=40", {"heroes.0.armour": [2]}, engine="simulate", **QUICKLY)
        assert study.meets[0] == "yes"
        assert study.fights_to_out_low[0] < 100.14 < study.fights_to_out_high[0] < 110

    def test_listed_encounters_come_to_the_same_as_one_that_repeats(self):
        twice = {"heroes.0.armour": 2, "campaign.encounters": [{"foes": ["orc"]}] * 2, "campaign.max_fights": 5000}
        assert solved(GUARDED, twice, "fights_to_out") == pytest.approx(100.14, abs=0.005)

    def test_two_long_campaigns_are_not_called_balanced(self):
        tough = [
            {"use": "valecnik", "name": name, "armour": 3, "stats": {"SIL": stat}}
            for name, stat in (("A", 2), ("B", 3))
        ]
        study = dracak.balance(GUARDED, heroes=tough, within=3, bonuses={"attack": [0]}, metric="fights_to_out")
        means = [solved(GUARDED, {"heroes": [hero], "campaign.max_fights": 10_000}, "fights_to_out") for hero in tough]
        assert study.value[0] == pytest.approx(means[0])
        assert min(means) > 100
        assert study.about.answer.startswith("Under guarded, no bonuses tried bring them within 3.0.")

    def test_a_sweep_has_no_false_plateau_and_marks_what_is_still_cut(self, tmp_path):
        scenario = dracak.load(GUARDED, {"gm.hard_moves": {"harm": 1}})
        study = dracak.sweep(scenario, {"heroes.0.armour": [2, 9]}, metric="fights_to_out")
        assert list(study.fights_to_out_kind) == ["exact", "at least"]
        assert (study.fights_to_out[0] > 30, study.fights_to_out_low[1], study.fights_to_out_high[1]) == (
            True,
            10_000,
            inf,
        )
        assert "≥ 10,000" in plain(as_text(study_text(study)))
        assert "only a bound" in chart_words(study)
        row = json.loads(study.save(tmp_path / "a.json").read_text(encoding="utf-8"))["rows"][1]
        assert (row["fights_to_out_kind"], row["fights_to_out_high"]) == ("at least", None)
        assert "at least" in study.save(tmp_path / "a.csv").read_text(encoding="utf-8")
        assert "at least" in [cell.value for cell in openpyxl.load_workbook(study.save(tmp_path / "a.xlsx")).active[3]]

    def test_a_bound_decides_only_what_a_bound_can(self):
        immortal = dracak.load(GUARDED, IMMORTAL)
        stay = {"heroes.0.armour": [9]}
        assert dracak.tune(immortal, "fights_to_out>=500", stay).meets[0] == "yes"
        assert dracak.tune(immortal, "fights_to_out<=500", stay).meets[0] == "no"
        assert dracak.tune(immortal, "fights_to_out=10000", stay).meets[0] == "cut off"
        ranked = dracak.compare(immortal, vary={"heroes.0.weapon": "2,3"}, metric="fights_to_out", policies="guarded")
        assert set(ranked.verdict) == {"undecided"}

    def test_long_fights_are_played_to_their_end(self):
        crowd = {"policy": "steady", "heroes": [{"use": "valecnik", "armour": 9, "count": 6}], "foes": [WALL]}
        crowd["gm"] = {"hard_moves": {"harm": 1}}
        study = dracak.compare(crowd, vary={"heroes.0.weapon": "2,3"}, policies="steady", **QUICKLY)
        assert (list(study.value), set(study.verdict)) == ([1, 1], {"tie"})
        assert "max_exchanges, it was raised" in " ".join(study.about.notes)

    def test_a_true_stalemate_is_no_bound_on_winning_but_is_one_on_length(self):
        stuck = dracak.sweep(dracak.load(DUEL, IMMORTAL), {"foes.0.armour": [9]}).iloc[0]
        assert (stuck.win, stuck.win_kind, stuck.exchanges_kind) == (0, "exact", "at least")

    def test_a_limit_that_is_asked_about_stays_as_it_is(self):
        study = dracak.sweep(DUEL, {"max_exchanges": [2, 1000]})
        assert list(study.win) == pytest.approx([solved(DUEL, {"max_exchanges": 2}), solved(DUEL)])
        assert list(study.win_kind) == ["at least", "exact"]
        assert study.win_high[0] >= study.win[1]


class TestAllOfTheInputIsUsed:
    def test_a_seventh_foe_counts_as_it_does_in_tune(self):
        foes = [{"use": "goblin", "name": f"Goblin {letter}"} for letter in "ABCDEF"] + ["dragon"]
        scenario = dracak.load({"heroes": ["valecnik", "hranicar"], "foes": foes})
        tuned = dracak.balance(scenario, bonuses={"attack": [0]}).set_index("hero").before
        assert tuned.max() < 6 / 7 + 0.01
        with running(**QUICKLY) as runner:
            measure = about_classes(runner, scenario.vary({"foes.0": "orc"}))[0].measure(
                scenario.vary({"foes.0": "orc"})
            )
        with_orc = dracak.balance(scenario.vary({"foes.0": "orc"}), bonuses={"attack": [0]}).before
        assert [measure.facts["low"].value, measure.facts["high"].value] == pytest.approx(sorted(with_orc))

    def test_each_encounter_is_shown_by_name(self, tmp_path):
        for result in (dracak.solve(PIT_THEN_GOLEM), dracak.simulate(PIT_THEN_GOLEM, 500, seed=1)):
            assert {name: own["win"].value for name, own in result.encounters.items()} == {"Pit": 1, "Golem": 0}
            assert result.to_dict()["encounters"]["Golem"]["hero_out"]["value"] == 1
            assert "only the first fight: Pit" in repr(result)
            assert any(line.startswith("Golem") for line in repr(result).splitlines())
            assert dracak.open_result(result.save(tmp_path / "result.json")).encounters == result.encounters

    def test_each_encounter_is_audited(self):
        study = dracak.audit(PIT_THEN_GOLEM)
        found = study[study.level == "fault"]
        assert set(zip(found.encounter, found.check, strict=True)) == {("Golem", "hopeless"), ("Golem", "immune")}
        assert study.about.answer == "Pit – No faults found. Golem – 2 faults found."
        assert "campaign.encounters.1.foes.0" not in " ".join(study[study.encounter == "Pit"].advice)

    def test_each_encounter_is_in_the_report(self):
        document = report_on(PIT_THEN_GOLEM)
        listing = next(block for block in section(document, "verdict").blocks if isinstance(block, Listing))
        assert [plain(" ".join(row[:3])) for row in listing.rows] == ["Pit 100 % 0 %", "Golem 0 % 100 %"]
        assert "Golem – The fight is all but hopeless." in cards(document)
        assert section(document, "end?").scope == "Encounter: Golem"
        assert "Golem – Golem" in [row[0] for row in document.preface[0].rows]

    @pytest.mark.parametrize(
        "study", [dracak.compare, dracak.bounds, dracak.choices, dracak.plan, dracak.robustness, dracak.weights]
    )
    def test_each_encounter_is_in_every_study(self, study):
        two = PIT_THEN_GOLEM | {
            "campaign": {"encounters": [{"title": "Wolf", "foes": ["wolf"]}, {"title": "Orc", "foes": ["orc"]}]}
        }
        whole, one = study(two), study(two, encounter="orc")
        assert (list(whole.encounter.unique()), set(one.encounter)) == (["Wolf", "Orc"], {"Orc"})
        assert all(f"{name} – " in whole.about.answer for name in ("Wolf", "Orc"))
        assert all(name in chart_words(whole) and name in as_text(study_text(whole)) for name in ("Wolf", "Orc"))

    def test_a_change_to_a_later_encounter_shows_there(self):
        study = dracak.sweep(PIT_THEN_GOLEM, {"campaign.encounters.1.foes.0": ["orc", "wolf"]})
        assert list(study.win[study.encounter == "#2"]) == pytest.approx(
            [solved("duel", {"foes.0": foe}) for foe in ("orc", "wolf")]
        )

    def test_a_path_finds_an_encounter_by_its_title(self):
        scenario = dracak.load(PIT_THEN_GOLEM, {"campaign.encounters.golem.foes.0.armour": 1})
        assert scenario.campaign.encounters[1].foes[0].armour == 1

    def test_a_policy_may_speak_of_what_only_one_encounter_has(self):
        hasty = {"policy": {"base": "guarded", "when": [{"rounds_left": 1, "base": "aggressive"}]}}
        race = dracak.load(PIT_THEN_GOLEM, {"campaign.encounters.1.objective.deadline": 2} | hasty)
        assert set(dracak.robustness(race).encounter) == {"Pit", "Golem"}

    def test_a_matrix_has_every_metric_and_labels_that_the_user_knows(self, tmp_path):
        for level in (1, 2, 5):
            (tmp_path / f"level{level}.toml").write_text(f'use = "valecnik"\nstats.SIL = {level}')
        heroes = [word for level in (1, 2, 5) for word in ("--hero", f"level{level}.toml")]
        run("matrix", *heroes, "--foe", "orc", "--metric", "win", "--metric", "hero_out", "-o", "m.xlsx", cwd=tmp_path)
        header, *rows = openpyxl.load_workbook(tmp_path / "m.xlsx").active.values
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        assert {row["heroes"] for row in rows} == {f"Válečník (level{level})" for level in (1, 2, 5)}
        first = {row["metric"]: row["value"] for row in rows[::-1]}
        assert first == pytest.approx(
            {name: solved("duel", {"heroes.0.stats.SIL": 1}, name) for name in ("win", "hero_out")}
        )
        built = dracak.matrix(heroes=[{"use": "valecnik", "armour": n} for n in (0, 2)], foes=["orc"], counts=[1])
        assert set(built.heroes) == {"Válečník (armour=0)", "Válečník (armour=2)"}

    def test_an_option_given_twice_is_not_dropped(self):
        done = run("sweep", "duel", "--vary", "foes.0.weapon=1,2", "--metric", "win", "--metric", "taken")
        assert (done.returncode, done.stdout) == (2, "")
        assert "--metric: is given 2 times" in done.stderr

    def test_a_chart_says_that_it_leaves_rows_out(self):
        assert "Rows shown: 40 of 45" in chart_words(
            dracak.compare(DUEL, vary={"foes.0.endurance": "1..45"}, policies="steady")
        )

    def test_foes_are_made_only_as_tough_as_is_said(self):
        many_boxes = dracak.audit(dracak.load(GUARDED, {"foes.0.wounds": {"light": 10, "heavy": 10}}))
        route = many_boxes.set_index("check").loc["position route"]
        assert "5 times as tough" in str(route.finding)
        assert "foes.0.wounds.light=50" in route.shown_by


class TestStandIns:
    def test_best_play_has_none(self):
        assert "far too large" in refusal(dracak.compare, PARTY, policies=["optimal", "tactician"], **QUICKLY)

    def test_a_gm_style_that_was_dropped_gives_no_verdict(self):
        study = dracak.compare(PARTY, vary={"gm.style": ["fair", "cruel"]}, policies="guarded", **QUICKLY)
        assert set(study.verdict) == {"not run"}
        assert list(study.policy) == ["guarded", "guarded (harsh GM)"]
        assert "no verdict" in study.about.answer.lower()

    def test_a_heros_own_spending_gives_one_figure_throughout(self):
        caster = {
            "heroes": [{"use": "kouzelnik", "mag": 2, "policy": {"base": "guarded", "spend": 2}}],
            "foes": [{"use": "wolf", "reach": "any"}],
        }
        document, win = report_on(caster), f"{100 * solved(caster):.1f} %"
        assert solved(caster) != pytest.approx(solved(caster, {"policy": "guarded"}), abs=0.01)
        assert f"the heroes win {win}" in plain(section(document, "verdict").answer)
        assert f"Kouzelník alone wins {win}" in plain(section(document, "classes").answer)
        out = f"{100 * solved(caster, metric='hero_out'):.1f} %"
        assert f"is {out} under own policy" in plain(section(document, "rest on").answer)
        assert "rolling MAG +2: strong hit 41.7 %" in plain(section(document, "one roll").answer)


class TestWhatIsNeverUsed:
    @pytest.mark.parametrize(
        ("changes", "lead", "unused"),
        [
            (
                {"foes.0.footing": 3},
                "from 73.6 % to 54.5 % under tactician, by −19.1 points",
                "guarded, steady, aggressive and cautious",
            ),
            ({"rules.options.press.dealt": 2}, "from 11.6 % to 56.3 % under steady", "guarded, cautious and tactician"),
        ],
    )
    def test_a_change_leads_with_its_largest_effect(self, changes, lead, unused):
        answer = plain(report_on(GUARDED, GUARDED, changes).parts[0].sections[0].answer)
        assert answer.startswith(f"The largest effect: the chance to win goes {lead}")
        assert f"never used under {unused}." in answer

    @pytest.mark.parametrize("scenario", ["party", {"heroes": ["valecnik", "zlodej"], "foes": ["orc"]}])
    def test_a_rule_that_nobody_uses_is_no_tie(self, scenario):
        study = dracak.compare(scenario, vary={"rules.help": [True, False]}, policies="guarded", **QUICKLY)
        assert (set(study.verdict), study.value.nunique()) == ({"never used"}, 1)
        assert "never used" in study.about.answer
        assert "never used" in chart_words(study)

    def test_skilled_play_is_tried_where_no_other_policy_uses_it(self):
        pair = {"heroes": [{"use": "valecnik", "endurance": 3}, {"use": "zlodej", "endurance": 1}], "foes": ["orc"]}
        study = dracak.compare(pair, vary={"rules.help": [True, False]})
        assert study.about.answer.startswith("Under skilled, “help: on” is best.")
        assert "the chance to win is < 0.1 points" in plain(study.about.answer)

    def test_a_sweep_marks_the_policies_that_never_use_what_is_varied(self):
        study = dracak.sweep(GUARDED, {"foes.0.footing": "1..3", "policy": "guarded,tactician"})
        assert dict(zip(study.policy, study.unused, strict=True)) == {"guarded": "foes.0.footing", "tactician": ""}
        assert (
            study.about.answer == "Under guarded, “Skřet: footing” is never used, so its values all play exactly alike."
        )

    def test_stats_that_are_never_rolled_are_said_to_be_untested(self):
        trade = {f"heroes.0.stats.{stat}": value for stat, value in {"SIL": 3, "ODL": 0, "INT": -2, "CHA": -1}.items()}
        answer = dracak.robustness(GUARDED, change=trade).about.answer
        assert answer.endswith("never rolled or used in this fight: “Válečník: ODL 1 → 0, INT −1 → −2, CHA 0 → −1”.")
        assert "never rolls OBR, ODL, INT, CHA and MAG" in dracak.weights(GUARDED, even_odds=False).about.notes[0]

    def test_robustness_judges_a_change_by_a_policy_that_uses_it(self):
        study = dracak.robustness(GUARDED, change={"foes.0.footing": 3})
        assert (study.policy[0], study.value[0]) == ("tactician", pytest.approx(-0.191, abs=0.0005))
        assert study.set_index("setting").holds["guarded"] == "never used"

    @pytest.mark.parametrize("scenario", [dracak.load("party", {"turn_order": ["Zloděj"]}), dracak.load("expedition")])
    def test_renaming_a_foe_is_an_exact_tie(self, scenario):
        path = "foes.0.name" if scenario.foes else "campaign.encounters.0.foes.0.name"
        study = dracak.compare(scenario, vary={path: ["A", "B"]}, policies="guarded", engine="simulate", **QUICKLY)
        assert set(study.verdict) == {"tie"}
        assert not study[["difference", "difference_low", "difference_high"]].any(axis=None)


class TestFindingsEarnTheirLabels:
    def test_a_finding_needs_a_size_that_matters(self):
        with running(**QUICKLY | {"fights": 20_000}) as runner:
            party = Examiner(runner, PARTY)
            ((name, fight),) = party.fights.items()
            (sway,) = (claim for claim in Patterns(runner, fight, "win").claims() if claim.name == "gm sway")
            assert 0.02 < sway.measure(fight).size.value < 0.035
            assert not party.findings([sway], name)

    def test_a_route_that_still_wins_is_not_dropped_after_a_fix(self):
        findings = [
            dracak.audit(dracak.load(GUARDED, {"foes.0.footing": n})).set_index("check").finding["position route"]
            for n in (2, 3)
        ]
        assert [finding.level for finding in findings] == ["fault", "near miss"]
        assert "still wins 21.6 %" in plain(evidence_words(findings[1]))

    def test_advice_is_tried_and_is_never_what_is_already_set(self):
        scenario = dracak.load(GUARDED, {"foes.0.finish_after": 1})
        row = dracak.audit(scenario).set_index("check").loc["position route"]
        assert all(edit.old != edit.new for edit in row.finding.advice.edits)
        mended = scenario.vary(changes_of(shlex.split(row.advice)[1::2]))
        assert "position route" not in set(dracak.audit(mended).check)
        (cost,) = (move for move in row.finding.advice.costs if move.metric == "win")
        assert cost.after.value == pytest.approx(solved(mended, {"policy": cost.after.policy}))

    def test_advice_that_does_not_help_is_not_given(self):
        hopeless = dracak.audit(PIT_THEN_GOLEM).set_index("check").finding["hopeless"]
        assert (hopeless.advice, hopeless.remedies_tried) == (None, 4)

    def test_robustness_names_the_claim_that_holds(self):
        assert dracak.robustness(GUARDED, change={"heroes.0.stats.SIL": 3}).about.answer.startswith(
            "The change moves the chance to win by +17.4 points under guarded. That holds under 17 of 17"
        )


class TestHeadlinesAndCharts:
    def test_the_lead_is_the_metric_that_still_varies(self):
        frail = {"heroes": ["valecnik", {"use": "kouzelnik", "mag": 1}], "foes": [{"use": "bandit", "opponents": 2}]}
        frail["policy"] = "guarded"
        assert solved(frail) > 0.9
        out = f"{100 * solved(frail, metric='hero_out'):.1f} %"
        assert plain(section(report_on(frail), "verdict").answer).startswith(
            f"Under guarded, a hero goes out in {out} of"
        )

    def test_nothing_goes_from_a_figure_to_the_same_figure(self):
        easy = {"heroes": [{"use": "valecnik", "armour": 4, "stats": {"SIL": 5}}], "foes": ["orc"], "policy": "guarded"}
        document = report_on(easy)
        assert "who corners them, still wins 100 %" in plain(section(document, "corner").answer)
        assert "Whatever the GM picks, the chance to win is > 99.9 %" in plain(section(document, "rest on").answer)

    def test_the_cover_shows_all_that_differs_from_the_defaults(self):
        def cover(name):
            return " ".join(cell for block in who_fights(dracak.load(name)) for row in block.rows for cell in row)

        assert all(words in cover("shaman") for words in ("stance: flees", "MAG pool: 3", "piercing: 1"))
        assert all(
            words in cover("expedition") for words in ("Wolves", "An ambush", "A pit", "danger – harm 2", "random")
        )

    def test_sentences_stand_by_their_charts(self):
        document = report_on(GUARDED)
        basis = section(document, "rest on")
        assert "policy, by 69.2 points" in basis.answer
        assert "takes the chance to win to 21.3 % or 98.1 % under guarded" in plain(basis.answer)
        assert "62.8 % of GM moves are hard" in plain(basis.blocks[1].items[-1])
        assert "is 0 % under guarded, but 71.2 % under tactician" in plain(section(document, "ZÁSAH").answer)
        assert "under guarded" in section(document, "ZÁSAH").blocks[1].caption
        assert "counts most" not in " ".join(block.caption for block in section(document, "+1").blocks)

    def test_threats_add_to_the_share_of_hard_moves(self):
        # Every roll misses. The first move is hard half the time, and the second three times in four.
        misses = dracak.load(DUEL, {"rules.weak": 99, "rules.strong": 99, "max_exchanges": 2, "heroes.0.endurance": 99})
        assert dracak.solve(misses).gm_moves.set_index("move").value["hard"] == pytest.approx(0.625)

    @pytest.mark.parametrize(
        ("seen", "fights", "shown"), [(10, 10, "> 69.1 %"), (0, 1, "< 97.5 %"), (10**6, 10**6, "> 99.9 %")]
    )
    def test_a_chance_is_shown_no_surer_than_its_interval(self, seen, fights, shown):
        assert plain(estimate(chance(seen, fights))).startswith(shown)


class TestTheEngineIsAsked:
    def test_a_fight_that_never_ends_is_not_standing(self):
        stuck = dracak.load(DUEL, IMMORTAL | {"foes.0.armour": 9, "best_play.aim": "standing"})
        assert dracak.choices(stuck, ["finish"]).value[0] == pytest.approx(1)

    def test_a_miss_follows_instead_and_a_half_is_enough(self):
        bow = dracak.load(GUARDED, {"heroes.0.weapon": 3, "foes.0.armour": 0})
        softened = bow.vary({"rules.moves.ztec.miss.instead.harm": {"dealt": -1}})
        coin = bow.vary({"heroes.0.weapon": "1d2+1"})
        with running() as runner:
            chances = [
                clash(runner, each, each.heroes[0], each.foes[0]).falls_on_a_miss for each in (bow, softened, coin)
            ]
        assert chances == [1, 0, 0.5]
        assert dracak.audit(coin).set_index("check").level["one blow"] == "fault"

    def test_one_roll_is_the_move_asked_for_whatever_else_a_hero_may_do(self):
        may_leave = dracak.load(DUEL, {"heroes.0.rules.retreat": True})
        rolls = [dracak.exchange(each, policies="random", stats=[0]) for each in (may_leave, DUEL)]
        assert list(rolls[0].dealt) == pytest.approx(list(rolls[1].dealt))


class TestWhichSideChanges:
    def test_the_user_says_which_side_and_the_answer_says_which_did(self):
        study = dracak.tune(GUARDED, "exchanges>=5", side="foes")
        assert set(study.side) == {"foes"}
        assert not [column for column in study if column.startswith("heroes")]
        assert "smallest change to the foes that" in study.about.answer

    def test_with_no_side_each_is_answered_apart(self):
        study = dracak.tune(GUARDED, "exchanges>=5")
        assert all(f"smallest change to the {side} that" in study.about.answer for side in ("heroes", "foes"))
        assert all(
            side in changes and other not in changes
            for side, other in (("heroes", "foes"), ("foes", "heroes"))
            for changes in study.set[(study.side == side) & (study.change > 0)]
        )

    def test_a_grid_on_the_other_side_is_refused(self):
        assert "more than the foes" in refusal(
            dracak.tune, GUARDED, "win=0.5", {"heroes.0.weapon": "1..3"}, side="foes"
        )


class TestNothingIsLost:
    def test_a_step_past_a_limit_is_left_out(self):
        giant = dracak.load(GUARDED, {"heroes.0.stats.SIL": 100, "heroes.0.wounds.heavy": 50, "campaign": None})
        study = dracak.weights(giant, policies="guarded", even_odds=False)
        assert not {"SIL", "heavy box"} & set(study.change[study.current])
        assert len(dracak.tune(giant, "win>=0.5"))
        with running(**QUICKLY) as runner:
            assert "rolling SIL +100" in plain(one_roll(Subject(giant, runner)).answer)

    def test_a_sorted_or_filtered_study_is_still_one(self, tmp_path):
        study = dracak.sweep(DUEL, {"heroes.0.stats.SIL": "0..2"})
        for derived in (study.sort_values("win", ascending=False), study[study.win > 0.6], study.head(2).round(3)):
            assert derived.about == study.about
            assert all(derived.save(tmp_path / name).stat().st_size for name in ("a.csv", "a.json", "a.svg"))
        assert "needs the columns" in refusal(study[["win"]].chart)

    def test_a_failed_save_prints_the_answer_and_keeps_the_journal(self, tmp_path, cache_folder, monkeypatch, capsys):
        def fail(_study, path):
            raise dracak.InputError(f"{path}: the disk is full")

        monkeypatch.setattr(dracak.Study, "save", fail)
        assert "disk is full" in refusal(app, ["compare", "duel", "-o", str(tmp_path / "a.csv")], standalone_mode=False)
        assert "optimal and skilled tie" in capsys.readouterr().out
        assert len(next(cache_folder.iterdir()).read_text().strip().splitlines()) == 8

    def test_a_report_tells_its_progress_from_the_start(self, tmp_path):
        class Seen(Exception):
            pass

        def stop(what, done, total):
            raise Seen(what, done, total)

        crowd = {"heroes": [{"use": "valecnik", "count": 20}], "foes": [{"use": "orc", "count": 30}]}
        with pytest.raises(Seen) as first:
            dracak.report(crowd, tmp_path / "crowd.pdf", progress=stop)
        assert first.value.args == ("sections", 0, 15)

    def test_a_damaged_cell_in_a_saved_result_is_a_message(self, tmp_path):
        saved = json.loads(dracak.solve(DUEL).save(tmp_path / "result.json").read_text(encoding="utf-8"))
        for table, column in (("complications", "value"), ("hits", "strength"), ("plan", "visits")):
            damaged = json.loads(json.dumps(saved))
            damaged["tables"][table][column][0] = 1e30
            (tmp_path / "damaged.json").write_text(json.dumps(damaged))
            assert "damaged" in refusal(dracak.open_result, tmp_path / "damaged.json")

    def test_check_and_the_run_say_what_never_comes_into_play(self):
        for command in ("check", "solve", "compare"):
            done = run(command, "duel", "--set", "rules.options.press.bonus=1", "--set", "foes.0.morale.harm=9")
            assert "rules.options.press.bonus does nothing" in done.stdout + done.stderr
            assert "foes.0.morale.harm is never reached: the most there can be is 3" in done.stdout + done.stderr

    def test_percentages_in_a_grid(self):
        assert list(dracak.sweep(DUEL, {"gm.hard": "20%..60%:20%"})["gm.hard"]) == [0.2, 0.4, 0.6]
        assert "decimal comma" in refusal(dracak.sweep, DUEL, {"gm.hard": "0,5%"})
