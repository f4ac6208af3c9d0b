"""Choosing an experiment on the run that the toolbar would make."""

from saga.engine.common.plurals import counted
from saga.engine.experiments.variants import QUESTIONS
from saga_gui.models.compare.experiment_form import GOAL, LENGTH, REPEATS, Kind, Request, axes
from saga_gui.models.workbench import Workbench
from saga_gui.views.commands import Commands
from saga_gui.views.experiments.setup import SetupView
from saga_gui.views.form import Form
from saga_gui.views.widgets import heading, note

_STARTS: dict[Kind, str] = {
    "seed": QUESTIONS["seed"][0],
    "operators": QUESTIONS["operators"][0],
    "sweep": "Start the sweep",
    "tuning": "Start tuning",
}
_TUNING = "Searches the parameters varied above or, with none, those left at their defaults."


class LearnerSetup(SetupView):
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        form = bench.experiments.form
        super().__init__(bench, commands, form, _STARTS)
        self.base, self.tuning = note(), Form(form.value, form.set_value)
        self.lay_out(
            *(self.base, self.repeats),
            *(heading("Questions"), self.start["seed"], self.start["operators"]),
            *(heading("Sweep"), self.varied, self.start["sweep"]),
            *(heading("Tune"), note(_TUNING), self.tuning, self.start["tuning"]),
        )

    def request(self, kind: Kind) -> Request:
        return self._bench.learning.experiment(kind)

    def draw(self) -> None:
        bench, launch = self._bench, self._bench.launch
        world, written = bench.document.checked.world, bench.document.checked.plan
        rules = len(written.rules) if written and launch.choices.from_editor else 0
        self.base.setText(
            f"Runs are as in the bar above: {launch.learner.name} on "
            f"{world.title if world else 'no world'}, from "
            f"{counted(rules, 'written rule') if rules else 'nothing'}."
        )
        self.repeats.show_settings([REPEATS])
        self.tuning.show_settings([GOAL, LENGTH])
        self.draw_choices(axes(launch.learner, world))
