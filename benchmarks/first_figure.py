"""How long a designer waits in the app, from a key press to a figure on the page."""

import re
import shutil
import subprocess
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import tomli_w

from features import generated
from timing import DRACAK, duration, markdown

_AIM_SECONDS = 0.3
_FIELDS = ("stats.SIL", "weapon", "armour", "stats.OBR", "stats.SIL")
_WATCH = """() => {
    const tile = document.querySelector(".tile[data-metric=win]");
    window.seen = {};
    addEventListener("keydown", () => (window.pressed = performance.now()), { once: true, capture: true });
    window.observer?.disconnect();
    window.observer = new MutationObserver(() => (seen[tile.dataset.state] ??= performance.now() - pressed));
    observer.observe(tile, { attributeFilter: ["data-state"] });
}"""


def tables() -> dict[str, str]:
    from playwright.sync_api import sync_playwright

    texts = {
        "`duel`": 'use = "duel"',
        "`party`": 'use = "party"',
        "6 v 30, generated": tomli_w.dumps(generated(6, 30) | {"policy": "skilled"}),
    }
    texts["the example game"] = 'use = "example"'
    rows = []
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [*DRACAK, "app", folder, "--no-browser", "--port", "0", "--lang", "en"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(300_000)
            for number, (name, text) in enumerate(texts.items()):
                Path(folder, f"{number}.toml").write_text(text, encoding="utf-8")
                page.goto(f"{url}?file={number}.toml")
                first, sharp = (median(own) for own in zip(*_waits(page), strict=True))
                rows.append([name, duration(first), "met" if first <= _AIM_SECONDS else "**missed**", duration(sharp)])
            server.terminate()
    header = ["After a change to", "First figure", f"Aim of {1000 * _AIM_SECONDS:.0f} ms", "Sharp figure"]
    return {"app": markdown(header, rows)}


def _waits(page) -> list[tuple[float, float]]:
    page.wait_for_selector(".tile[data-metric=win][data-state=sharp]")
    if not page.locator(".field[data-path$='.0.weapon']").count():
        page.locator(".entry").first.click()
    waits = []
    for field in _FIELDS:
        box = page.locator(f".field[data-path$='.0.{field}'] input").first
        # A formula has no steps.
        if not re.fullmatch(r"-?\d+", box.input_value()):
            continue
        page.wait_for_timeout(2000)
        page.evaluate(_WATCH)
        box.press("ArrowUp")
        page.wait_for_function("seen.sharp")
        seen = page.evaluate("seen")
        waits.append((seen.get("rough", seen["sharp"]) / 1000, seen["sharp"] / 1000))
    return waits
