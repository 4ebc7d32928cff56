"""A Dask cluster that goes away, or whose workers have another dracak."""

import json
import subprocess
import sys
import time
from importlib import metadata

import pytest
from distributed import Client, LocalCluster

import dracak
from dracak.studies import cluster
from support import BENCH, COMMAND, DUEL, refusal

GRID = {"heroes.0.stats.SIL": "0..2"}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard"]


def test_losing_the_scheduler_is_one_line(tmp_path, cache_folder):
    address_file = tmp_path / "scheduler.json"
    scheduler = ["--port", "0", "--dashboard-address", "127.0.0.1:0"]
    worker = ["--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", address_file, *LOOPBACK, *own],
            stderr=subprocess.DEVNULL,
        )
        for role, own in (("scheduler", scheduler), ("worker", worker))
    ]

    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    try:
        wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        arguments = ["sweep", BENCH / "party.toml", "--vary", "foes.1.endurance=1..150", "--engine", "simulate"]
        arguments += ["--scheduler", json.loads(address_file.read_text())["address"]]
        study = subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True)
        processes.append(study)
        wait_for(lambda: any(cache_folder.rglob("*.jsonl")))
        processes[0].kill()
        (line,) = study.communicate(timeout=120)[1].splitlines()
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert study.returncode == 2
    assert "was lost" in line
    assert "resumes" in line
    assert any(cache_folder.rglob("*.jsonl"))


@pytest.fixture
def client():
    """A worker of its own for each test, since work left over from one must not meet the next one's damage."""
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as local, Client(local, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize("checked_first", [True, False], ids=["at the start", "having joined later"])
@pytest.mark.parametrize(
    ("constant", "words"),
    [
        ("dracak.rules.RULES_VERSION", "rules version"),
        ("dracak.engine.sampling.blocks.SAMPLER_VERSION", "sampler version"),
    ],
)
def test_workers_with_other_rules_or_samplers_are_refused(client, monkeypatch, constant, words, checked_first):
    monkeypatch.setattr(constant, 99)
    if not checked_first:
        monkeypatch.setattr(cluster, "_check_workers", lambda _client: None)
    message = refusal(dracak.sweep, DUEL, GRID, scheduler=client)
    assert f"a worker has {words}" in message
    assert "not 99" in message


def test_workers_with_another_release_or_none_are_refused(client, tmp_path):
    facts = tmp_path / "dracak-0.0.1.dist-info" / "METADATA"
    facts.parent.mkdir()
    facts.write_text("Name: dracak\nVersion: 0.0.1\n")
    client.run(lambda: sys.path.insert(0, str(tmp_path)))
    try:
        assert f"dracak 0.0.1, not {metadata.version('dracak')}" in refusal(dracak.sweep, DUEL, GRID, scheduler=client)
    finally:
        client.run(lambda: sys.path.remove(str(tmp_path)))

    def uninstall():
        sys.modules.update(dict.fromkeys(["dracak", *(name for name in sys.modules if name.startswith("dracak"))]))

    client.run(uninstall)
    assert "no dracak" in refusal(dracak.sweep, DUEL, GRID, scheduler=client)
