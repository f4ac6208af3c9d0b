"""Time sweeps, the meta-EA and `saga reproduce` as whole commands, and watch a sweep's memory.

Run it on an idle machine as `python tests/benchmarks/experiments.py [PART...]`. It needs the `dask`
extra, for psutil, and prints a Markdown table.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

import psutil

SAGA = [sys.executable, "-m", "saga_gui"]
SWEEP = "sweep clp1 --learner saga --vary p_na=0.1 --vary p_na=0.5"


def seconds(line):
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run([*SAGA, *line.split(), "--out", folder], check=True, capture_output=True)
        return time.perf_counter() - began


def megabytes(line):
    """Give the peak resident memory of the command's own process, and of its largest worker."""
    own = worker = 0
    with TemporaryDirectory() as folder:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen([*SAGA, *line.split(), "--out", folder], **quiet)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                own = max(own, process.memory_info().rss)
                worker = max([worker, *(each.memory_info().rss for each in process.children())])
            time.sleep(0.5)
        assert process.returncode == 0
    return own / 1e6, worker / 1e6


def meta_ea():
    seconds("sweep clp1 --learner scs-ea --seeds 1")  # compiles
    for world in "cp1", "sp1", "clp1":
        took = seconds(f"tune {world} --learner scs-ea --episodes 10000 -p trial_gap=0 --jobs 2")
        yield f"`saga tune {world} --learner scs-ea`", f"{took:.0f} s", "60 s", took < 60


def cores():
    seconds(f"{SWEEP} --seeds 1")
    one, two = (seconds(f"{SWEEP} --seeds 500 --jobs {jobs}") for jobs in (1, 2))
    measured = f"{one / two:.2f} times: {one:.1f} s against {two:.1f} s"
    yield "1,000 runs of `saga`, two jobs against one", measured, "1.8 times", one / two >= 1.8


def memory():
    seconds(f"{SWEEP} --seeds 1")
    few, many = (
        megabytes(f"{SWEEP} --episodes 200 --eval-episodes 20 --seeds {n} --jobs 2")
        for n in (500, 5000)
    )
    for whose, before, after in zip(("the command", "a worker"), few, many, strict=True):
        what = f"Peak memory of {whose}, over 1,000 and 10,000 small runs"
        yield what, f"{before:.0f} MB and {after:.0f} MB", "within 10%", after < 1.1 * before


def reproduce():
    """The first go compiles whatever is not yet in the cache."""
    for go in "first go", "again":
        took = seconds("reproduce --jobs 2")
        yield f"All of `saga reproduce`, {go}", f"{took:.0f} s", "480 s", took < 480


PARTS = {part.__name__: part for part in (meta_ea, cores, memory, reproduce)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for name in chosen:
        for *cells, met in PARTS[name]():
            print("|", " | ".join(cells), "|", "yes" if met else "NO", "|", flush=True)


if __name__ == "__main__":
    main()
