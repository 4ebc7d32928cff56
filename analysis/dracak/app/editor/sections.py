"""Which keys go under which tab. A key that is named nowhere goes under the last."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dracak.app.editor.form import Form
from dracak.app.editor.text import TextView
from dracak.app.session import Session
from dracak.app.tab import Tab
from dracak.editing.shapes import GAME, fields_of
from dracak.translation import _

_PLAY = ("policy", "skill", "targeting", "turn_order", "best_play")


def editor_views(tab: Tab, session: Session) -> dict[str, Callable[[], Any]]:
    shape = session.reading.shape
    sections: dict[str, tuple[str, ...]]
    if shape == GAME:
        sections = {
            _("Classes"): ("classes", *_PLAY),
            _("Bestiary"): ("bestiary",),
            _("Game"): (
                "title",
                "levels",
                "parties",
                "most_foes",
                "within",
                "values",
                "situations",
                "difficulty",
                "builds",
            ),
        }
    else:
        sections = {
            _("Heroes"): ("heroes", *_PLAY),
            _("Foes"): ("foes",),
            _("Course"): ("title", "script", "objective", "campaign", "values", "max_exchanges"),
        }
    keys, placed = fields_of(shape), {key for own in sections.values() for key in own}
    sections[_("GM and rules")] = tuple(key for key in keys if key not in placed)
    forms = {name: partial(Form, tab, session, [key for key in own if key in keys]) for name, own in sections.items()}
    return {**forms, _("Text"): partial(TextView, tab, session)}
