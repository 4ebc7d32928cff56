"""One tab of the browser: its language, and how what a designer does there reaches the library."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from nicegui import background_tasks, ui

from dracak.app.workspace import Workspace
from dracak.confinement import confined_to
from dracak.errors import InputError
from dracak.translation import language


class Tab:
    def __init__(self, workspace: Workspace, code: str, frame_key: str) -> None:
        self.workspace, self.language, self._frame_key = workspace, code, frame_key
        self.client = ui.context.client

    @contextmanager
    def active(self) -> Iterator[None]:
        """Events and news from other tabs arrive with no language or folder of their own."""
        with language(self.language), confined_to(self.workspace.folder), self.client:
            try:
                yield
            except InputError as error:
                ui.notify(str(error), type="negative", multi_line=True, timeout=10_000, close_button="OK")

    def act(self, action: Callable[..., Any], *arguments: Any) -> Callable[[], None]:
        """As the handler of an event. A mistake shows as its message."""

        async def finish(rest: Any) -> None:
            with self.active():
                await rest

        def handler() -> None:
            with self.active():
                if inspect.isawaitable(rest := action(*arguments)):
                    background_tasks.create(finish(rest))

        return handler

    def url(self, file: str = "", code: str = "") -> str:
        query = {"file": file, "lang": code or self.language, "frame": self._frame_key}
        given = urlencode({key: value for key, value in query.items() if value})
        return f"/?{given}" if file else f"/start?{given}"

    def go_to(self, file: str) -> None:
        ui.navigate.to(self.url(file))
