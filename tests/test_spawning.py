import subprocess
import sys

import pytest
from processes import PATIENCE

# The child imports the main script, which is where a terminal's Ctrl-C finds it here.
SCRIPT = """
import os, signal
from saga.engine.common.spawning import spawn

def serve(pipe):
    os.kill(os.getpid(), signal.SIGINT)
    pipe.send("served")

if __name__ == "__main__":
    process, pipe = spawn(serve)
    print(pipe.recv())
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        print("heard")
else:
    os.kill(os.getpid(), signal.SIGINT)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_a_worker_is_deaf_to_ctrl_c_from_its_first_import_and_its_parent_is_not(tmp_path):
    (script := tmp_path / "parent.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.stdout.split(), done.stderr) == (["served", "heard"], "")
