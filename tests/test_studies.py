"""Each study against an answer that is known beforehand."""

import json

import pytest

import dracak
from dracak.engine.exact import reuse
from support import CASES, DUEL, assert_within_error, refusal


def win(changes=None, source=DUEL):
    return dracak.solve(dracak.load(source, changes))["win"].value


def test_compare_ranks_policies_by_their_reference_figures():
    study = dracak.compare(DUEL).set_index("variant")
    assert study.value["skilled"] == pytest.approx(study.value["optimal"])
    study = study.drop("skilled")
    rows = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
    known = {row["policy"]: row["metrics"]["win"] for row in rows if row["file"] == "duel.toml" and row["policy"]}
    assert list(study.index) == sorted(known, key=known.get, reverse=True)
    assert study.difference["steady"] == pytest.approx(known["steady"] - known["optimal"], abs=1e-9)
    assert list(study.verdict) == ["tie"] + ["worse"] * 6


@pytest.mark.parametrize("engine", ["solve", "simulate"])
def test_variants_that_differ_only_in_name_tie(engine):
    study = dracak.compare(DUEL, vary={"heroes.0.name": ["A", "B"]}, engine=engine, fights=500)
    assert set(study.verdict) == {"tie"}
    assert set(study.policy) == {"guarded", "steady", "tactician"}
    assert not study[["difference", "difference_low", "difference_high"]].any(axis=None)


def test_a_sampled_difference_carries_its_interval_and_noise_is_a_tie():
    variants = {
        "weak": {},
        "strong": {"heroes.0.stats.SIL": 2},
        "all but": {"heroes.0.stats.SIL": 2, "gm.hard": 0.5001},
    }
    study = dracak.compare(DUEL, variants, policies="guarded", engine="simulate", fights=20_000, seed=1).set_index(
        "variant"
    )
    assert study.verdict.to_dict() == {"strong": "tie", "all but": "tie", "weak": "worse"}
    gap = dracak.Estimate(*study.loc["weak", ["difference", "difference_low", "difference_high"]])
    assert_within_error(gap, win() - win(variants["strong"]))


def test_less_is_better_for_a_metric_such_as_harm_taken():
    study = dracak.compare(DUEL, vary={"heroes.0.armour": "0,3"}, metric="taken", policies="guarded")
    assert study.variant[0] == "heroes.0.armour=3"


def test_sweep_has_a_row_for_each_variant():
    study = dracak.sweep(DUEL, {"Válečník.stats.SIL": "-2..3", "foes.0.weapon": "1..3", "gm": ["gentle", "harsh"]})
    assert len(study) == 36
    assert list(study.columns[:5]) == ["Válečník.stats.SIL", "foes.0.weapon", "gm", "policy", "win"]
    row = study.iloc[-1]
    assert row.win == pytest.approx(win({"heroes.0.stats.SIL": 3, "gm": "harsh"}), abs=1e-12)
    assert "guarded alone" in study.about.notes[0]


def test_sweeping_the_policy_reaches_heroes_who_have_their_own():
    study = dracak.sweep(CASES / "ogre.toml", {"policy": "steady,guarded"})
    assert list(study.win) == pytest.approx([0.398814356799, 0.556571874109], abs=1e-9)
    assert list(study.fights_to_out) == pytest.approx([1.00373493513, 1.442285656261], abs=1e-9)


def test_variants_that_set_a_house_rule_to_nothing_are_told_apart():
    study = dracak.sweep(
        DUEL, {"rules.options.cover.taken": [0, -1], "rules.options.risky_cover.complication": [False, True]}
    )
    assert study.win.nunique() == 4


@pytest.mark.parametrize("engine", ["solve", "simulate"])
def test_a_stat_that_no_rule_reads_weighs_nothing(engine):
    study = dracak.weights(DUEL, policies="guarded", even_odds=False, engine=engine, fights=5000, seed=1)
    assert not study[study.change == "CHA"][["value", "low", "high"]].any(axis=None)
    strength = study[(study.change == "SIL") & study.current].iloc[0]
    assert_within_error(
        dracak.Estimate(strength.value, strength.low, strength.high), win({"heroes.0.stats.SIL": 2}) - win()
    )


def test_weights_are_also_given_at_even_odds():
    study = dracak.weights(dracak.load(DUEL, {"foes.0.endurance": 3}), policies="guarded")
    now = study[study.current & (study.change == "SIL")].set_index("fight")
    assert now.baseline["as written"] > 0.95
    assert abs(now.baseline["even odds"] - 0.5) < 0.1
    assert now.value["even odds"] > 3 * now.value["as written"]
    assert {"weapon", "armour", "endurance", "advantage dice"} <= set(study.change)


def test_tune_finds_a_planted_value():
    planted = win({"heroes.0.stats.SIL": -1, "foes.0.endurance": 10})
    grid = {"heroes.0.stats.SIL": "-2..3", "foes.0.endurance": "6..12"}
    first = dracak.tune(DUEL, {"win": (round(planted - 1e-6, 9), round(planted + 1e-6, 9))}, grid).iloc[0]
    assert (first["heroes.0.stats.SIL"], first["foes.0.endurance"], first.change, first.meets) == (-1, 10, 4, "yes")


