"""The app inside a notebook."""

import atexit
import subprocess
import sys
import time
from dataclasses import dataclass
from html import escape
from pathlib import Path

from dracak.app.address import Address
from dracak.app.starting import folder_and_file
from dracak.errors import InputError
from dracak.scenario.loading import Source
from dracak.translation import _, current

_START_SECONDS = 60
_WITH_THE_KERNEL = (
    "import os; from dracak.engine.sampling.workers import end_with; end_with(os.getppid());"
    "from dracak.cli import main; main()"
)


@dataclass(frozen=True)
class Workbench:
    url: str
    height: int

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self.height}px;border:1px solid #ccc"
        return f'<iframe src="{escape(self.url)}" title="dracak" style="{style}"></iframe>'

    def __repr__(self) -> str:
        return _("The app is at {url}", url=self.url)


def workbench(scenario: Source = "duel", height: int = 720) -> Workbench:
    """The app, for a notebook that runs on this computer. It lasts as long as the notebook's kernel does.

    `scenario` is an example, a file, a workbook, a folder, a dict or a Scenario.
    """
    folder, name = folder_and_file(scenario)
    address = _running_in(folder) or _started_in(folder)
    return Workbench(address.url(file=name, lang=current(), frame=address.frame_key), int(height))


def _running_in(folder: Path) -> Address | None:
    address = Address.last_in(folder)
    return address if address and address.is_running else None


def _started_in(folder: Path) -> Address:
    command = [sys.executable, "-c", _WITH_THE_KERNEL, "app", str(folder), "--no-browser", "--lang", current()]
    # In a session of its own, the app outlives an interrupted cell.
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True)
    atexit.register(server.terminate)
    deadline = time.monotonic() + _START_SECONDS
    while not (address := _running_in(folder)):
        if server.poll() is not None or time.monotonic() > deadline:
            raise InputError(_("The app did not start. To see why, run in a terminal: dracak app"))
        time.sleep(0.05)
    return address
