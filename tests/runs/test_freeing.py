"""A sweep reads thousands of runs, and after a compile Python seldom looks for cycles."""

import gc
import shutil
import weakref
from pathlib import Path

from saga.engine.runs.reader import Run


def test_a_run_is_freed_as_soon_as_it_is_dropped(tmp_path):
    path = shutil.copy(Path(__file__).parent / "format_2" / "run.saga", tmp_path)
    gc.disable()
    try:
        run = Run(path)
        assert run.of_side(run.side).best_plan().rules
        held = weakref.ref(run)
        del run
        assert held() is None
    finally:
        gc.enable()
