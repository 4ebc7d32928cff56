"""Files that cannot be written or must not be replaced, and readers that leave."""

import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import dracak
from dracak import limits
from dracak.cli import fights
from dracak.outputs import check_target, write_whole
from dracak.results import answers
from support import COMMAND, DUEL, refusal, run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def failing(code):
    def fail(*_arguments, **_keywords):
        raise OSError(code, os.strerror(code))

    return fail


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path, monkeypatch, code):
    # Permission bits would not stop root.
    monkeypatch.setattr(Path, "write_bytes", failing(code))
    monkeypatch.setattr(answers, "simulate", pytest.fail)
    message = refusal(fights.simulate, str(DUEL), outputs=[str(tmp_path / "result.json")])
    assert os.strerror(code) in message
    assert "another program" not in message


@posix_only
def test_the_place_is_really_tried_and_left_as_it_was(tmp_path):
    assert "shorter name" in refusal(check_target, tmp_path / f"{'n' * 300}.csv")
    check_target(tmp_path / "fine.csv")
    assert not list(tmp_path.iterdir())
    (tmp_path / "link.csv").symlink_to(tmp_path / "gone" / "rows.csv")
    assert f"no folder {tmp_path / 'gone'}" in refusal(check_target, tmp_path / "link.csv")


def test_a_failed_save_loses_neither_the_answer_nor_the_other_files(tmp_path, monkeypatch, capsys):
    def json_fails(path, content):
        return write_whole(tmp_path if str(path).endswith(".json") else path, content)

    monkeypatch.setattr("dracak.results.result.write_whole", json_fails)
    outputs = [str(tmp_path / name) for name in ("result.json", "result.xlsx")]
    assert "folder" in refusal(fights.solve, str(DUEL), outputs=outputs)
    assert "67.4" in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["result.xlsx"]


def test_rows_past_their_limit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(limits, "FIGHT_ROWS", 5000)
    rows, saved = str(tmp_path / "rows.csv"), tmp_path / "result.json"
    assert "--rows" in refusal(fights.simulate, str(DUEL), rows=rows)
    assert capsys.readouterr().out == ""

    message = refusal(fights.simulate, str(DUEL), error=0.005, seed=3, rows=rows, outputs=[str(saved)], as_json=True)
    assert "--seed 3 --fights 5000" in message
    assert json.loads(capsys.readouterr().out)["fights"] == dracak.open_result(saved).fights > 5000


@pytest.mark.parametrize("table", ["plan", "survival"])
def test_a_table_that_the_run_will_not_have_is_refused_first(monkeypatch, table):
    monkeypatch.setattr(answers, "simulate", pytest.fail)
    assert table in refusal(fights.simulate, str(DUEL), tables=[table])


def test_schema_replaces_only_a_schema(tmp_path):
    for name, text in (("mine.toml", DUEL.read_text(encoding="utf-8")), ("notes.json", "{}")):
        (tmp_path / name).write_text(text, encoding="utf-8")
        assert run("schema", "-o", tmp_path / name).returncode == 2
        assert (tmp_path / name).read_text(encoding="utf-8") == text
    earlier = tmp_path / "schema.json"
    earlier.write_text('{"$schema": "", "$defs": {}}')
    assert run("schema", "-o", earlier).returncode == 0
    assert "Hero" in json.loads(earlier.read_text())["$defs"]


def test_no_output_replaces_a_file_of_another_kind(tmp_path):
    result, study = dracak.solve(DUEL), dracak.sweep(DUEL, {"foes.0.weapon": "1..2"})
    for _ in range(2):
        saved_result, saved_study = result.save(tmp_path / "result.json"), study.save(tmp_path / "study.json")
    assert "holds a saved result" in refusal(study.save, saved_result)
    assert "holds a saved study" in refusal(result.save, saved_study)
    (tmp_path / "scenario.csv").write_bytes(DUEL.read_bytes())
    assert "holds a scenario" in refusal(study.save, tmp_path / "scenario.csv")
    assert "being opened" in refusal(fights.show_saved, str(saved_result), outputs=[str(saved_result)])


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    target = write_whole(tmp_path / "rows.csv", b"earlier")
    target.chmod(mode)
    assert write_whole(target, b"later").read_bytes() == b"later"
    assert stat.S_IMODE(target.stat().st_mode) == mode


@posix_only
@pytest.mark.parametrize("how", ["reader left", "never open"])
@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["schema"], ["rules"], ["solve", "duel", "-o", "saved.json"]],
    ids=lambda arguments: arguments[0],
)
def test_a_closed_standard_output_is_a_quiet_exit_that_still_saves(tmp_path, arguments, how):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, *arguments],
        stdout=writer,
        stderr=subprocess.PIPE,
        preexec_fn=(lambda: os.close(1)) if how == "never open" else None,
        cwd=tmp_path,
        text=True,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "Wrote saved.json\n" * ("-o" in arguments))


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_an_answer_that_cannot_be_written_is_not_passed_over():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "presets"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert os.strerror(errno.ENOSPC) in line
