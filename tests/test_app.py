"""The app in a real browser."""

import re
import shutil
import socket
from http.client import HTTPConnection
from io import BytesIO
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from pypdf import PdfReader

import dracak
from browsing import PATIENCE, Designer, app_in, chromium
from dracak.scenario.presets import starter_text
from support import AWKWARD_NAMES, CASES, ROOT, run

pytestmark = pytest.mark.browser
DUEL = """# A duel of my own.
policy = "guarded"

[[heroes]]
use = "valecnik"

[[foes]]
name = "Lapka"
weapon = 3   # a heavy club
armour = 1
wounds = { light = 2, heavy = 2 }
"""


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with app_in(folder := tmp_path_factory.mktemp("app")) as server:
        server.folder = folder
        yield server


@pytest.fixture
def visit(browser, app, request):
    """Opens a file of its own, or the first page. Nothing may go wrong in the page, or leave this computer."""
    context, complaints = browser.new_context(viewport={"width": 1280, "height": 680}), []
    context.set_default_timeout(PATIENCE)
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda sent: complaints.extend(re.findall(r"^https?://(?!127\.0\.0\.1:).*", sent.url)))

    def visit(text=None, code="en", url=app.url):
        name = re.sub(r"\W", "", request.node.name)[-40:] + ".toml"
        designer = Designer(context.new_page(), code)
        designer.file = app.folder / name
        if text:
            designer.file.write_text(text, encoding="utf-8")
        designer.page.goto(f"{url}?lang={code}" + f"&file={name}" * designer.file.exists())
        return designer

    yield visit
    context.close()
    assert complaints == []


def test_what_is_typed_before_the_page_has_connected_is_kept(visit):
    designer, waiting = visit(DUEL), []
    designer.page.route_web_socket("**/*", lambda socket: waiting.append(socket))
    designer.page.reload()
    designer.box("heroes.0.armour").fill("3")
    while not waiting:
        designer.page.wait_for_timeout(50)
    waiting[0].connect_to_server()
    designer.sees(dracak.load(designer.file, {"heroes.0.armour": 3}))
    expect(designer.box("heroes.0.armour")).to_have_value("3")


@pytest.mark.parametrize("code", ["en", "cs"])
def test_a_designer_edits_asks_applies_saves_reopens_and_downloads(visit, code):
    designer = visit(DUEL, code)
    page, start = designer.page, dracak.load(designer.file)
    designer.sees(start)

    designer.box("heroes.0.armour").fill("3")
    designer.sees(start.vary({"heroes.0.armour": 3}))
    expect(page.locator(".reasons")).to_contain_text(
        designer.words("armour now stops the whole weapon, so a plain hit does nothing.")
    )
    designer.button("Undo (Ctrl+Z)").click()
    designer.sees(start)
    designer.tab("Foes")
    designer.box("foes.0.weapon").press("ArrowDown")
    designer.sees(weaker := start.vary({"foes.0.weapon": 2}))

    designer.tab("Questions")
    page.locator("[data-question=tune]").click()
    page.get_by_label(designer.words("From"), exact=True).fill("50")
    page.get_by_label(designer.words("To"), exact=True).fill("80")
    designer.button("Ask").click()
    study = dracak.tune(weaker, "win=0.5..0.8")
    with dracak.language(code):
        expect(page.locator(".answer > .lead")).to_have_text(study.about.answer)
    table = pd.read_csv(designer.downloads("Table (.csv)"))
    assert list(table.win) == pytest.approx(list(study.win))
    assert designer.downloads("Chart (.png)").read_bytes().startswith(b"\x89PNG")
    designer.button("Apply").click()
    designer.sees(tuned := weaker.vary(study.about.suggestions[0].changes))
    expect(page.locator(".answer")).to_have_attribute("data-state", "stale")
    expect(designer.button("Apply")).to_be_disabled()

    assert designer.file.read_text(encoding="utf-8") == DUEL
    page.keyboard.press("Control+s")
    expect(page.locator(".bar .badge")).to_have_text(designer.words("saved"))
    assert dracak.load(designer.file).in_full() == tuned.in_full()
    assert re.findall("#.*", designer.file.read_text(encoding="utf-8")) == re.findall("#.*", DUEL)

    shutil.copy(designer.file, copy := designer.file.with_stem(f"copy-{code}"))
    designer.button("Open…").click()
    page.get_by_role("link", name=copy.name).click()
    designer.sees(tuned)

    designer.tab("One fight")
    designer.button("To the end").wait_for()
    told = dracak.replay(tuned, seed=1).tell(code)
    expect(page.locator(".exchange")).to_have_count(1)
    designer.button("To the end").click()
    expect(page.locator(".closing")).to_have_text(told.splitlines()[-1])

    designer.tab("Report")
    designer.button("Write the report").click()
    designer.button("PDF").wait_for(timeout=4 * PATIENCE)
    first_page = PdfReader(BytesIO(designer.downloads("PDF").read_bytes())).pages[0].extract_text()
    assert designer.words("Balance report") in first_page


