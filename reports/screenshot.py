"""Takes the picture of the app that the README shows. It needs Chromium and playwright."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

command = [sys.executable, "-m", "dracak", "app", "duel", "--no-browser", "--lang", "en"]
with TemporaryDirectory() as folder, sync_playwright() as playwright:
    server = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 560})
    page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
    page.locator(".field[data-path='heroes.0.armour'] input").press("ArrowUp")
    page.wait_for_selector(".tile[data-metric=fights_to_out][data-state=sharp][data-sign=better]")
    page.screenshot(path=Path(__file__).parents[1] / "docs" / "app.png")
    server.terminate()
    server.wait()
