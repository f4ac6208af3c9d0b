"""The Run menu."""

from collections.abc import Callable

from saga_gui.models.work.runner import Activity
from saga_gui.models.workbench import Workbench
from saga_gui.views import theme
from saga_gui.views.commands import Commands
from saga_gui.views.frame.break_menu import BreakMenu


class RunMenu:
    def __init__(self, bench: Workbench, commands: Commands) -> None:
        self._bench, self._commands = bench, commands
        runner, learning, browser, trust = bench.runner, bench.learning, bench.browser, bench.trust
        for text, do, keys, when, icon, tip in (
            ("&Run", commands.saving_code(learning.start), "F5", self._can_run, "start", "Learn"),
            ("&Pause", runner.pause, "F6", self._can_pause, "pause", "Hold the run"),
            ("&Continue", learning.go_on, "F7", self._can_continue, "continue", "Learn on"),
            ("&Stop", bench.stop, "F8", self._can_stop, "stop", "Stop the run, or any slow work"),
        ):
            action = commands.add("Run", text, do, keys, when)
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(False)
            action.setToolTip(f"{tip} ({keys})")
        self._add(
            "Run from this pla&n",
            commands.saving_code(learning.start_from_shown),
            "Start a new run, with the run's plan that is shown as its seed.",
            "Ctrl+F5",
            lambda: browser.shown and not runner.busy,
        )
        self._add(
            "Continue from the &editor's rules",
            learning.go_on_edited,
            "Go on with the open run from the editor's rules. The run records the edit.",
            "Shift+F7",
            lambda: browser.shown and runner.activity in (Activity.IDLE, Activity.PAUSED),
        )
        commands.menus["Run"].addSeparator()
        self.breaks = BreakMenu(bench, commands)
        commands.menus["Run"].addSeparator()
        self._add(
            "&Trust world…", trust.ask, "Let the world's code run.", when=lambda: trust.wanted
        )
        self._add(
            "Al&ways trust this folder",
            lambda: trust.keep(bench.project.folder),
            "Run the code of this project's worlds without asking, from now on.",
            when=lambda: not (bench.project.is_scratch or trust.covers_project),
        )
        self._add(
            "St&op trusting this folder",
            trust.take_back,
            "Ask again before any code of this project is run.",
            when=lambda: trust.covers_project,
        )
        self._add("Try &again", bench.try_again, "Ask again what failed or was stopped.")

    def _add(
        self,
        text: str,
        do: Callable[[], object],
        tip: str,
        keys: str = "",
        when: Callable[[], object] = lambda: True,
    ) -> None:
        self._commands.add("Run", text, do, keys, when).setStatusTip(tip)

    def _can_run(self) -> bool:
        return not self._bench.runner.busy

    def _can_pause(self) -> bool:
        return self._bench.runner.activity is Activity.LEARNING

    def _can_continue(self) -> object:
        run, runner = self._bench.browser.run, self._bench.runner
        return runner.activity is Activity.PAUSED or (
            run and not (runner.busy or run.status.ending)
        )

    def _can_stop(self) -> object:
        bench = self._bench
        going = bench.runner if bench.runner.busy else bench.experiments.runner
        return going.activity is not Activity.STOPPING and (going.busy or bench.slow_queue)
