"""Small pieces that several parts of the page use. A designer's text only ever goes in as text."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from nicegui import ui

from dracak.app.jobs import Shown
from dracak.app.lanes import Job
from dracak.app.tab import Tab
from dracak.present.terms import term
from dracak.translation import N_, _

Element = TypeVar("Element", bound=ui.element)
_FILES = {
    ".pdf": N_("PDF"),
    ".xlsx": N_("Table (.xlsx)"),
    ".csv": N_("Table (.csv)"),
    ".png": N_("Chart (.png)"),
    ".svg": N_("Chart (.svg)"),
}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def given(element: Element, **props: Any) -> Element:
    """`props()` parses a string, which a designer's text must not be part of. An underscore stands for a hyphen."""
    element.props.update({key.replace("_", "-"): value for key, value in props.items()})
    return element


def box(classes: str, tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def focus(element: ui.element) -> None:
    ui.run_javascript(f"setTimeout(() => getHtmlElement({element.id})?.focus({{preventScroll: true}}))")


def heading(text: str, level: int = 2) -> ui.label:
    return given(ui.label(text).classes(f"heading-{level}"), role="heading", aria_level=level)


def aside(text: str) -> ui.label:
    return ui.label(text).classes("aside")


def button(
    text: str, handler: Callable[[], object] | None, icon: str | None = None, is_main: bool = False
) -> ui.button:
    return ui.button(text, on_click=handler, icon=icon).props("no-caps " + ("unelevated" if is_main else "outline"))


def icon_button(icon: str, name: str, handler: Callable[[], None]) -> ui.button:
    return given(ui.button(icon=icon, on_click=handler).props("flat round dense"), aria_label=name, title=name)


def select(name: str, options: Mapping[Any, str], value: Any, **settings: Any) -> ui.select:
    return ui.select(dict(options), label=name, value=value, **settings).props("outlined dense options-dense")


def language_switch(tab: Tab, file: str = "") -> None:
    other, name = ("en", "English") if tab.language == "cs" else ("cs", "Česky")
    given(ui.link(name, tab.url(file, other)).classes("language"), lang=other)


def notice(text: str, kind: str = "caution") -> ui.element:
    """Buttons can be put inside it."""
    with given(box(f"notice {kind}"), role="alert" if kind == "error" else "status") as element:
        ui.label(text).classes("words")
    return element


class JobBar(ui.element):
    """The progress of a job, with a way to stop it. It is changed in place, so that its button can be clicked."""

    def __init__(self, on_cancel: Callable[[], None]) -> None:
        super().__init__("div")
        with self.classes("job"):
            self._words = ui.label().classes("aside")
            self._bar = ui.linear_progress(show_value=False, size="6px").props("rounded instant-feedback")
            button(_("Stop"), on_cancel).props("flat dense", remove="outline")

    def show(self, job: Job | None, doing: str = "") -> None:
        self.set_visibility(bool(job and job.is_going))
        if not job or not job.is_going:
            return
        what, done, total = job.progress or ("", 0, 0)
        is_counted = done < total
        count = f"{term('progress', what)}: {100 * done // total}\N{NO-BREAK SPACE}%" if is_counted else ""
        self._words.text = " – ".join(filter(None, (doing, count))) or _("Working…")
        self._bar.value = done / total if is_counted else 0
        given(self._bar, indeterminate=not is_counted, aria_label=self._words.text)


def how_it_ended(job: Job) -> None:
    if job.state == "failed":
        notice(job.error, "error")
    elif job.state == "cancelled":
        notice(_("Stopped before the end."))


def chart(shown: Shown, name: str) -> None:
    """Not the .svg, whose font a designer may not have."""
    if png := shown.files.get(".png"):
        given(box("chart", "img"), src=f"data:image/png;base64,{b64encode(png).decode()}", alt=name)


def tables(shown: Shown) -> None:
    """`present` has escaped every cell."""
    given(ui.html(shown.html, sanitize=False).classes("tables"), tabindex=0)


def downloads(shown: Shown, name: str) -> None:
    with box("buttons"):
        for ending in (ending for ending in _FILES if ending in shown.files):
            content = shown.files[ending]
            button(_(_FILES[ending]), _sender(content, name + ending), "download").props("dense padding='2px 10px'")


def _sender(content: bytes, name: str) -> Callable[[], None]:
    return lambda: ui.download.content(content, name)