def test_tune_prefers_the_smallest_change_and_says_when_nothing_will_do():
    assert dracak.tune(DUEL, "win>=80%", {"heroes.0.stats.SIL": "-2..6"}).iloc[0]["heroes.0.stats.SIL"] == 2
    hopeless = dracak.tune(DUEL, ["win=0.8", "exchanges>=30"])
    assert hopeless.about.answer.startswith("Under guarded, nothing among")
    assert set(hopeless.meets) == {"no"}
    assert "80%" in refusal(dracak.tune, DUEL, "win=80")


def test_balance_undoes_a_planted_handicap():
    fair = dracak.load("duel").heroes[0].written()
    weak = fair | {"name": "Slabý", "stats": {"SIL": 0}}
    study = dracak.balance(
        heroes=[fair, weak], foes=["orc", "bandit"], within=0.001, bonuses={"attack": "-3..3"}, only="Slabý"
    )
    assert list(study.bonuses) == ["none", "attack +2"]
    assert study.set[1] == "stats.SIL=2"
    apart = dracak.balance(heroes=[fair, weak], foes=["orc"], within=0.001, bonuses={"attack": [1]}, only="Slabý")
    assert apart.about.answer.startswith("Under skilled, no bonuses")


def test_matrix_cells_are_the_fights_that_they_name():
    study = dracak.matrix(
        heroes=["valecnik", "valecnik+zlodej"], foes=["wolf", "orc"], counts="1..2", policies="steady"
    )
    assert len(study) == 8
    cell = study.set_index(["heroes", "foe", "count"]).value["Válečník + Zloděj", "Skřet", 2]
    fight = {"heroes": ["valecnik", "zlodej"], "foes": [{"use": "orc", "count": 2}], "policy": "steady"}
    assert cell == pytest.approx(win(source=fight))


def test_robustness_ranks_assumptions_and_bounds_the_gm():
    study = dracak.robustness(DUEL)
    assert list(study.assumption.unique()[:3]) == ["as written", "policy", "gm bounds"]
    assert study[study.assumption == "policy"].swing.iloc[0] == pytest.approx(
        win({"policy": "optimal"}) - 0.188614540466
    )
    assert list(study[study.assumption == "gm bounds"].value) == pytest.approx([0.33632620502, 0.974994284408])


def test_robustness_tells_a_safe_conclusion_from_a_fragile_one():
    assert (
        "holds under 16 of 16 other assumptions"
        in dracak.robustness(DUEL, change={"heroes.0.stats.SIL": 2}).about.answer
    )
    fragile = dracak.robustness(DUEL, target="win>=0.6")
    assert fragile.set_index("setting").holds["steady"] == "no"
    assert "It fails, or is too small to matter, with: policy (steady" in fragile.about.answer
    assert "opponents" in set(dracak.robustness(CASES / "ogre.toml").assumption)


def test_exchange_by_hand():
    # Weapon 2 against no armour: steady deals 3 on the 6 strong rolls of 36, and ZÁKEŘNOST deals 2, 1 or nothing.
    study = dracak.exchange(stats=[0], policies="steady").set_index("move")
    assert study.dealt.to_dict() == pytest.approx({"ztec": 2 + 6 / 36, "zakernost": (2 * 6 + 15) / 36, "navzdory": 0})
    assert study.complications["navzdory"] == pytest.approx(15 / 36)


def test_gm_profiles_keep_a_house_rules_own_kind_of_trouble():
    own = {"rules.complications.maimed": {"taken": 5}}
    weights = {"partial": 1, "price": 2, "lesser_evil": 2, "future": 1, "maimed": 1}
    harsh = dracak.robustness(dracak.load(DUEL, own)).set_index("setting").value["harsh"]
    assert harsh == pytest.approx(win(own | {"gm": "harsh", "gm.complications": weights}))
    assert "leaves out 'maimed'" in refusal(dracak.load, DUEL, own | {"gm": "harsh"})


@pytest.mark.parametrize("name", ["duel", "shaman"])
@pytest.mark.parametrize("stat", [-2, 3, 9])
def test_a_graph_explored_for_other_stats_gives_the_very_same_result(name, stat):
    fight = dracak.load(name, {"campaign": None, "policy": "tactician", "max_exchanges": 6})
    changed = fight.vary({"heroes.0.stats": dict.fromkeys(("SIL", "OBR", "MAG"), stat)})
    reuse.forget()
    fresh = dracak.solve(changed)
    reuse.forget()
    before = dracak.solve(fight)
    again = dracak.solve(changed)
    assert again.metrics == fresh.metrics != before.metrics
    assert again.hits.equals(fresh.hits)
    assert dracak.solve(fight).metrics == before.metrics
