"""The figures of the fight that is on the page, as they come in: rough, then sharp, then those of a campaign."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dracak.app import jobs
from dracak.app.lanes import Job, Lane
from dracak.editing.watching import Watched
from dracak.studies.glance import Glance, Learned, Rough
from dracak.studies.reasons import Reason, Share


class Lanes(NamedTuple):
    """No kind of work waits for a longer kind."""

    rough: Lane
    sharp: Lane
    campaign: Lane
    detail: Lane
    question: Lane
    report: Lane


class Outlook:
    """A part stays until a newer one comes, so that the page does not flicker; `is_fresh` says which are of now."""

    def __init__(self, lanes: Lanes, on_change: Callable[[], None]) -> None:
        self._lanes, self._on_change = lanes, on_change
        self.now: Watched | None = None
        self.start: Watched | None = None
        self.rough: Rough | None = None
        self.fight: Glance | None = None
        self.campaign: Glance | None = None
        self.reasons: list[Reason] = []
        self.shares: list[Share] = []
        self.learned: Learned | None = None
        self.jobs: dict[str, Job] = {}
        self._fresh: set[str] = set()

    def is_fresh(self, part: str) -> bool:
        return part in self._fresh

    @property
    def running(self) -> Job | None:
        return next((job for name, job in self.jobs.items() if job.is_going and name != "rough"), None)

    def stop(self) -> None:
        for job in self.jobs.values():
            job.cancel()
        self._on_change()

    def watch(self, now: Watched | None, start: Watched | None) -> None:
        """With None, as while the file has a mistake, all the figures go out of date."""
        for job in self.jobs.values():
            job.cancel()
        self.now, self.start, self._fresh, self.jobs = now, None if start == now else start, set(), {}
        if now:
            lanes, first = self._lanes, self.start and self.start.fight
            self.jobs["rough"] = lanes.rough.submit(jobs.rough, now.fight, self.learned, on_change=self._take_rough)
            self.jobs["fight"] = lanes.sharp.submit(jobs.sharp, now.fight, first, on_change=self._take)
        self._on_change()

    def _take_rough(self, rough: Rough | None) -> None:
        if rough and not self.is_fresh("fight") and self.jobs["fight"].state != "failed":
            self._take({"rough": rough, "fight": None})

    def _take(self, parts: Mapping[str, Any] | None) -> None:
        for name, part in (parts or {}).items():
            if name != "learned" or part:
                setattr(self, name, part)
            if name == "learned" and part:
                # Once, unseen, so that the next rough figure does not wait for the trees of skilled play.
                self._lanes.rough.submit(jobs.rough, part.fight, part, on_change=lambda _rough: None)
            if part is not None:
                self._fresh.add(name)
        if self.now and self.is_fresh("fight") and "campaign" not in self.jobs:
            campaigns = self.now.campaign, self.start and self.start.campaign
            self.jobs["campaign"] = self._lanes.campaign.submit(jobs.lasting, *campaigns, on_change=self._take)
        # What cannot be worked out leaves no older figure in its place.
        if self.jobs["fight"].state == "failed" and not self.is_fresh("fight"):
            self.rough = self.fight = self.campaign = None
        elif "campaign" in self.jobs and self.jobs["campaign"].state == "failed":
            self.campaign = None
        self._on_change()
