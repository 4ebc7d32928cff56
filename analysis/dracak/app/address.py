"""Where the app of a folder is listening. One folder has one app, so that two never write the same draft."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil

from dracak.confinement import OWN_FOLDER, own_folder_in
from dracak.outputs import write_whole

HOST = "127.0.0.1"
_FILE = Path(OWN_FOLDER, "app.json")


class Address(NamedTuple):
    port: int
    frame_key: str
    process: int
    started: float
    """With the process's number, which the system may give out again."""

    @classmethod
    def of_this_process(cls, port: int, frame_key: str) -> "Address":
        return cls(port, frame_key, os.getpid(), psutil.Process().create_time())

    @classmethod
    def last_in(cls, folder: Path) -> "Address | None":
        with suppress(OSError, ValueError, TypeError):
            port, frame_key, process, started = json.loads((folder / _FILE).read_text(encoding="utf-8"))
            return cls(int(port), str(frame_key), int(process), float(started))
        return None

    @property
    def is_running(self) -> bool:
        with suppress(psutil.Error, ValueError):
            process = psutil.Process(self.process)
            return bool(abs(process.create_time() - self.started) < 1 and process.status() != psutil.STATUS_ZOMBIE)
        return False

    def leave_in(self, folder: Path) -> None:
        own_folder_in(folder)
        write_whole(folder / _FILE, json.dumps(self).encode())

    def url(self, **query: str) -> str:
        given = urlencode({key: value for key, value in query.items() if value})
        return f"http://{HOST}:{self.port}/" + f"?{given}" * bool(given)
