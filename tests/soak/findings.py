"""Keeping a fuzzer's findings: one input for each place at which an exception was raised."""

import traceback
from contextlib import contextmanager
from pathlib import Path

FOLDER = Path("findings")


@contextmanager
def noting(data, suffix):
    try:
        yield
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        name = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        kept = FOLDER / f"{name}{suffix}"
        if not kept.exists() or len(data) < kept.stat().st_size:
            FOLDER.mkdir(exist_ok=True)
            kept.write_bytes(data)
            (FOLDER / f"{name}.log").write_text(traceback.format_exc(), errors="replace")
