"""One open file, with its figures and answers. Every tab that shows the file shares it."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from dracak.app.jobs import Shown
from dracak.app.lanes import Job, Lane, Work
from dracak.app.outlook import Lanes, Outlook
from dracak.confinement import confined_to
from dracak.editing.drafts import Draft
from dracak.editing.reading import Reading, Subject, read
from dracak.editing.watching import Pick, watched, watched_at_the_start
from dracak.errors import InputError
from dracak.translation import _, current

Topic = Literal["text", "figures", "answers"]
Listener = Callable[[Topic, object], None]
"""Called with what changed, and for the text with the control that changed it."""
Rewrite = Callable[[Reading], str]
_PAUSE_SECONDS = 0.35


class Answer:
    """A long job and what it has given so far. `version` is of the file as it was asked about."""

    def __init__(self, version: object, on_change: Callable[[], None], lane: Lane, work: Work, *arguments: Any) -> None:
        self.version, self._on_change = version, on_change
        self.shown: dict[str, Any] = {}
        self.job: Job = lane.submit(work, *arguments, on_change=self._take)

    def _take(self, part: Any) -> None:
        if part is not None:
            self.shown[part.language if isinstance(part, Shown) else ""] = part
        self._on_change()

    @property
    def latest(self) -> Any:
        """In the current language, if it has that."""
        return self.shown.get(current()) or next(iter(self.shown.values()), None)


def _stamps(files: Iterable[Path]) -> dict[Path, object]:
    def stamp(path: Path) -> object:
        with suppress(OSError):
            return (status := path.stat()).st_mtime_ns, status.st_size
        return None

    return {path: stamp(path) for path in files}


class Session:
    def __init__(self, draft: Draft, lanes: Lanes) -> None:
        self.draft, self.lanes = draft, lanes
        self.listeners: list[Listener] = []
        self.outlook = Outlook(lanes, lambda: self.tell("figures"))
        self.pick = Pick()
        self.answers: dict[str, Answer] = {}
        self.question = ""
        self.settings: dict[str, dict[str, Any]] = {}
        """What each question's controls were left at."""
        self.shown_tabs: dict[str, int] = {}
        self.is_in_conflict = False
        """Whether the file was changed outside while there were changes here."""
        self.moved_to: str | None = None
        """The file that the work has gone on in, or "" if it was thrown away."""
        self.trouble = ""
        """Why the picked fight cannot be made."""
        self.is_gone = False
        """Whether the file was deleted or renamed while it was open."""
        self._typing: dict[object, tuple[Rewrite, asyncio.TimerHandle]] = {}
        self._being_written: list[object] = []
        self._picked_in: Subject | None = None
        self._used: dict[Path, object] = {}
        self._readings: dict[tuple[str, str], Reading] = {}
        self._text = draft.text
        self._lock = asyncio.Lock()

    def tell(self, topic: Topic, origin: object = None) -> None:
        for listener in list(self.listeners):
            try:
                listener(topic, origin)
            except Exception:  # One tab's fault must not keep the news from the others.
                logging.exception("A page could not be brought up to date")

    @property
    def reading(self) -> Reading:
        """Its messages are in the current language."""
        return self._reading_of(self._text)

    @property
    def start(self) -> Reading:
        return self._reading_of(self.draft.start)

    @property
    def subject(self) -> Subject:
        if (subject := self.reading.subject) is None:
            raise InputError(_("The text has a mistake; put that right first."))
        return subject

    @property
    def has_changes(self) -> bool:
        return self.start.subject is not None and self.start.data != self.reading.data

    @property
    def version(self) -> object:
        return self._text, tuple(self._used.items())

    def _reading_of(self, text: str) -> Reading:
        if (reading := self._readings.get(key := (text, current()))) is None:
            with confined_to(self.draft.folder) as files:
                reading = read(text, self.draft.path)
            self._used = _stamps(files) | self._used
            wanted = (self._text, self.draft.text, self.draft.start)
            self._readings = {own: each for own, each in self._readings.items() if own[0] in wanted} | {key: reading}
        return reading

    def typed(self, origin: object, rewritten: Rewrite | None, on_a_pause: Callable[[], None]) -> None:
        """What is being typed waits for a pause, or for the next save, undo or other change, which comes after it."""
        if origin in self._typing:
            self._typing.pop(origin)[1].cancel()
        if rewritten:
            self._typing[origin] = rewritten, asyncio.get_running_loop().call_later(_PAUSE_SECONDS, on_a_pause)

    def is_typed_in(self, origin: object) -> bool:
        return origin in self._typing or origin in self._being_written

    async def do(self, action: Callable[[], object] = lambda: None, origin: object = None) -> None:
        """Runs something that changes the draft, away from the event loop and one at a time."""
        typed, self._typing = self._typing, {}
        self._being_written += typed

        def act() -> None:
            try:
                with confined_to(self.draft.folder):
                    for control, (rewritten, _pause) in typed.items():
                        self.draft.change(rewritten(self._reading_of(self.draft.text)), typed_in=control)
                    action()
            finally:
                self._reading_of(self.draft.text)
                self._reading_of(self.draft.start)

        for _rewritten, pause in typed.values():
            pause.cancel()
        async with self._lock:
            try:
                await asyncio.to_thread(act)
            finally:
                for control in typed:
                    self._being_written.remove(control)
                self._text = self.draft.text
                self.is_gone &= self.draft.on_disk is None
                self.look()
                self.tell("text", origin)

    async def rewrite(self, rewritten: Rewrite, origin: object = None) -> None:
        await self.do(lambda: self.draft.change(rewritten(self._reading_of(self.draft.text))), origin)

    def look(self, pick: Pick | None = None, again: bool = False) -> None:
        """Works the figures out, unless they are of this very fight already."""
        now = start = None
        self.trouble = ""
        if subject := self.reading.subject:
            self.pick = (pick or self.pick.carried(self._picked_in, subject)).fitted_to(subject)
            self._picked_in = subject
            try:
                now, start = watched(subject, self.pick), watched_at_the_start(self.start.subject, subject, self.pick)
            except InputError as error:
                self.trouble = str(error)
        if again or not now or (now, start) != (self.outlook.now, self.outlook.start or self.outlook.now):
            self.outlook.watch(now, start)

    def choose(self, pick: Pick) -> None:
        self.look(pick)
        self.tell("text")

    def ask(self, name: str, lane: Lane, work: Work, *arguments: Any) -> None:
        if name in self.answers:
            self.answers[name].job.cancel()
        self.answers[name] = Answer(self.version, lambda: self.tell("answers"), lane, work, *arguments)
        self.tell("answers")

    async def notice_outside_changes(self) -> None:
        if self._lock.locked():
            return
        draft, was_on_disk = self.draft, self.draft.on_disk
        with suppress(InputError), confined_to(draft.folder):  # It may be half written.
            outside = draft.changed_outside()
            if outside is not None and (draft.is_saved or outside == draft.text):
                self.is_in_conflict = False
                await self.do(self._take_unless_edited)
            elif self.is_in_conflict != (outside is not None) or draft.on_disk != was_on_disk:
                self.is_in_conflict, self.is_gone = outside is not None, draft.on_disk is None and outside is None
                self.tell("text")
        if (stamps := _stamps(self._used)) != self._used:
            self._used = stamps
            await self.do(self._readings.clear)

    def _take_unless_edited(self) -> None:
        if self.draft.is_saved or self.draft.changed_outside() == self.draft.text:
            self.draft.take_the_file()
