"""How long the window takes to show, and how long it stalls.

Run it with: QT_QPA_PLATFORM=offscreen python tests/benchmarks/window.py
"""

import tempfile
import time
from pathlib import Path

RULES, LIVE_SECONDS = 10_000, 4


def main(folder):
    began = time.perf_counter(), time.process_time()
    from PySide6.QtCore import QSettings
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from saga_gui.models.workbench import Workbench
    from saga_gui.views.panels.plan import PlanPanel
    from saga_gui.views.panels.source import SourcePanel
    from saga_gui.views.window import Window

    def timed(what, do):
        start = time.perf_counter(), time.process_time()
        do()
        app.processEvents()
        app.processEvents()
        report(what, start)

    def report(what, start):
        wall, cpu = time.perf_counter() - start[0], time.process_time() - start[1]
        print(f"{what:58} {1000 * wall:6.0f} ms ({1000 * cpu:.0f} of CPU)")

    def learn(seconds):
        """Give the longest turn of the event loop while a run grows."""
        bench.launch.choose(learner="saga", length=str(seconds), unit="seconds")
        bench.start_run()
        longest = 0.0, 0.0
        while bench.runner.busy:
            time.sleep(0.005)
            wall, cpu = time.perf_counter(), time.process_time()
            app.processEvents()
            longest = max(longest, (time.perf_counter() - wall, time.process_time() - cpu))
        return longest

    app, bench = QApplication([]), Workbench(folder)
    window = Window(bench, QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
    window.resize(1280, 720)
    window.show()
    app.processEvents()
    report("Importing and showing the window", began)

    bench.open_example("collision-3")
    learn(0.1)
    charts = [panel for panel in window.panels if panel.area == "bottom"]
    for panel in charts:
        window.bring_forward(panel)
        wall, cpu = learn(LIVE_SECONDS)
        what = f"Longest stall while learning, on {panel.name}"
        print(f"{what:58} {1000 * wall:6.0f} ms ({1000 * cpu:.0f} of CPU)")
    run = bench.browser.run
    timed(f"Opening a run of {run.status.episodes:,} episodes", lambda: bench.open(run.path))
    for number, panel in enumerate(charts):
        window.bring_forward(panel)
        app.processEvents()
        timed(f"Selecting an event, on {panel.name}", lambda n=number: select(bench, n))

    rule = "r{0}: IF (dist_to_mine, {1}, 20) (direction, 0, {2}) THEN (forward, TRUE)\n"
    rules = "".join(rule.format(n, n % 13, n % 359) for n in range(RULES))
    (folder / "large.rules").write_text(f"world collision-3\n{rules}")
    timed(f"Opening {RULES:,} rules", lambda: bench.open(folder / "large.rules"))
    editor = window.panel(SourcePanel).editor
    editor.go_to(2, 1)
    timed("A keystroke in them", lambda: QTest.keyClick(editor, "x"))
    timed("The check after it", bench.document.check)
    window.bring_forward(charts[0])
    learn(0.5)
    table = window.panel(PlanPanel).table
    timed(f"Showing another plan of {RULES:,} rules", lambda: bench.browser.select(plan=1))
    timed("Sorting it by strength", lambda: table.rows.sort(3))
    timed("Selecting all of it", table.selectAll)
    bench.runner.close()


def select(bench, number):
    bench.browser.select_event(len(bench.browser.run.events) // 2 + 100 * number)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
