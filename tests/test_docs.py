"""The manual's examples run, and its reference tables leave nothing out."""

import doctest
import re
import shlex

import pytest
from typer.testing import CliRunner

import dracak
from dracak import limits
from dracak.cli import fights, files, games, studies  # noqa: F401
from dracak.cli.options import app
from dracak.present.report import building, rolls
from dracak.scenario.fields import Table
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def has_examples(page):
    return any(blocks(page, language) for language in ("toml", "sh", "pycon"))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Whole reports take minutes, and have tests of their own.
    monkeypatch.setattr(building, "_SECTIONS", (rolls.one_roll,))
    for text in blocks(page, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", text):
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
        else:
            # From a file, since TOML alone takes no Czech letters in a bare key.
            (unnamed := tmp_path / "unnamed.toml").write_text(text, encoding="utf-8")
            assert dracak.simulate(unnamed, 100, seed=1)["exchanges"].value >= 1
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("dracak "):
            assert CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False).exit_code == 0
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


def tables(base=Table):
    return [found for table in base.__subclasses__() for found in (table, *tables(table))]


def test_every_key_is_in_the_reference():
    reference = "".join(
        (ROOT / "docs" / name).read_text(encoding="utf-8")
        for name in ("scenario.md", "house-rules.md", "abilities.md", "game.md")
    )
    assert not [
        key for table in tables() for key in table.model_fields if not re.search(rf"`[^`]*\b{key}\b[^`]*`", reference)
    ]


def test_every_limit_is_on_its_page():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = {name: value for name, value in vars(limits).items() if name.isupper() and name != "SEED"}
    stated["HARM_STATES"] //= 2
    assert not [name for name, value in stated.items() if not re.search(rf"(?<![\d,]){value:,}(?!,?\d)", page)]


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
