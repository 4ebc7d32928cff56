"""Serves the page of one folder, on this computer alone."""

import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dracak.app.address import HOST, Address
from dracak.errors import InputError
from dracak.translation import _, current

_USUAL_PORT = 8426
_LOOK_OUTSIDE_SECONDS = 0.7
_ICON = "🐉"


def serve(folder: Path, name: str, port: int | None, opens_a_browser: bool, tell: Callable[[str], None]) -> None:
    """Until it is interrupted. If the folder has an app already, it only points to that one."""

    def announce(address: Address, message: str) -> None:
        tell(message)
        if opens_a_browser:
            webbrowser.open(address.url(file=name, lang=current()))

    last = Address.last_in(folder)
    if last and last.is_running:
        announce(last, _("The app is running in this folder already: {url}", url=last.url(file=name)))
        return
    # On the port and with the key that it had before, a page that was left open finds it again.
    listener = _listening(port, last.port if last else _USUAL_PORT)
    address = Address.of_this_process(listener.getsockname()[1], last.frame_key if last else secrets.token_urlsafe())
    address.leave_in(folder)
    os.chdir(folder)
    message = _(
        "The app is at {url} and works in {folder}. Ctrl+C stops it.", url=address.url(file=name), folder=folder
    )
    _run(listener, address, name, lambda: announce(address, message))


def _listening(asked: int | None, usual: int) -> socket.socket:
    if asked is None:
        with suppress(OSError, OverflowError):
            return socket.create_server((HOST, usual))
    try:
        return socket.create_server((HOST, asked or 0))
    except OSError:
        raise InputError(
            _("--port: {port} is taken or not allowed; choose another, or leave it out", port=asked)
        ) from None


def _run(listener: socket.socket, address: Address, name: str, on_ready: Callable[[], None]) -> None:
    from dracak.app.workspace import Workspace

    # Its processes start while this one is still loading the page's libraries.
    (workspace := Workspace(current())).prepare()
    try:
        import uvicorn
        from fastapi import FastAPI
        from nicegui import app, ui

        from dracak.app.guard import Guard
        from dracak.app.routes import add_routes

        add_routes(workspace, name)
        app.timer(_LOOK_OUTSIDE_SECONDS, workspace.notice_outside_changes)
        app.on_startup(on_ready)
        site = FastAPI(openapi_url=None)
        ui.run_with(
            site, title="dracak", favicon=_ICON, tailwind=False, reconnect_timeout=30, show_welcome_message=False
        )
        guarded = Guard(site, address.port, address.frame_key)
        config = uvicorn.Config(guarded, log_level="error", ws="wsproto", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])
    finally:
        workspace.close()
