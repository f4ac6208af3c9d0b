"""How long the window takes to show, and how long it stalls.

Run it with: QT_QPA_PLATFORM=offscreen python tests/benchmarks/window.py [EPISODES]
The long run has 10 million episodes unless told otherwise, and takes minutes to make.
CPU time is that of the window's thread or, where it waits for a result, of all its processes.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

RULES, LIVE_SECONDS, EPISODES = 10_000, 2, 10_000_000
RUNS, QUIET_SECONDS = 500, 0.4


def clocks():
    return time.perf_counter(), time.thread_time()


def all_clocks():
    window = psutil.Process()
    used = (sum(each.cpu_times()[:4]) for each in (window, *window.children(recursive=True)))
    return time.perf_counter(), sum(used)


def since(start, read=clocks):
    return tuple(now - then for now, then in zip(read(), start, strict=True))


def report(what, took):
    print(f"{what:62} {1000 * took[0]:6.0f} ms ({1000 * took[1]:.0f} of CPU)", flush=True)


class Rig:
    def __init__(self, folder):
        from PySide6.QtCore import QSettings
        from PySide6.QtWidgets import QApplication

        from saga_gui.models.work.worker import calm_collector
        from saga_gui.models.workbench import Workbench
        from saga_gui.views.window import Window

        self.app, self.bench, self.folder = QApplication([]), Workbench(folder / "home"), folder
        self.bench.opener.example("clp1-half-right")
        settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
        self.window = Window(self.bench, settings)
        self.window.resize(1280, 720)
        self.window.show()
        calm_collector()
        self.app.processEvents()
        self.panels = {panel.name: panel for panel in self.window.panels}
        self.watched = "Progress", "Strengths", "Events and repairs", "Groups", "Timeline"

    def timed(self, what, do):
        start = clocks()
        do()
        self.app.processEvents()
        self.app.processEvents()
        report(what, since(start))

    def longest_stall(self):
        """Give the longest turns of the event loop, by each clock, until all is quiet."""
        bench, turns, quiet = self.bench, [], time.monotonic() + QUIET_SECONDS
        parts = bench.runner, bench.checker, bench.queries, bench.browser, bench.experiments.runner
        while time.monotonic() < quiet:
            time.sleep(0.005)
            start = clocks()
            self.app.processEvents()
            turns.append(since(start))
            if any(part.busy for part in parts):
                quiet = time.monotonic() + QUIET_SECONDS
        return tuple(map(max, zip(*turns, strict=True)))

    def until(self, what, do, is_done):
        start = all_clocks()
        do()
        while not is_done():
            time.sleep(0.005)
            self.app.processEvents()
        report(what, since(start, all_clocks))

    def learn(self, learner, length, unit="seconds"):
        watched = self.bench.panel
        self.bench.launch.choose(learner=learner, length=str(length), unit=unit)
        self.bench.learning.start()
        while self.bench.runner.busy and not self.bench.runner.status:
            self.app.processEvents()
        self.bench.show(watched)
        return self.longest_stall()


def while_learning(rig):
    rig.bench.opener.example("collision-3")
    rig.learn("saga", 0.1)
    for panel in rig.watched:
        rig.bench.show(panel)
        report(f"Longest stall while saga learns, on {panel}", rig.learn("saga", LIVE_SECONDS))
    rig.bench.show("Timeline")
    rig.bench.opener.world("mux-37")
    report("Longest stall while saga-plus learns mux-37", rig.learn("saga-plus", LIVE_SECONDS))


def long_run(rig, episodes):
    from saga.engine import learn

    path = learn("clp1", learner="saga", episodes=episodes, out=rig.folder / "long.saga").path
    rig.bench.show("Progress")
    rig.timed(f"Opening a run of {episodes:,} episodes", lambda: rig.bench.opener.open(path))
    browser = rig.bench.browser
    for number, panel in enumerate(rig.watched):
        rig.bench.show(panel)
        rig.longest_stall()
        event = len(browser.run.events) - 1 - 100 * number
        rig.timed(f"Selecting an event, on {panel}", lambda e=event: browser.select_event(e))


def workspaces(rig):
    for name in ("Write", "Debug", "Compare", "Evolve") * 2:
        rig.timed(f"Switching to {name}", lambda name=name: rig.bench.show(name))
        rig.longest_stall()


def many_runs(rig):
    (folder := rig.folder / "project").mkdir()
    for number in range(RUNS):
        shutil.copy(rig.bench.browser.run.path, folder / f"run{number}.saga")
    project, tree = rig.bench.project, rig.window.tree
    opening = partial(rig.bench.opener.project, folder)
    rig.until(f"Showing a folder of {RUNS} runs", opening, lambda: len(tree.items) >= RUNS)
    rig.until("Reading the rest of their scores", list, lambda: not project.busy)


def many_rules(rig):
    from PySide6.QtTest import QTest

    from saga.engine import load_plan, replay

    rule = "r{0}: IF (dist_to_mine, {1}, 20) (direction, 0, {2}) THEN (forward, TRUE)\n"
    rules = "".join(rule.format(n, n % 13, n % 359) for n in range(RULES))
    (path := rig.folder / "large.rules").write_text(f"world collision-3\n{rules}")
    replay(*load_plan(path))  # so that compiling, which happens once, is not timed
    rig.bench.show("Problems")
    rig.timed(f"Opening {RULES:,} rules", lambda: rig.bench.opener.open(path))
    report("Longest stall while they are checked and scored", rig.longest_stall())
    editor = rig.panels["Editor"].tabs.editor
    editor.go_to(RULES // 2, 1)
    rig.timed("A keystroke in them", lambda: QTest.keyClick(editor, "x"))
    report("Longest stall while they are checked and scored again", rig.longest_stall())
    editor.go_to(RULES // 2, 16)
    rig.timed("A keystroke that opens the completions", lambda: QTest.keyClick(editor, "_"))
    editor.completer.offer([])
    editor.undo()
    rig.longest_stall()
    timeline = rig.panels["Timeline"]
    earlier, show = timeline.replay, partial(rig.bench.show, "Timeline")
    rig.until("Their replay's first move", show, lambda: timeline.replay is not earlier)
    report("Longest stall while they are replayed", rig.longest_stall())
    rig.timed("A step of that replay", lambda: rig.bench.replayer.step(1))

    start = all_clocks()
    check = [sys.executable, "-m", "saga_gui", "check", path]
    subprocess.run(check, capture_output=True, check=True)
    report("saga check on them, in a process of its own", since(start, all_clocks))

    rig.bench.show("Progress")
    report("Longest stall while saga learns from them", rig.learn("saga", 0.5))
    table = rig.panels["Rules"].table
    rig.timed(f"Selecting another plan of {RULES:,}", lambda: rig.bench.browser.select(plan=1))
    report("Longest stall while it is read and shown", rig.longest_stall())
    rig.timed("Sorting it by strength", lambda: table.rows.sort(3))
    rig.timed("Selecting all of it", table.selectAll)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episodes", nargs="?", type=int, default=EPISODES)
    episodes = parser.parse_args().episodes
    with tempfile.TemporaryDirectory() as name:
        began = clocks()
        rig = Rig(Path(name))
        report("Importing and showing the window", since(began))
        while_learning(rig)
        workspaces(rig)
        many_runs(rig)
        many_rules(rig)
        long_run(rig, episodes)
        rig.bench.close()
