"""A built wheel works in a clean environment, away from the clone."""

import subprocess
import sys
import venv
import zipfile

import pytest
from pypdf import PdfReader

from browsing import Designer, app_in, chromium
from support import ROOT


@pytest.mark.packaging
def test_a_wheel_serves_the_app_writes_the_czech_report_and_copies_the_notebooks(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert "dracak/py.typed" in zipfile.ZipFile(wheel).namelist()
    venv.create(tmp_path / "clean", with_pip=True)
    python = tmp_path / "clean" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-compile", wheel], check=True)
    small = 'classes = "hra.xlsx#Zloděj"\nbestiary = "hra.xlsx#Goblin"\nlevels = 1\nparties = 1\nmost_foes = 2'
    (tmp_path / "hra.toml").write_text(small, encoding="utf-8")
    report = ["report", "hra.toml", "--lang", "cs", "--fights", "100", "-o", "zprava.pdf"]
    for arguments in (["init", "hra.xlsx", "--lang", "cs"], report, ["notebooks", "course"]):
        subprocess.run([python, "-m", "dracak", *arguments], cwd=tmp_path, check=True)
    assert "vyváženosti" in PdfReader(tmp_path / "zprava.pdf").pages[0].extract_text()
    assert len(list((tmp_path / "course").glob("*.ipynb"))) == 9
    with app_in(tmp_path, "duel", "--lang", "cs", command=[python, "-m", "dracak"]) as server, chromium() as browser:
        (page := browser.new_page()).goto(server.url)
        Designer(page, "cs").sees("duel")
        assert page.locator(".tiles").evaluate("tiles => getComputedStyle(tiles).display") == "grid"
