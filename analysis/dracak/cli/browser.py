"""The command that opens the app."""

from typing import Annotated

import typer

from dracak.cli.options import app, option
from dracak.translation import N_

_HIGHEST_PORT = 65535
_PLACE_HELP = N_("A scenario, a workbook, a folder or an example; with none, the folder that you are in.")


@app.command("app", help=N_("Open the app in the browser. It works in one folder, and needs no network."))
def open_the_app(
    place: Annotated[str | None, typer.Argument(help=_PLACE_HELP, metavar="[FILE|FOLDER]", show_default=False)] = None,
    port: Annotated[
        int | None, option("--port", metavar="N", help=N_("The port; by default one that is free."))
    ] = None,
    no_browser: Annotated[bool, option("--no-browser", help=N_("Only print the address."))] = False,
) -> None:
    from dracak.app.server import serve
    from dracak.app.starting import folder_and_file
    from dracak.scenario.fields import argument

    port = None if port is None else argument("--port", port, 0, _HIGHEST_PORT)
    serve(*folder_and_file(place), port, not no_browser, tell=lambda message: print(message, flush=True))
