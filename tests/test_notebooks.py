"""The notebooks run, answer their questions, and do what their "Your turn" lines say."""

import json
import re
from contextlib import redirect_stdout
from io import StringIO

import matplotlib.pyplot as plt
import pytest

import dracak
from support import ROOT, refusal

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
COURSE = {path.name[0]: path for path in NOTEBOOKS if "workbench" not in path.name}


def by_name(path):
    return path.stem


def cells(path, kind):
    return [cell for cell in json.loads(path.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == kind]


def shown(code_cells):
    """Text and tables. Pictures differ from one machine to the next."""
    outputs = (output for cell in code_cells for output in cell["outputs"])
    return "".join("".join(output.get("text") or output["data"].get("text/html", "")) for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=by_name)
def test_a_notebook_is_stored_with_its_outputs_and_no_local_path(path):
    text = path.read_text(encoding="utf-8")
    assert '"execution_count": null' not in text
    assert not re.search(r'"output_type": "error"|"name": "stderr"|site-packages|"/(tmp|home|root)/| /tmp/', text)


@pytest.mark.parametrize("path", COURSE.values(), ids=by_name)
def test_a_notebook_offers_czech_shows_words_and_ends_in_an_answer(path):
    code = cells(path, "code")
    assert 'dracak.set_language("en")' in "".join(code[0]["source"])
    assert not re.search(r'class="dataframe"|\b(heroes|foes)\.\d', shown(code))
    assert shown(code[-1:]).strip().endswith(".")


def executed(notebook, folder, monkeypatch):
    import nbclient

    monkeypatch.delenv("MPLBACKEND")
    return nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()


@pytest.mark.jupyter
@pytest.mark.parametrize("path", COURSE.values(), ids=by_name)
def test_a_notebook_runs_and_shows_what_is_stored(path, tmp_path, monkeypatch):
    import nbformat

    fresh = executed(nbformat.read(path, 4), tmp_path, monkeypatch)
    assert shown(cell for cell in fresh.cells if cell.cell_type == "code") == shown(cells(path, "code"))


@pytest.mark.jupyter
def test_a_mistake_shows_as_its_message_alone(tmp_path, monkeypatch):
    from nbformat.v4 import new_code_cell, new_notebook

    cell = new_code_cell(
        'import dracak\ndracak.load("duel", {"foes.0": "orcc"})', metadata={"tags": ["raises-exception"]}
    )
    (output,) = executed(new_notebook(cells=[cell]), tmp_path, monkeypatch).cells[0].outputs
    assert "\n".join(output.traceback) == refusal(dracak.load, "duel", {"foes.0": "orcc"})


def your_turn(number):
    """Runs a notebook with the change that its last line asks for. Gives its names, and its answer before and after."""
    code = cells(COURSE[number], "code")
    first, *rest = ("".join(cell["source"]) for cell in code)
    line = "".join(cells(COURSE[number], "markdown")[-1]["source"])
    old, new = re.match(r"\*\*Your turn\.\*\* In the first cell, change `(.+?)` to `(.+?)`", line).groups()
    assert first.count(old) == 1
    names = {}
    for source in (first.replace(old, new), *rest):
        with redirect_stdout(printed := StringIO()):
            exec(source, names)
        plt.close("all")
    return names, shown(code[-1:]), printed.getvalue()


def test_every_your_turn_has_a_test():
    assert all(any(name.startswith(f"test_your_turn_{number}_") for name in globals()) for number in COURSE)


def test_your_turn_1_three_dice_miss_less_often_at_every_stat():
    names, _, _ = your_turn("1")
    usual = dracak.exchange("duel", moves=["ztec", "zakernost"], stats=range(-2, 4), policies=["steady"])
    assert (names["rolls"].miss < usual.miss).all()


def test_your_turn_2_a_bandit_is_easier_under_every_policy():
    names, before, _ = your_turn("2")
    usual = dict(re.findall(r"(\w+) \(([\d.]+)%\)", before))
    assert all(100 * win > float(usual[policy]) for policy, win in names["wins"].items())


def test_your_turn_3_footing_makes_toughness_matter_to_the_tactician():
    _, before, after = your_turn("3")
    assert "corners the orc, toughness hardly matters" in before
    assert "corners the orc, toughness matters" in after


def test_your_turn_4_a_sure_win_takes_armour():
    names, before, _ = your_turn("4")
    assert "SIL" in before
    assert [path.rpartition(".")[2] for path in names["changes"]] == ["armour"]


def test_your_turn_5_a_fine_puts_an_end_to_the_risk():
    _, before, after = your_turn("5")
    assert "weak hit: take cover at a risk" in before
    assert "weak hit: clean success" in after


def test_your_turn_6_a_stronger_risky_press_leaves_cover_ahead():
    _, before, after = your_turn("6")
    assert "pressing is now worth more" in before
    assert "cover is still worth more" in after


def test_your_turn_7_steady_heroes_take_fewer_orcs():
    before, after = (int(re.search(r"can take is (\d+)", answer)[1]) for answer in your_turn("7")[1:])
    assert after < before


def test_your_turn_9_armour_brings_the_thief_nearer():
    def gap(answer):
        return float(found[1]) if (found := re.search(r"adds\s+([\d.]+)\s+points", answer)) else 0

    _, before, after = your_turn("9")
    assert gap(after) < gap(before) - 5
