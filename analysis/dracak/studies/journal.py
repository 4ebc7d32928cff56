"""Keeps the finished trials of a study on disk until it ends, so that an interrupted one resumes."""

import hashlib
import json
import time
from contextlib import suppress
from importlib.metadata import version

from platformdirs import user_cache_path

from dracak.confinement import OWN_FOLDER, confining_folder
from dracak.engine.estimates import Estimate
from dracak.results.result import Versions
from dracak.studies.trials import Outcome

_WORTH_KEEPING_SECONDS = 0.5


class Journal:
    """One line of JSON for each trial. A line that was cut short is passed over."""

    def __init__(self, request: object) -> None:
        name = hashlib.sha256(json.dumps([request, Versions(), version("dracak")]).encode()).hexdigest()[:32]
        confined = confining_folder()
        self._path = (confined / OWN_FOLDER if confined else user_cache_path("dracak")) / f"{name}.jsonl"
        self._unwritten: list[str] = []
        self._written_at = time.monotonic()
        self.seed: int | None = None
        self.outcomes: dict[str, Outcome] = {}
        with suppress(OSError, ValueError):
            for line in self._path.read_text(encoding="utf-8").splitlines():
                self._recall(line)

    def _recall(self, line: str) -> None:
        with suppress(ValueError, TypeError, AttributeError):
            seed, key, (figures, *rest) = json.loads(line)
            if self.seed in (None, seed):
                self.outcomes[key] = Outcome({name: Estimate(*value) for name, value in figures.items()}, *rest)
                self.seed = seed

    def add(self, seed: int, key: str, outcome: Outcome) -> None:
        self._unwritten.append(f"\n{json.dumps([seed, key, outcome])}")
        if time.monotonic() - self._written_at > _WORTH_KEEPING_SECONDS:
            self.flush()

    def flush(self) -> None:
        if not self._unwritten:
            return
        # A study is still right where the cache cannot be written; it only cannot resume.
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                file.writelines(self._unwritten)
        self._unwritten, self._written_at = [], time.monotonic()

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