def test_a_mistake_shows_at_its_field_and_the_figures_look_out_of_date(visit):
    designer = visit(DUEL, "cs")
    designer.sees(designer.file)
    designer.box("heroes.0.weapon").fill("-4")
    expect(designer.field("heroes.0.weapon").locator(".mistake")).to_contain_text("celé číslo")
    expect(designer.tile("win")).to_have_attribute("data-state", "stale")
    designer.tab("Text")
    expect(designer.page.locator(".wrong-line")).to_have_text("weapon = -4")
    designer.page.locator(".wrong-line").click()
    designer.page.keyboard.press("End")
    designer.page.keyboard.press("Shift+Home")
    designer.page.keyboard.type('zbraň = "1k6"')
    designer.sees(dracak.load(designer.file, {"heroes.0.weapon": "1d6"}))


def test_what_was_just_typed_comes_before_a_save_an_undo_or_a_step(visit):
    designer = visit(DUEL)
    keyboard = designer.page.keyboard
    designer.sees(designer.file)
    designer.box("heroes.0.weapon").fill("4")
    for key in ("ArrowUp", "ArrowUp", "Control+s"):
        keyboard.press(key)
    expect(designer.page.locator(".q-notification")).to_contain_text("Saved")
    assert dracak.load(designer.file).heroes[0].weapon.bonus == 6
    designer.box("heroes.0.armour").fill("0")
    keyboard.press("Control+z")
    expect(designer.button("Redo (Ctrl+Y)")).to_be_enabled()
    expect(designer.box("heroes.0.armour")).to_have_value("1")
    expect(designer.box("heroes.0.weapon")).to_have_value("6")


def test_a_calculation_that_fails_leaves_no_older_figure(visit):
    designer = visit('policy = "guarded"\nheroes = ["valecnik"]\nfoes = ["orc"]\n')
    designer.sees(designer.file)
    designer.file.write_text('use = "party"\npolicy = "optimal"\nfoes = [{ use = "orc", count = 30 }]\n')
    expect(designer.page.locator(".status .error")).to_contain_text("too large")
    expect(designer.tile("win").locator(".value")).to_have_text("–")


def test_two_tabs_a_reload_and_another_program_lose_nothing(visit):
    first, second = visit(DUEL), visit(code="cs")
    start = dracak.load(first.file)
    first.box("heroes.0.stats.SIL").press("ArrowUp")
    expect(second.box("heroes.0.stats.SIL")).to_have_value("3")
    second.page.reload()
    second.sees(mine := start.vary({"heroes.0.stats.SIL": 3}))

    first.file.write_text(theirs := DUEL.replace("armour = 1", "armour = 0"), encoding="utf-8")
    first.button("Load the file; Undo brings mine back").wait_for()
    first.button("Save").click()
    expect(first.page.locator(".q-notification")).to_contain_text("changed by another program")
    assert first.file.read_text(encoding="utf-8") == theirs
    first.button("Load the file; Undo brings mine back").click()
    second.sees(first.file)
    first.page.keyboard.press("Control+z")
    first.sees(mine)
    first.button("Save as…").click()
    first.page.get_by_label("Name of the file").fill("mine")
    first.page.keyboard.press("Enter")
    expect(second.page.locator(".file-name")).to_have_text("mine.toml")
    assert dracak.load(first.file.with_name("mine.toml")).in_full() == mine.in_full()


