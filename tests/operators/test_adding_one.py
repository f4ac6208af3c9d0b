import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from saga import engine

MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"
PROGRAM = """
from saga.engine import make_world
from saga.engine.jit import interpreted
from saga.engine.learners import LEARNERS
from saga.engine.history.events import Operator
from saga.engine.common.settings import settle

for is_on in (True, False):
    saga = LEARNERS["saga"]
    values = settle(saga.parameters, {"threshold": 0, "plans": 1, "forget": is_on}, "saga", "")
    learning = saga.start(make_world("clp1"), [], values, 1)
    with interpreted():
        learning.advance(10)
    print(learning.workspace.log.counters.counts[Operator.FORGET] > 0)
"""


def test_the_manuals_operator_takes_one_file_and_one_line(tmp_path):
    section = MANUAL.read_text("utf-8").split("### An operator")[1]
    file, line = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    copy = Path(shutil.copytree(Path(engine.__file__).parent, tmp_path / "saga" / "engine"))
    (copy / "operators" / "forget.py").write_text(file)
    table, end = copy / "history" / "events.py", "\n\nOPERATORS ="
    table.write_text(table.read_text("utf-8").replace(end, f"    {line}{end}"), "utf-8")
    paths = os.pathsep.join([str(tmp_path), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], text=True, env=os.environ | {"PYTHONPATH": paths}
    )
    assert printed.split() == ["True", "False"]
