"""The two pages: where to start, and one open file."""

from importlib.resources import files
from typing import Any

from nicegui import app, ui

from dracak.app.page import Page
from dracak.app.start_page import start_page
from dracak.app.tab import Tab
from dracak.app.workspace import Workspace
from dracak.errors import InputError
from dracak.translation import LANGUAGES, _, language

_LOCALES: dict[str, Any] = {"en": "en-US", "cs": "cs"}
_OPENING_SECONDS = 60


def add_routes(workspace: Workspace, first_file: str) -> None:
    app.colors(primary="#8a2f1e", secondary="#5c5148", positive="#1d6b45", negative="#b3261e")
    ui.add_css(files(__package__).joinpath("style.css").read_text(encoding="utf-8"), shared=True)
    ui.add_head_html(files(__package__).joinpath("head.html").read_text(encoding="utf-8"), shared=True)

    async def show(file: str, lang: str, frame: str) -> None:
        tab = Tab(workspace, lang if lang in LANGUAGES else workspace.default_language, frame)
        # NiceGUI asks its page for the language of its own words, once this function has returned.
        tab.client.page.language = _LOCALES[tab.language]
        with language(tab.language):
            gone = _(
                "The app is not running, so changes made now are not kept. Start it again, and this page comes back."
            )
            ui.add_css(f':root {{ --gone: "{gone}"; }}')
            try:
                session = await workspace.open(file) if file else None
            except InputError as error:
                start_page(tab, str(error))
                return
            with tab.active():
                if session:
                    Page(tab, session)
                else:
                    start_page(tab)

    @ui.page("/", response_timeout=_OPENING_SECONDS)
    async def file_page(file: str = first_file, lang: str = "", frame: str = "") -> None:
        await show(file, lang, frame)

    @ui.page("/start", response_timeout=_OPENING_SECONDS)
    async def first_page(lang: str = "", frame: str = "") -> None:
        await show("", lang, frame)
