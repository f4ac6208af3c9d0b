"""Leave the window learning, turning through its panels, and print its memory and the worker's.

    QT_QPA_PLATFORM=offscreen python tests/soak/long_window.py [MINUTES]

It needs `pip install psutil`.
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from window import Rig

TURN_SECONDS, TURNS_A_LINE = 6, 20


def main(minutes):
    from PySide6.QtTest import QTest

    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        bench, began = rig.bench, time.monotonic()
        bench.opener.example("collision-3")
        bench.launch.choose(learner="saga", length="1e12", unit="episodes")
        bench.learning.start()
        while not bench.runner.status:
            assert bench.runner.busy
            QTest.qWait(100)
        for turn, panel in zip(range(1, minutes * 60 // TURN_SECONDS + 1), cycle(rig.watched)):
            rig.bench.show(panel)
            QTest.qWait(1000 * TURN_SECONDS)
            if turn % TURNS_A_LINE == 0:
                both = psutil.Process(), psutil.Process(bench.runner.worker.process.pid)
                window, worker = (process.memory_info().rss / 1e6 for process in both)
                print(
                    f"{(time.monotonic() - began) / 60:4.0f} min"
                    f" {bench.runner.status.episodes:13,} episodes"
                    f"  window {window:.0f} MB  worker {worker:.0f} MB",
                    flush=True,
                )
        bench.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