def test_the_form_builds_a_script_an_ability_and_a_house_rule(visit):
    designer = visit(starter_text())
    page = designer.page
    page.get_by_role("button", name="Abilities: add").click()
    page.locator(".offers").get_by_text("Rage", exact=True).click()
    expect(page.locator('.entry[data-path="heroes.0.abilities.0"]')).to_contain_text("Rage")
    designer.tab("Course")
    page.get_by_role("button", name="Script: add").click()
    designer.field("script.0.heroes").locator(".q-select").click()
    page.get_by_role("option", name="NEVÝHODNÉ").click()
    designer.tab("GM and rules")
    designer.box("gm.hard").fill("70")
    page.locator('.group[data-path="rules"]').get_by_text("More settings").click()
    page.locator('.entry[data-path="rules.options.cover"]').click()
    designer.box("rules.options.cover.taken").press("ArrowDown")
    changes = {"heroes.0.abilities": ["rage"], "script": [{"heroes": "disadvantage"}], "gm.hard": 0.7}
    designer.sees(dracak.load(designer.file, changes | {"rules.options.cover.taken": -2}))


def test_a_party_gets_a_rough_figure_first_and_a_long_study_can_be_stopped(visit, app):
    designer = visit((CASES / "parties" / "06.toml").read_text(encoding="utf-8"))
    expect(designer.tile("win")).to_have_attribute("data-state", "sharp")
    designer.tab("Questions")
    designer.page.locator("[data-question=audit]").click()
    expect(designer.page.locator(".question .job")).to_be_visible()
    designer.page.locator('.entry[data-path="heroes.0"]').click()
    designer.box("heroes.0.stats.SIL").press("ArrowUp")
    expect(designer.page.locator('.tile[data-metric="win"][data-state="rough"]')).to_contain_text("≈")
    designer.page.locator(".question .job").get_by_role("button").click()
    expect(designer.page.locator(".question .state")).to_contain_text("Stopped")
    expect(designer.page.locator('.tile[data-metric="win"][data-state="sharp"] > .interval')).to_contain_text("–")
    expect(designer.page.locator(".status .job")).to_be_hidden()
    for _ in range(30):
        working = [each.cpu_percent(0.1) for each in psutil.Process(app.pid).children()]
        if max(working) < 10:
            break
    assert max(working) < 10


def test_a_workbook_is_brought_in_changed_beside_itself_and_followed(visit, app, tmp_path):
    import openpyxl

    assert run("init", tmp_path / "moje.xlsx").returncode == 0
    designer = visit(code="cs")
    with designer.page.expect_file_chooser() as chooser:
        designer.button("Bring a file from elsewhere").click()
    chooser.value.set_files(tmp_path / "moje.xlsx")
    designer.tab("Bestiary")
    designer.page.locator('.entry[data-path="bestiary.1"]').click()
    designer.box("bestiary.1.armour").press("ArrowUp")
    expect(designer.page.locator('.entry[data-path="bestiary.1"]')).to_contain_text("změněno oproti sešitu")
    designer.button("Save").click()
    expect(designer.page.locator(".bar .badge")).to_have_text("uloženo")
    assert dracak.load_game(app.folder / "moje.toml").monster("Goblin", 1).armour == 1
    assert (app.folder / "moje.xlsx").read_bytes() == (tmp_path / "moje.xlsx").read_bytes()

    book = openpyxl.load_workbook(app.folder / "moje.xlsx")
    next(cell for sheet in book for cell in sheet["A"] if cell.value == "Obří krysa").value = "Myš"
    book.save(app.folder / "moje.xlsx")
    expect(designer.page.locator('.entry[data-path="bestiary.0"]')).to_contain_text("Myš")


