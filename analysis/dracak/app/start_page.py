"""Where to start: unsaved work, the folder's files, a new file, or an example."""

from functools import cache
from pathlib import Path

from nicegui import events, ui

from dracak import limits
from dracak.app.tab import Tab
from dracak.app.widgets import aside, box, button, capitalised, given, heading, icon_button, language_switch, notice
from dracak.editing.drafts import unsaved_in
from dracak.editing.folders import ENDINGS, copied_in, example_draft, files_in, free_name, new_draft
from dracak.outputs import write_whole
from dracak.present.games.workbook import starter_workbook
from dracak.scenario.fights import named_scenes, title_of
from dracak.scenario.games.loading import EXAMPLE
from dracak.scenario.loading import load
from dracak.scenario.model import Scenario
from dracak.scenario.presets import preset_names, starter_text
from dracak.scenario.vocabulary import label
from dracak.studies.lineups import counted
from dracak.translation import _

_FIRST_EXAMPLES = ("duel", "party", "expedition")


def start_page(tab: Tab, error: str = "") -> None:
    ui.page_title("dracak")
    with box("bar", "header"):
        ui.label("dracak").classes("brand")
        ui.space()
        language_switch(tab)
    with box("start", "main"):
        if error:
            notice(error, "error")
        heading(_("Is your fight fair?"), 1)
        ui.label(_("Open a fight or a whole game, change a number, and see at once what it does.")).classes("lead")
        _beginnings(tab)
        _own_work(tab)
        heading(_("Examples"))
        aside(_("They are illustrative: only the ranger's gear and MAG are the game's."))
        with box("cards"):
            _card(tab, EXAMPLE, _("A whole game"), _("Classes over several levels, and a bestiary"))
            for name in dict.fromkeys([*_FIRST_EXAMPLES, *preset_names()]):
                _card(tab, name, *_what_it_is(name))


@cache
def _example(name: str) -> Scenario:
    return load({"use": name})


def _what_it_is(example: str) -> tuple[str, str]:
    """A title, and who fights."""
    scenario = _example(example)
    title = capitalised(label(example, "scenarios")) if "×" in scenario.title else title_of(scenario)
    heroes, foes = (
        ", ".join(counted(each.name, each.count) for each in side) for side in (scenario.heroes, scenario.foes)
    )
    return title, f"{heroes} – {foes or ', '.join(named_scenes(scenario))}"


def _card(tab: Tab, example: str, title: str, words: str) -> None:
    opening = tab.act(lambda: tab.go_to(example_draft(tab.workspace.folder, example).name))
    with given(box("card", "button"), data_example=example).on("click", opening):
        ui.label(title).classes("title")
        aside(words)


def _beginnings(tab: Tab) -> None:
    folder = tab.workspace.folder

    def new_workbook() -> None:
        name = free_name(folder, _("game.xlsx"))
        write_whole(folder / name, starter_workbook(name), replace=False)
        tab.go_to(name)

    async def take(upload: events.UploadEventArguments) -> None:
        content = await upload.file.read()
        with tab.active():
            tab.go_to(copied_in(folder, upload.file.name, content))

    refusal = _("Choose a .toml, .xlsx, .ods or .csv file of up to {size} MB.", size=limits.WORKBOOK_BYTES // 10**6)
    uploader = ui.upload(
        on_upload=take,
        on_rejected=lambda: ui.notify(refusal, type="negative"),
        max_file_size=limits.WORKBOOK_BYTES,
        auto_upload=True,
    )
    given(uploader, accept=",".join(ENDINGS)).classes("hidden")
    with box("buttons"):
        new_fight = tab.act(lambda: tab.go_to(new_draft(folder, _("fight.toml"), starter_text()).name))
        button(_("New fight"), new_fight, "add", is_main=True)
        button(_("New workbook of classes and monsters"), tab.act(new_workbook), "grid_on")
        # A browser opens its file picker only straight from a click.
        picking = f"() => getElement({uploader.id}).$refs.qRef.pickFiles()"
        button(_("Bring a file from elsewhere"), None, "upload_file").on("click", js_handler=picking)


def _own_work(tab: Tab) -> None:
    folder = tab.workspace.folder
    unsaved = unsaved_in(folder)
    heading(_("Your files"))
    aside(_("In the folder {folder}", folder=Path.cwd()))
    with box("files"):
        for name in (names := list(dict.fromkeys([*unsaved, *files_in(folder)]))):
            with box("file"):
                ui.icon("description" if name.lower().endswith(".toml") else "grid_on")
                ui.link(name, tab.url(name))
                if name in unsaved:
                    ui.label(_("not saved")).classes("badge")
                    icon_button("delete", _("Throw the unsaved work away"), tab.act(_discard, tab, name))
        if not names:
            aside(_("There is no scenario or workbook here yet."))


async def _discard(tab: Tab, name: str) -> None:
    with ui.dialog() as dialog, ui.card():
        ui.label(_("Throw away what is not saved of {file}? This cannot be undone.", file=name))
        with box("buttons"):
            button(_("Keep it"), lambda: dialog.submit(False), is_main=True).props("autofocus")
            button(_("Throw it away"), lambda: dialog.submit(True))
    if await dialog:
        tab.workspace.forget(name)
        ui.navigate.reload()
