"""Starts the app as a designer would, and drives it in Chromium."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import dracak
from dracak.present.figures import percent
from dracak.translation import translated
from support import COMMAND

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000


@contextmanager
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "Chromium must be on the path"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_BROWSER)


@contextmanager
def app_in(folder, *arguments, command=COMMAND):
    """It gives the process, with the app's `url`. Whatever the app logs is a failure."""
    arguments = [
        *command,
        "app",
        "--no-browser",
        *(arguments if "--port" in arguments else (*arguments, "--port", "0")),
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(arguments, cwd=folder, **pipes) as server:
        try:
            found = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            assert found, server.stderr.read()
            server.url = found[0]
            yield server
        finally:
            server.terminate()
        logged = server.communicate(timeout=30)[1]
        assert not logged, logged


class Designer:
    """Finds controls by their words, in one language. `page` may be a frame."""

    def __init__(self, page, code):
        self.page, self.code = page, code

    def words(self, english):
        with dracak.language(self.code):
            return translated(english)

    def tab(self, name):
        self.page.get_by_role("tab", name=self.words(name), exact=True).click()

    def button(self, name):
        return self.page.get_by_role("button", name=self.words(name), exact=True).first

    def field(self, path):
        return self.page.locator(f'.field[data-path="{path}"]')

    def box(self, path):
        return self.field(path).locator("input")

    def tile(self, metric):
        return self.page.locator(f'.tile[data-metric="{metric}"]')

    def sees(self, scenario, metric="win"):
        """The figure that `solve` gives."""
        from playwright.sync_api import expect

        with dracak.language(self.code):
            figure = percent(dracak.solve(dracak.load(scenario, {"campaign": None}))[metric])
        expect(self.page.locator(f'.tile[data-metric="{metric}"][data-state="sharp"] > .value')).to_have_text(figure)

    def downloads(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return download.value.path()
