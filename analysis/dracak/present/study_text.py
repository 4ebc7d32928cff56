"""A study for a terminal or a notebook."""

from collections.abc import Iterator

import pandas as pd

from dracak.present.change_words import change_words
from dracak.present.page import Part, as_html, aside, heading
from dracak.present.study_tables import captions, has_listings, listings
from dracak.present.terms import term
from dracak.studies.grids import as_arguments
from dracak.studies.study import Study
from dracak.translation import _


def study_page(study: Study, *extras: Part) -> list[Part]:
    lead: list[Part] = [heading(study.about.answer), ""] if study.about.answer else []
    tables = (part for each in listings(study) for part in (each, ""))
    return [*lead, *tables, *extras, *map(aside, captions(study))]


def _to_type(study: Study) -> Iterator[str]:
    """What only someone at a command line can use."""
    about = study.about
    if about.kind == "plan":
        yield _("-o FILE.toml writes the lines as policies.")
    elif about.kind == "audit":
        for finding, name, shown_by, advice in study[["finding", "encounter", "shown_by", "advice"]].values:
            fight = f"{about.title(name)} – " * (study.encounter.nunique() > 1)
            if shown_by or advice:
                yield fight + term("check", finding.claim) + ":"
            yield from ["  " + _("Show it: {arguments}", arguments=shown_by)] * bool(shown_by)
            yield from ["  " + _("Mend it: {arguments}", arguments=advice)] * bool(advice)
    else:
        for each in about.suggestions:
            named = f"{change_words(about.scenario, each.changes, with_old=True)}. " if about.scenario else ""
            yield named + _("To try it: {arguments}", arguments=as_arguments(each.changes))


def study_text(study: Study) -> list[Part]:
    typed = list(_to_type(study))
    return study_page(study, *typed, *[""] * bool(typed))


def study_html(study: Study) -> str:
    if has_listings(study):
        return as_html(study_page(study))
    frame = pd.DataFrame(study).to_html(max_rows=20, notebook=True, float_format="{:.4g}".format)
    return f'<div class="tex2jax_ignore mathjax_ignore">{frame}</div>'
