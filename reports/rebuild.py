"""Writes the reports on the example game, and the README's chart, into this folder."""

from pathlib import Path

import dracak
from dracak.present.games.report import game_report
from dracak.present.report.document import typeset
from dracak.studies.games.arena import Arena
from dracak.studies.games.classes import classes_in
from dracak.studies.runner import running

FOLDER = Path(__file__).parent

if __name__ == "__main__":
    # One arena, so that the fights are played once for all three.
    with running(seed=1) as runner:
        arena = Arena(dracak.load_game(), runner)
        for lang in ("en", "cs"):
            with dracak.language(lang):
                document = game_report(arena, lambda lang=lang: f"dracak report --lang {lang} --seed 1")
                (FOLDER / f"balance-{lang}.pdf").write_bytes(typeset(document))
        classes_in(arena).save(FOLDER / "classes.svg")
