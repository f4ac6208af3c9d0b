"""The `saga` command."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from saga_gui.cli.output import results_to, take_standard_output
from saga_gui.cli.terminal import CLOSED_PIPE, INTERRUPTED, say


def main(arguments: Sequence[str] | None = None) -> int:
    """Carry out a command line, and give its exit code."""
    # A run is one thread, and NumPy loads sooner without a pool of them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    results = sys.stdout
    if arguments is None:
        arguments = sys.argv[1:]
        if results and sys.stderr and results is sys.__stdout__:
            results = take_standard_output()
            own = f"/dev/fd/{results.fileno()}"
            arguments = [each.replace("/dev/stdout", own) for each in arguments]
    if isinstance(results, io.TextIOWrapper):
        results.reconfigure(encoding="utf-8", errors="surrogateescape")
    with results_to(results) if results else nullcontext():
        return _carry_out(arguments)


def _carry_out(arguments: Sequence[str]) -> int:
    try:
        # Loading the engine takes long enough for a Ctrl-C to land in it.
        from saga_gui.cli.commands import carry_out

        try:
            return carry_out(arguments)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return CLOSED_PIPE
    except OSError as error:  # such as a full disk under standard output
        with suppress(OSError):
            say(f"{error.filename or 'saga'}: error: {error.strerror or error}.")
        _abandon_output()
        return 1


def _abandon_output() -> None:
    """Python flushes both streams as it exits, and would report the same failure again."""
    for stream in sys.stdout, sys.stderr:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
