"""Choosing knapsack problems, and the settings of the EA to try on them."""

from pathlib import Path

from saga_gui.models.compare.experiment_form import KNAPSACK_AXES, PROBLEMS, REPEATS, Kind, Request
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.dialogs import ANY_FILE
from saga_gui.views.experiments.setup import SetupView
from saga_gui.views.widgets import heading, narrow_picker, note, offer

BUILT_IN, ANOTHER = "The thesis's five problems", "A file of your own…"
_PURPOSE = "The EA of the thesis's chapter 2 packs the most value that fits every capacity."
_VARYING = "One value sets a parameter, and several are compared."


class KnapsackSetup(SetupView):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__(
            bench, commands, bench.experiments.knapsack, {"knapsack": "Start the trials"}
        )
        self._dialogs, self.source = commands.dialogs, narrow_picker("File of problems")
        self.source.activated.connect(self._choose_file)
        self.lay_out(
            *(note(_PURPOSE), self.source, self.repeats),
            *(heading("Parameters"), note(_VARYING), self.varied, self.start["knapsack"]),
        )

    def request(self, kind: Kind) -> Request:
        return self._bench.experiments.knapsack.trials(self._bench.launch.seed())

    def draw(self) -> None:
        file = self._bench.experiments.knapsack.file
        own = {file.name: str(file)} if file else {}
        offer(self.source, {BUILT_IN: "", **own, ANOTHER: ANOTHER}, str(file or ""))
        self.repeats.show_settings([PROBLEMS, REPEATS])
        self.draw_choices(KNAPSACK_AXES)

    def _choose_file(self) -> None:
        form, chosen = self._bench.experiments.knapsack, self.source.currentData()
        if chosen == ANOTHER:
            title = "Open problems in an OR-Library format"
            chosen = self._dialogs.existing_file(title, ANY_FILE) or form.file
        form.open(Path(chosen) if chosen else None)
