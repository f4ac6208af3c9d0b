"""Try the newest numba, on whose internals engine/compiler builds, and widen the pin if it passes.

python tests/soak/newest_numba.py [PYTEST ARGUMENTS]

It is installed into a folder that is then dropped, so the environment stays as it is.
"""

import os
import re
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

PROJECT = Path(__file__).parents[2] / "pyproject.toml"
PIN = re.compile(r'("numba>=[\d.]+,<)(\d+)\.(\d+)')


def widened(project: str, version: str) -> str:
    """Give the text of pyproject.toml with a pin that takes in a version's minor release."""
    major, minor = map(int, version.split(".")[:2])
    if (major, minor) < tuple(map(int, PIN.search(project).groups()[1:])):
        return project
    return PIN.sub(rf"\g<1>{major}.{minor + 1}", project)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, "numba"]
        subprocess.run(install, check=True)
        (version,) = (each.version for each in distributions(name="numba", path=[folder]))
        project = PROJECT.read_text("utf-8")
        if widened(project, version) == project:
            print(f"The newest numba, {version}, is within the pin.")
            return 0
        path = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": path, "SAGA_CACHE": str(Path(folder, "cache"))}
        tests = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        if subprocess.run(tests, cwd=PROJECT.parent, env=environment).returncode:
            print(f"numba {version} fails, so the pin stays.")
            return 1
    if sys.argv[1:]:
        print(f"numba {version} passes those. The pin is widened only after all the tests.")
    else:
        PROJECT.write_bytes(widened(project, version).encode())
        print(f"numba {version} passes, and the pin now takes it in.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
