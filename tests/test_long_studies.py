"""Studies on several processes, on a Dask cluster, and after an interruption."""

import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

import dracak
from dracak.engine.sampling import workers
from dracak.studies import runner
from dracak.studies.trials import Variant
from support import CASES, DUEL, run

GRID = {"heroes.0.stats.SIL": "-2..3", "foes.0.weapon": "1..3", "foes.0.endurance": "4..9"}
SAMPLED = {"engine": "simulate", "fights": 2000, "seed": 5}


def test_local_workers_change_nothing(monkeypatch):
    alone = dracak.sweep(DUEL, GRID, workers=1, **SAMPLED)
    monkeypatch.setattr(workers, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(workers, "_WORTH_SECONDS", 0)
    assert dracak.sweep(DUEL, GRID, workers=2, **SAMPLED).equals(alone)


@pytest.fixture
def cluster():
    """A real scheduler on loopback, and two worker processes that nothing restarts."""
    with LocalCluster(n_workers=0, host="127.0.0.1", processes=True, dashboard_address=None) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with Client(scheduler) as client:
                client.wait_for_workers(2, timeout=120)
                yield client, processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(cluster, tmp_path):
    client, processes = cluster
    local = dracak.sweep(DUEL, GRID, **SAMPLED)
    assert dracak.sweep(DUEL, GRID, scheduler=client, **SAMPLED).equals(local)

    arguments = ["sweep", CASES / "pack.toml", "--vary", "heroes.0.stats.SIL=0..2", "--json"]
    assert run(*arguments, "--scheduler", client.scheduler.address).stdout == run(*arguments).stdout != ""

    def kill_one(_what, done, _total):
        if done == 10:
            processes[0].kill()

    assert dracak.sweep(DUEL, GRID, scheduler=client.scheduler.address, progress=kill_one, **SAMPLED).equals(local)
    deadline = time.monotonic() + 10
    while len(client.scheduler_info()["workers"]) > 1 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(client.scheduler_info()["workers"]) == 1


def test_an_interrupted_study_resumes_with_the_seed_that_it_drew(cache_folder, monkeypatch):
    def interrupt(_what, done, _total):
        if done == 40:
            raise KeyboardInterrupt

    options = {"engine": "simulate", "fights": 500, "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        dracak.sweep(DUEL, GRID, progress=interrupt, **options)
    (journal,) = cache_folder.iterdir()
    journal.write_text(journal.read_text() + '\n[1, "cut sho')

    ran, run_trial = [], runner.run_trial

    def counted(method, variant):
        ran.extend([variant] if variant == Variant.of(variant.scenario) else [])
        return run_trial(method, variant)

    monkeypatch.setattr(runner, "run_trial", counted)
    resumed = dracak.sweep(DUEL, GRID, **options)
    assert len(ran) == 108 - 40
    assert not list(cache_folder.iterdir())
    assert resumed.equals(dracak.sweep(DUEL, GRID, seed=resumed.about.seed, **options))
