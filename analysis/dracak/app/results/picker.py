"""Picks the fight that the figures are of: one encounter of a campaign, or a party and monsters of a game."""

from typing import Any

from dracak.app.session import Session
from dracak.app.tab import Tab
from dracak.app.widgets import box, capitalised, icon_button, select
from dracak.editing.folders import new_draft, text_of
from dracak.editing.watching import Pick
from dracak.scenario.fights import named_scenes
from dracak.scenario.games.game import Game
from dracak.scenario.vocabulary import label
from dracak.translation import _


class Picker:
    def __init__(self, tab: Tab, session: Session) -> None:
        self._tab, self._session = tab, session
        self._element = box("picker")
        self._offered: object = None
        self._shown: Pick | None = None

    def update(self) -> None:
        subject, pick = self._session.reading.subject, self._session.pick
        if subject is None:
            return
        is_a_game = isinstance(subject, Game)
        offered = (subject.levels, [*subject.classes], subject.monsters) if is_a_game else [*named_scenes(subject)]  # type: ignore[arg-type,union-attr]
        if (offered, pick) == (self._offered, self._shown):
            return
        self._offered, self._shown = offered, pick
        with self._element.clear():
            if isinstance(subject, Game):
                self._of_a_game(subject, pick)
            elif len(names := named_scenes(subject)) > 1:
                encounter = select(_("Encounter, met unhurt"), dict(enumerate(names)), pick.encounter).classes("grow")
                encounter.on_value_change(self._tab.act(lambda: self._choose(encounter=encounter.value)))

    def _of_a_game(self, game: Game, pick: Pick) -> None:
        level = select(_("Level"), {level: str(level) for level in game.levels}, pick.level).classes("narrow")
        party = select(_("Party"), {name: name for name in game.classes}, list(pick.classes), multiple=True)
        count = select(
            capitalised(label("count", "Foe")),
            {n: str(n) for n in range(1, 1 + max(game.settings.most_foes, pick.how_many))},
            pick.how_many,
        )
        monster = select(_("Monster"), {name: name for name in game.monsters}, pick.monster, with_input=True)
        for control, width in ((party, "grow"), (count, "narrow"), (monster, "medium")):
            control.classes(width)

        def choose() -> None:
            if not party.value:  # There is no fight without a hero.
                party.value = list(self._session.pick.classes)
            elif monster.value:
                self._choose(level=level.value, classes=tuple(party.value), monster=monster.value, how_many=count.value)

        for control in (level, party, count, monster):
            control.on_value_change(self._tab.act(choose))
        icon_button("open_in_new", _("Open this fight as a scenario of its own"), self._tab.act(self._open))

    def _choose(self, **parts: Any) -> None:
        self._shown = self._session.pick._replace(**parts)
        self._session.choose(self._shown)

    def _open(self) -> None:
        if watched := self._session.outlook.now:
            self._tab.go_to(new_draft(self._tab.workspace.folder, _("fight.toml"), text_of(watched.fight)).name)