def test_a_designers_text_stays_text(visit):
    names = ["<img src=x onerror=alert(1)>", "</script>`${alert(2)}` {{ 1 }}", *AWKWARD_NAMES]
    foes = "".join(f"[[foes]]\nname = '{name}'\nweapon = 1\nendurance = 1\n" for name in names[1:])
    designer = visit(
        f"policy = 'guarded'\ntitle = '{names[1]}'\n[[heroes]]\nuse = 'valecnik'\nname = '{names[0]}'\n{foes}"
    )
    page = designer.page
    designer.box("heroes.0.weapon").press("ArrowUp")
    expect(page.locator(".edits")).to_contain_text(names[0])
    designer.tab("Foes")
    for name in names[1:]:
        expect(page.locator('.group[data-path="foes"]')).to_contain_text(name)
    designer.tab("One fight")
    expect(page.locator(".story")).to_contain_text(names[0])
    designer.tab("In detail")
    page.locator(".results .panel:not(.hidden) .q-select").click()
    page.get_by_role("option", name="Who goes out, and how").click()
    expect(page.locator(".answer table").last).to_contain_text(names[1])
    page.reload()
    expect(page.locator('.group[data-path="foes"]')).to_contain_text(names[1])
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
    ],
)
@pytest.mark.parametrize("is_a_socket", [False, True])
def test_it_takes_no_orders_from_other_sites_or_host_names(app, headers, status, is_a_socket):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    path = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket" if is_a_socket else "/"
    (connection := HTTPConnection(urlsplit(app.url).netloc)).request(
        "GET", path, headers=headers | (upgrade if is_a_socket else {})
    )
    response = connection.getresponse()
    assert response.status == (101 if is_a_socket and status == 200 else status)
    if response.status == 200:
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    connection.close()


def test_it_listens_on_this_computer_alone_and_opens_nothing_outside_its_folder(visit, app):
    listening = [each.laddr.ip for each in psutil.Process(app.pid).net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    (app.folder.parent / "secret.toml").write_text(DUEL)
    page = visit().page
    page.goto(f"{app.url}?file=../secret.toml")
    expect(page.get_by_role("alert")).to_contain_text("in the app's folder")
    page = visit('use = "../secret.toml"').page
    expect(page.locator(".editor .error")).to_contain_text("outside the app's folder")


def test_a_second_start_points_to_the_first_and_bad_arguments_are_explained(app, tmp_path):
    assert app.url in run("app", "--no-browser", cwd=app.folder).stdout
    assert "no such file" in run("app", "nothing.toml", cwd=tmp_path).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run("app", "--port", taken.getsockname()[1], "--lang", "cs", cwd=tmp_path)
    assert (refused.returncode, "obsazený" in refused.stderr) == (2, True)


def test_work_that_was_never_saved_outlasts_a_crash(visit, tmp_path):
    with app_in(tmp_path) as server:
        designer = visit(url=server.url)
        designer.page.locator("[data-example=duel]").click()
        designer.box("heroes.0.stats.SIL").press("ArrowUp")
        designer.sees(stronger := dracak.load("duel", {"heroes.0.stats.SIL": 3}))
        helpers = psutil.Process(server.pid).children()
        server.kill()
        assert not [each for each in psutil.wait_procs(helpers, timeout=20)[1] if each.status() != "zombie"]
        server.stderr.read()
        expect(designer.page.locator("#popup")).to_be_in_viewport(ratio=1)
    with app_in(tmp_path) as server:
        designer = visit(url=server.url)
        designer.page.get_by_role("link", name="duel.toml").click()
        designer.sees(stronger)
        designer.button("Undo (Ctrl+Z)").click()
        designer.sees("duel")
    assert [path.name for path in tmp_path.iterdir()] == [".dracak"]


def test_the_workbench_shows_the_app_inside_a_notebook(browser, tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "notebooks" / "8-workbench.ipynb", 4)
    client = nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}})
    with client.setup_kernel():
        for number, cell in enumerate(notebook.cells):
            client.execute_cell(cell, number)
        shown = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ()))
        (tmp_path / "notebook.html").write_text(next(data["text/html"] for data in shown if "text/html" in data))
        (page := browser.new_page(viewport={"width": 1100, "height": 800})).goto((tmp_path / "notebook.html").as_uri())
        designer = Designer(page.frame_locator("iframe"), "en")
        designer.box("heroes.0.stats.SIL").press("ArrowUp")
        designer.sees(dracak.load("duel", {"heroes.0.stats.SIL": 3}))
        designer.button("Save").click()
        expect(designer.page.locator(".bar .badge")).to_have_text("saved")
        assert dracak.load(tmp_path / "duel.toml").heroes[0].stats.SIL == 3
        designer.button("Open…").click()
        expect(designer.page.get_by_role("link", name="duel.toml")).to_be_visible()
        page.close()
