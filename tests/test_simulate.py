"""Seeds, workers, stopping, and what a result holds."""

import multiprocessing
import os
import tracemalloc
from contextlib import ExitStack

import pytest

import dracak
from dracak.engine.sampling import workers
from dracak.present.figures import estimate, percent
from support import BENCH, CASES, DUEL, ROOT, assert_within_error, refusal

PARTY = BENCH / "party.toml"


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr(workers, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(workers, "_WORTH_SECONDS", 0)


def test_helpers_do_share_the_work_and_keep_its_order(eager_workers):
    def slowly(item):
        import time

        time.sleep(0.02)
        return item, os.getpid()

    with ExitStack() as stack:
        answers = list(workers.Workers(2, stack).in_order(slowly, range(200)))
    assert [item for item, _ in answers] == list(range(200))
    assert len({process for _, process in answers}) == 2


def wins_with_eager_workers(count):
    workers._ALONE_SECONDS = workers._WORTH_SECONDS = 0
    return dracak.simulate(DUEL, 20_000, seed=1, workers=count)["win"]


def test_a_run_inside_a_daemon_process_keeps_to_it():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(wins_with_eager_workers, [2, None]) == [dracak.simulate(DUEL, 20_000, seed=1)["win"]] * 2


def test_a_seed_gives_one_result_for_any_number_of_workers(eager_workers):
    # Long enough for the helpers to start and take their share.
    results = [dracak.simulate(PARTY, 6_000_000, seed=0, workers=count) for count in (1, 2, 5)]
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("path", [CASES / "wounds.toml", PARTY])
def test_runs_repeat_and_a_shorter_one_is_the_start_of_a_longer(path):
    scenario = dracak.load(path)
    long = dracak.simulate(scenario, 5000, seed=0)
    assert long == dracak.simulate(scenario, 5000, seed=0)
    assert long.metrics != dracak.simulate(scenario, 5000, seed=1).metrics
    assert dracak.simulate(scenario, 1500, seed=0).fight_rows().equals(long.fight_rows().head(1500))


def test_a_drawn_seed_is_reported():
    result = dracak.simulate(DUEL, 1000)
    assert result == dracak.simulate(DUEL, 1000, seed=result.seed)
    assert f"seed {result.seed}" in repr(result)


@pytest.mark.parametrize("path", [CASES / "wounds.toml", CASES / "rampart.toml", PARTY])
def test_rows_examples_and_replays_are_the_fights_that_were_counted(path):
    result = dracak.simulate(path, 3000, seed=4)
    rows = result.fight_rows().set_index("fight")
    assert (rows.outcome == "win").mean() == result["win"].value
    assert rows.dealt.mean() == pytest.approx(result["dealt"].value)
    assert rows.exchanges[result.examples["shortest"]] == rows.exchanges.min()
    assert rows.exchanges[result.examples["longest"]] == rows.exchanges.max()
    lost = rows[(rows.outcome != "win") & rows.hero_out]
    assert lost.taken[result.examples["worst"]] == lost.taken.max()
    for fight in (1, 1025, 3000, *result.examples.values()):
        told = dracak.replay(path, seed=4, fight=fight).to_dict()
        assert all(told[key] == rows[key][fight] for key in ("outcome", "exchanges", "dealt", "taken", "complications"))
    assert (result.lengths.exchanges * result.lengths.value).sum() == pytest.approx(result["exchanges"].value)


def test_replayed_dice_lie_in_their_band():
    totals = {"miss": range(-9, 7), "weak": range(7, 10), "strong": range(10, 20)}
    steps = [step for fight in range(1, 30) for step in dracak.replay(DUEL, seed=1, fight=fight).to_dict()["steps"]]
    assert all(step["natural"] + step["modifier"] in totals[step["band"]] for step in steps)
    assert len({step["natural"] for step in steps}) >= 9


@pytest.mark.parametrize("path", [CASES / "ogre.toml", CASES / "corridor.toml", CASES / "mixed/27.toml", "statue"])
def test_exact_and_sampled_tables_agree(path):
    exact, sampled = dracak.solve(path), dracak.simulate(path, 30_000, seed=1)
    for name in set(exact.table_names) & set(sampled.table_names):
        labels = list(exact.table(name).columns[:-3])
        both = sampled.table(name).merge(exact.table(name), "outer", on=labels, suffixes=("", "_exact"))
        assert both.value_exact.notna().all(), name
        assert name == "transitions" or (both.value_exact[both.value.isna()] < 1e-3).all(), name
        for row in both.dropna().to_dict("records"):
            assert_within_error(dracak.Estimate(row["value"], row["low"], row["high"]), row["value_exact"], name)


def test_tables_against_hand_worked_figures():
    # At SIL +1: 10 strong, 16 weak and 10 missed of 36. Guarded covers on the first, and risks it on the second.
    result = dracak.solve(dracak.load(DUEL, {"max_exchanges": 1, "gm.story_only": 1, "gm.hard": 0}))
    assert result.hits[["side", "strength", "value"]].values.tolist() == [
        ["dealt", 2, pytest.approx(1)],
        ["taken", 1, pytest.approx(26 / 36)],
        ["taken", 2, pytest.approx(10 / 36)],
    ]
    counts = result.complications.query("per == 'fight'").set_index("group").value
    assert counts.to_dict() == pytest.approx(
        dict.fromkeys(["all", "chosen", "story_only", "ztec"], 16 / 36) | {"forced": 0}
    )
    forced = dracak.solve(CASES / "corridor.toml").complications.query("per == 'fight'").set_index("group").value
    assert forced["forced"] == forced["all"] > 0


def test_rounds_sequences_and_causes():
    pair = {"heroes.0.count": 2, "foes.0.stance": "helpless", "foes.0.endurance": 6, "policy": "steady"}
    scenario = dracak.load(DUEL, pair | {"script": [{}, {"foes": "advantage"}]})
    for result in (dracak.solve(scenario), dracak.simulate(scenario, 50, seed=1)):
        assert result.lengths[["exchanges", "value"]].values.tolist() == [[3, 1]]
        assert result.rounds[["rounds", "value"]].values.tolist() == [[2, 1]]
        assert result.outs[["combatant", "cause", "value"]].values.tolist() == [["Skřet", "endurance", 1]]
    assert list(result.sequences.sequence) == ["even/even > even/advantage", "even/even"]


def test_running_to_a_target_error():
    result = dracak.simulate(DUEL, error=0.002, seed=1)
    assert 0.001 < result["win"].high - result["win"].value <= 0.002
    assert result == dracak.simulate(DUEL, result.fights, seed=1)
    assert dracak.simulate(DUEL, 5000, error=1e-6, seed=1).fights == 5000
    assert "above 0" in refusal(dracak.simulate, DUEL, error=0)


def test_memory_is_flat_in_the_number_of_fights():
    def peak(fights):
        tracemalloc.start()
        dracak.simulate(DUEL, fights, seed=1, workers=1)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(30_000_000) < 1.2 * peak(1_000_000)


def test_six_heroes_against_thirty_foes_agree_with_the_plain_loop():
    from peers.loop import prepare

    scenario = dracak.load(PARTY, {"heroes.0.count": 3, "foes.0.count": 29})
    result = dracak.simulate(scenario, 50_000, seed=1)
    for name, (mean, error) in prepare(
        scenario.model_dump(mode="json", exclude_unset=True) | _named(scenario), compiled=False
    )(600, 1).items():
        assert abs(mean - result[name].value) <= 5.1 * error + 10 / 600, name


def _named(scenario):
    return {"heroes": [hero.written() | {"policy": hero.policy.base} for hero in scenario.heroes]}


def test_certainty_is_shown_only_where_it_is_proved():
    assert percent(dracak.Estimate.exact(1 - 1 / 50_000)) == ">\xa099.9\xa0%"
    doomed = dracak.load(DUEL, {"heroes.0.endurance": 1, "foes.0.endurance": 1})
    assert estimate(dracak.solve(doomed)["mutual"]) == "100\xa0%"
    sampled = dracak.simulate(doomed, 1000, seed=1)
    assert sampled["mutual"].value == 1
    assert estimate(sampled["mutual"]).startswith(">\xa099.6")
    assert all(low < high for _, low, high in sampled.metrics.values())
    all_but_sure = dracak.solve(
        dracak.load(DUEL, {"heroes.0.endurance": 75, "heroes.0.worst_position": "even", "foes.0.endurance": 60})
    )
    assert 0 < all_but_sure["hero_out"].value < 1e-6
    assert all_but_sure["win"].value < 1


def test_the_median_and_at_least_of_a_campaign():
    campaign = dracak.solve(CASES / "corridor.toml").campaign
    # Each corridor is survived with chance 59/72, and (59/72)^3 > 1/2 > (59/72)^4.
    assert campaign.median == (4, 4, 4)
    assert not campaign.at_least
    short = dracak.solve(dracak.load(CASES / "corridor.toml", {"campaign.max_fights": 2}))
    assert short.campaign.median is None
    assert "at least" in repr(short)


@pytest.mark.parametrize("path", sorted((ROOT / "tests" / "released").glob("*.json")), ids=lambda path: path.name)
def test_results_saved_by_a_release_open_whole(path):
    opened = dracak.open_result(path)
    assert_within_error(opened["win"], dracak.solve(opened.scenario)["win"].value)
    assert len(opened.tables()) == 12
    if opened.seed is not None and opened.versions == type(opened.versions)():
        assert (opened.fight_rows().outcome == "win").mean() == opened["win"].value
