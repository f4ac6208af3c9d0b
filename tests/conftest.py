import gc
import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are all in use already

import pytest

from saga.engine.jit import interpreted

# The first files each compile another learner, side by side. Long ones follow, so that the short
# ones can fill the last gaps.
ORDER = (
    "tests/learners/plus/test_runs.py",
    "tests/learners/test_saga.py",
    "tests/learners/classifier/test_scs.py",
    "tests/learners/plus/test_induction.py",
    "tests/test_manual_examples.py",
    "tests/gui/test_tutorial.py",
    "tests/learners/plus/",
    "tests/gui/",
    "tests/experiments/",
    "tests/learners/",
    "tests/worlds/",
    "tests/test_",
    "tests/analysis/",
    "tests/cli/",
    "tests/export/",
    "tests/runs/",
    "",
)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a timer, a disk or a compile."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*map(item.nodeid.startswith, ORDER)].index(True))


def pytest_collection_finish():
    """Spare each search for cycles all that has been imported."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture
def plain_python():
    """Let a test call kernels uncompiled."""
    with interpreted():
        yield
