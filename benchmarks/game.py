"""How long the report on a whole game takes, from its workbook, and where the time goes."""

import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import dracak
from dracak.present.games.workbook import starter_workbook
from timing import duration, markdown

_GOAL_SECONDS = 300


def tables() -> dict[str, str]:
    seconds: Counter[str] = Counter()
    stage, since, peak = "reading the workbook", time.perf_counter(), 0
    process = psutil.Process()

    def progress(what: str, done: int, _total: int) -> None:
        nonlocal stage, since, peak
        seconds[stage] += (now := time.perf_counter()) - since
        stage, since = what.partition(":")[0], now
        if done % 10 == 0:
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))

    with TemporaryDirectory() as name:
        (book := Path(name, "game.xlsx")).write_bytes(starter_workbook("game.xlsx"))
        dracak.report(book, Path(name, "game.pdf"), progress=progress)
        progress("", 1, 1)
    total = seconds.total()
    verdict = "met" if total <= _GOAL_SECONDS else "**missed**"
    rows = [[stage, duration(own)] for stage, own in seconds.items()]
    rows.append([f"**in all**; the aim of {_GOAL_SECONDS} s is {verdict}", f"**{duration(total)}**"])
    return {
        "game": f"{markdown(['Stage', 'Time'], rows)}\n\nAll its processes together took up to {peak / 1e6:.0f} MB."
    }
