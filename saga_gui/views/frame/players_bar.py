"""The toolbar that says who plays the other side, in a world of two."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QToolBar, QWidget

from saga.engine.api import BUILT_IN, LEARNER
from saga.engine.common.sides import other_side
from saga_gui.models.changes import EVERYTHING, Change
from saga_gui.models.evolve.players import ITSELF, Chosen
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import PLANS_AND_RUNS
from saga_gui.views.widgets import label, offer, picker

_FILE, _RUN, _CHOSEN, _NOTHING = "a file…", "the open run's best plan", "chosen", "nothing"


class PlayersBar(QToolBar):
    def __init__(self, bench: Workbench, commands: Commands, parent: QWidget) -> None:
        super().__init__("Players", parent, movable=False)
        self._bench, self._players, self._commands = bench, bench.players, commands
        self.toggleViewAction().setVisible(False)
        self.caption, self.opponent, self.seed = label(), picker("Opponent"), picker("Its seed")
        self.opponent.setToolTip("The editor's plan is also scored and replayed against a plan.")
        self.opponent.activated.connect(lambda: self._pick(self.opponent, self._players.choose))
        self.seed.activated.connect(lambda: self._pick(self.seed, self._seed_with))
        self.addWidget(self.caption)
        self.addWidget(self.opponent)
        self._seeding = self.addWidget(label("   which starts from ")), self.addWidget(self.seed)
        bench.changed.connect(self._draw)
        self._draw(EVERYTHING)

    def _seed_with(self, choice: Chosen | str) -> None:
        self._players.choose_seed(choice if isinstance(choice, Chosen) else None)

    def _pick(self, combo: QComboBox, choose: Callable[[Chosen | str], None]) -> None:
        key, run, read = combo.currentData(), self._bench.browser.run, self._players.read
        if key == _FILE:
            if path := self._commands.dialogs.existing_file("Choose the opponent", PLANS_AND_RUNS):
                self._commands.carry_out(lambda: choose(read(path)))
        elif key == _RUN and run:
            self._commands.carry_out(lambda: choose(read(run)))
        elif key != _CHOSEN:
            choose(key)
        self._draw(Change.LAUNCH)

    def _draw(self, change: Change) -> None:
        if not change & (Change.CHECK | Change.LAUNCH | Change.RUN):
            return
        world, opponent = self._players.world, self._players.opponent
        if world is None:
            return
        own, other = world.side.upper(), other_side(world.side).upper()
        self.caption.setText(f" The editor's plan is side {own}.   Side {other} is ")
        ways = (s for s in world.option_table if s.name == world.opponent_option)
        way = next((world.options.get(each.name, each.default) for each in ways), None)
        choices = {"a second learner": LEARNER} if self._bench.launch.learner.co_evolve else {}
        choices |= {"the same mix": ITSELF} if self._players.can_meet_itself else {}
        way = f"{way:.3g}" if isinstance(way, float) else way
        choices[f"built in ({world.opponent_option}={way})" if way else "built in"] = BUILT_IN
        self._offer(self.opponent, choices, opponent)
        self._offer(self.seed, {_NOTHING: _NOTHING}, self._players.seed or _NOTHING)
        for action in self._seeding:
            action.setVisible(opponent == LEARNER)

    def _offer(self, combo: QComboBox, usual: dict[str, str], current: Chosen | str) -> None:
        run, world = self._bench.browser.run, self._players.world
        choices: dict[str, object] = dict(usual)
        if isinstance(current, Chosen):
            choices[current.title] = _CHOSEN
        if run and world and run.setup.world == world.name:
            choices[_RUN] = _RUN
        offer(combo, choices | {_FILE: _FILE}, _CHOSEN if isinstance(current, Chosen) else current)
