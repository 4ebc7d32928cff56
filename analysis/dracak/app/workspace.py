"""The app's folder, with the files that are open in it."""

import asyncio
from pathlib import Path

from dracak.app import jobs
from dracak.app.lanes import Lane
from dracak.app.outlook import Lanes
from dracak.app.session import Session
from dracak.confinement import confined_to
from dracak.editing.drafts import Draft
from dracak.editing.folders import checked_name, draft_of


class Workspace:
    """The process works in the folder, so that messages name files as the designer does."""

    folder = Path()

    def __init__(self, default_language: str) -> None:
        self.default_language = default_language
        self.sessions: dict[str, Session] = {}
        warmed = {name: Lane(self.folder, jobs.warm_up, is_urgent=name == "rough") for name in ("rough", "sharp")}
        self.lanes = Lanes(*(warmed.get(name) or Lane(self.folder) for name in Lanes._fields))
        self._opening = asyncio.Lock()

    def prepare(self) -> None:
        self.lanes.rough.prepare()
        self.lanes.sharp.prepare()

    def close(self) -> None:
        for lane in self.lanes:
            lane.close()

    async def open(self, name: str) -> Session:
        async with self._opening:
            with confined_to(self.folder):
                name = checked_name(self.folder, name)
                if name in self.sessions:
                    return self.sessions[name]
                draft: Draft = await asyncio.to_thread(draft_of, self.folder, name)
            if draft.name not in self.sessions:
                session = Session(draft, self.lanes)
                await session.do()
                await session.notice_outside_changes()
                self.sessions[draft.name] = session
            return self.sessions[draft.name]

    def forget(self, name: str, moved_to: str = "") -> None:
        """The file's draft goes, with any work on it. Tabs that show it go on to another file, or to the start."""
        Draft(self.folder, name, "", None).discard()
        self.sessions.pop(moved_to, None)
        if session := self.sessions.pop(name, None):
            session.outlook.stop()
            for answer in session.answers.values():
                answer.job.cancel()
            session.moved_to = moved_to
            session.tell("text")

    async def notice_outside_changes(self) -> None:
        for session in list(self.sessions.values()):
            await session.notice_outside_changes()
