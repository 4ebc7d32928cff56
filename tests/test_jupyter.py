"""The notebooks run, and the workbench answers a real browser."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest

import dracak
from support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_with_its_outputs_and_no_local_path(path):
    text = path.read_text(encoding="utf-8")
    assert '"execution_count": null' not in text
    assert '"output_type": "error"' not in text
    assert "site-packages" not in text


@pytest.mark.jupyter
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_prints_what_is_stored(path, tmp_path, monkeypatch):
    import nbclient
    import nbformat

    def printed(notebook):
        return "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))

    monkeypatch.delenv("MPLBACKEND")
    stored, fresh = nbformat.read(path, 4), nbformat.read(path, 4)
    nbclient.NotebookClient(fresh, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert printed(fresh) == printed(stored)


@pytest.fixture
def workbench_address(tmp_path):
    shutil.copy(next(path for path in NOTEBOOKS if "workbench" in path.name), tmp_path / "workbench.ipynb")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(8)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += [f"--IdentityProvider.token={token}", "--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    own_folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "RUNTIME", "DATA")}
    server = subprocess.Popen(command, cwd=tmp_path, env=os.environ | own_folders, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/lab/tree/workbench.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(30)


@pytest.mark.jupyter
def test_moving_a_slider_in_a_browser_changes_the_result(workbench_address):
    from playwright.sync_api import expect, sync_playwright

    def win(changes):
        return re.compile(rf"Win: {100 * dracak.solve(dracak.load('duel', changes))['win'].value:.1f}")

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "Chromium must be on the path"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.goto(workbench_address)
        expect(page.locator(".jp-StatusBar-Widget, #jp-main-statusbar")).to_contain_text("Idle", timeout=90_000)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu-item[data-command$=':run-all'], .lm-Menu-item[data-command$=':run-all-cells']").click()
        figures = page.locator(".dracak-figures")
        expect(figures).to_contain_text(win({}), timeout=90_000)
        page.locator(".widget-slider", has_text="SIL").get_by_role("slider").press("ArrowRight")
        expect(figures).to_contain_text(win({"heroes.0.stats.SIL": 3}), timeout=30_000)
        browser.close()
