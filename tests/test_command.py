"""The command as a user runs it."""

import json
import os
import signal
import subprocess
import sys
import time

import openpyxl
import pandas as pd
import pytest

import dracak
from support import AWKWARD_NAMES, BENCH, CASES, COMMAND, DUEL, refusal, run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or resource limits")
LARGEST = ["--set", "heroes.0.count=17", "--set", "foes.0.count=499"]


def test_the_json_contract():
    arguments = (CASES / "wounds.toml", "--policy", "steady", "--json")
    sampled = json.loads(run("simulate", *arguments, "--fights", 5000, "--seed", 0, "--workers", 2).stdout)
    exact = json.loads(run("solve", *arguments).stdout)
    assert exact["metrics"]["win"] == pytest.approx(dict.fromkeys(("value", "low", "high"), 0.989357179348))
    assert sampled["metrics"].keys() == exact["metrics"].keys()
    assert sampled["campaign"]["fights_to_out"]["low"] < sampled["campaign"]["fights_to_out"]["high"]
    assert len(exact["campaign"]["survival"]) == 30
    assert "campaign" not in json.loads(run("solve", DUEL, "--json").stdout)


def test_set_save_show_and_rows(tmp_path):
    saved, rows = tmp_path / "result.json", tmp_path / "rows.csv"
    first = run("simulate", DUEL, "--set", "heroes.0.stats.SIL=2", "--fights", 2000, "-o", saved, "--rows", rows)
    assert run("show", saved).stdout == first.stdout
    opened = dracak.open_result(saved)
    assert opened.scenario.heroes[0].stats.SIL == 2
    assert (pd.read_csv(rows).outcome == "win").mean() == opened["win"].value


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["simulate", DUEL, "--set", "heroes.0.armuor=1"], "did you mean 'armour'"),
        (["solve", DUEL, "--policy", "gaurded"], "did you mean 'guarded'"),
        (["simulate", DUEL, "--fights", 0], "fights"),
        (["simulate", DUEL, "--set", "gm.hard=0,5"], "decimal comma"),
        (["check", "missing.toml"], "no such file"),
        (["sweep", DUEL, "--vary", "foes.0.weapon=1..2", "-o", "out.docx"], ".csv"),
        (["report", DUEL, "-o", "no/such/folder.pdf"], "no folder"),
        (["replay", DUEL, "--seed", 1, "--fight", 0], "fight"),
        (["weights", DUEL, "--metric", "wins"], "did you mean 'win'"),
    ],
)
def test_bad_input_is_status_two_and_one_message(arguments, words, tmp_path):
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@posix_only
@pytest.mark.parametrize(
    "changes",
    [
        [],
        ["--set", "foes.0.count=29"],
        ["--policy", "optimal"],
        LARGEST,
        [*LARGEST, "--policy", "optimal", "--set", "gm.style=cruel", "--set", "campaign.max_fights=5"],
    ],
)
def test_too_large_a_fight_is_refused_within_a_gigabyte(changes):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    done = subprocess.run(
        [*COMMAND, "solve", BENCH / "party.toml", *changes], preexec_fn=cap, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "past the limit" in done.stderr
    assert "dracak simulate" in done.stderr


@pytest.mark.parametrize(("encoding", "shown"), [("ascii", "ZASAH dealt"), ("cp1250", "ZÁSAH dealt")])
def test_consoles_without_unicode(encoding, shown):
    done = run("simulate", DUEL, "--fights", 1000, env={"PYTHONIOENCODING": encoding})
    assert done.returncode == 0
    assert shown in done.stdout
    assert "?" not in done.stdout
    assert run("--help", env={"PYTHONIOENCODING": encoding}).returncode == 0


def test_names_are_shown_as_typed(tmp_path):
    scenario = dracak.load(DUEL, {"heroes.0.name": AWKWARD_NAMES[1], "title": None})
    assert AWKWARD_NAMES[1] in repr(dracak.solve(scenario))
    assert "&lt;b&gt;" in dracak.solve(scenario)._repr_html_()
    assert AWKWARD_NAMES[1] in dracak.replay(scenario, seed=1).tell("cs")

    names = [*AWKWARD_NAMES, "{=1+1}"]
    study = dracak.sweep(DUEL, {"heroes.0.name": names})
    sheet = openpyxl.load_workbook(study.save(tmp_path / "names.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(name, "s") for name in names]
    assert sheet["C2"].value == pytest.approx(study.win[0])
    assert list(pd.read_csv(study.save(tmp_path / "names.csv"))["heroes.0.name"][:3]) == [*names[:2], "'=1+1"]
    drawn = study.save(tmp_path / "names.svg").read_text(encoding="utf-8")
    assert "#let $x$ *a* [bold] &lt;b&gt; @r _\\" in drawn


def test_init_and_notebooks_never_overwrite(tmp_path):
    assert run("init", cwd=tmp_path).returncode == 0
    assert dracak.solve(tmp_path / "scenario.toml").campaign
    (tmp_path / "scenario.toml").write_text("mine")
    assert run("init", cwd=tmp_path).returncode == 2
    run("notebooks", "course", cwd=tmp_path)
    first, *others = sorted((tmp_path / "course").iterdir())
    assert len(others) >= 7
    first.write_text("mine")
    assert "Kept your" in run("notebooks", "course", cwd=tmp_path).stdout
    assert first.read_text() == (tmp_path / "scenario.toml").read_text() == "mine"


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_while_writing_leaves_the_earlier_file(tmp_path, monkeypatch, failure):
    def fail(_descriptor):
        raise failure

    target = tmp_path / "result.json"
    target.write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((dracak.InputError, KeyboardInterrupt)):
        dracak.solve(DUEL).save(target)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("result.json", "earlier")]
    assert "folder" in refusal(dracak.solve(DUEL).save, tmp_path / "no" / "result.json")


@posix_only
def test_ctrl_c_with_workers_running_is_a_quiet_exit():
    import psutil

    arguments = ["simulate", BENCH / "party.toml", "--fights", "1000000000", "--workers", "2"]
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    deadline = time.monotonic() + 60
    while len(psutil.Process(process.pid).children()) < 2 and time.monotonic() < deadline:
        time.sleep(0.1)
    time.sleep(1)
    helpers = psutil.Process(process.pid).children()
    os.killpg(process.pid, signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=20)[1]
    assert process.returncode == 130
    assert all(helper.status() == psutil.STATUS_ZOMBIE for helper in psutil.wait_procs(helpers, timeout=3)[1])


@posix_only
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_workers_go_with_their_parent(ending):
    script = f"""
import os, time
from contextlib import ExitStack
from dracak.engine.sampling import workers
workers._ALONE_SECONDS = workers._WORTH_SECONDS = 0
with ExitStack() as stack:
    for process in workers.Workers(2, stack).in_order(lambda _: time.sleep(0.02) or os.getpid(), range(10**6)):
        if process != os.getpid():
            os.kill(os.getpid(), {getattr(signal, ending)})
"""
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, start_new_session=True)
    try:
        # This returns once every process that shares the pipe has gone.
        process.communicate(timeout=60)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    assert process.returncode == -getattr(signal, ending)


def test_a_required_argument_is_asked_for():
    done = run("replay", DUEL)
    assert done.returncode == 2
    assert "--seed" in done.stderr


def test_rules_marks_what_has_changed():
    shown = run("rules", DUEL, "--set", "rules.options.cover.taken=-2").stdout
    (changed,) = (line for line in shown.splitlines() if line.startswith("* ") and "marks" not in line)
    assert changed.split() == ["*", "cover", "−2", "ZÁSAH", "taken", "−1", "ZÁSAH", "taken"]


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [(["--help"], ["numpy", "pydantic"]), (["simulate", "duel"], ["pandas", "matplotlib", "scipy.stats"])],
)
def test_commands_import_only_what_they_need(arguments, unneeded):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & set(unneeded)
