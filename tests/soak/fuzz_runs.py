"""Fuzzing the run-file reader: a file must open whole, or be refused with a message.

    python tests/soak/fuzz_runs.py SECONDS RUN.saga...

Half the files are damaged, as by a disk. The rest are forged: their checksums hold, but a value
is wrong. It works in the current folder, and leaves what it finds in findings/.
"""

import io
import json
import random
import sqlite3
import sys
import time
import zlib
from collections import Counter
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import numpy as np
from findings import noting

from saga.engine import Run, SagaError, export_plan
from saga.engine.analysis.family import family_tree, seed_fates
from saga.engine.analysis.operators import operator_records
from saga.engine.runs.database import insert
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.runs.tables import VIEWS, table

PATH = Path("fuzzed.saga")
ODD_VALUES = [None, True, -1, 0, 3, 2**40, 1.5, "", "x", [], [1], {}, {"a": 1}]


def damage(data, rng):
    start = rng.randrange(len(data) if rng.random() < 0.8 else 200)
    end = start + rng.choice([1, 1, 4, 512, 16384])
    source = rng.randrange(len(data))
    fillings = [rng.randbytes(end - start), bytes(end - start), data[source:][: end - start], b""]
    PATH.write_bytes(data[:start] + rng.choice(fillings) + data[end:] * (rng.random() < 0.9))


def forged_json(value, rng):
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.05:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = forged_json(value[key], rng)
    if rng.random() < 0.1:
        del value[key]
    return value


def forged_array(npy, rng):
    rows = np.load(io.BytesIO(npy))
    if rng.random() < 0.2 or not rows.size:
        rows = rng.choice([rows[1:], rows[::-1], np.concatenate([rows, rows]), np.zeros(3)])
    else:
        column = rows[rng.choice(rows.dtype.names)] if rows.dtype.names else rows
        odd = rng.choice([-2, -1, 0, 1, 7, 200, 30_000, 2**31 - 1, np.nan, np.inf])
        with np.errstate(all="ignore"):
            column[rng.randrange(len(column))] = np.array(odd).astype(column.dtype)
    np.save(saved := io.BytesIO(), rows)
    return saved.getvalue()


def forge(data, rng):
    PATH.write_bytes(data)
    with closing(sqlite3.connect(PATH)) as database, database:
        name = rng.choice(["setup", "status", "chunks", "chunks", "chunks", "edits", "traces"])
        if not (rows := database.execute(f"SELECT rowid, * FROM {name}").fetchall()):
            return
        rowid, *row, _ = rng.choice(rows)
        if name == "chunks":
            row[2] = forged_array(row[2], rng)
        elif name == "traces":
            trace = forged_json(json.loads(zlib.decompress(row[1])), rng)
            row[1] = zlib.compress(json.dumps(trace).encode())
        else:
            place = int(name == "edits")
            row[place] = json.dumps(forged_json(json.loads(row[place]), rng))
        database.execute(f"DELETE FROM {name} WHERE rowid = ?", [rowid])
        insert(database, name, *row)


def read_all(path):
    run = Run(path)
    views = [list(islice(table(run, view), 300)) for view in VIEWS]
    best = run.best()
    for state in best.rules[:3] if best else ():
        family_tree(run, state.version)
    seed_fates(run), operator_records(run), run.score, run.status.finished
    return repr([views, export_plan(run.best_plan(), run.schema), stored_traces(run)])


def main(seconds, *paths):
    originals = [(Path(path).read_bytes(), read_all(path)) for path in paths]
    end, outcomes = time.monotonic() + float(seconds), Counter()
    for seed in count(time.time_ns()):
        if time.monotonic() > end:
            break
        rng = random.Random(seed)
        (data, whole), spoil = rng.choice(originals), rng.choice([damage, forge])
        spoil(data, rng)
        with noting(PATH.read_bytes(), ".saga"):
            try:
                read = read_all(PATH)
            except SagaError:
                outcomes[spoil.__name__, "refused"] += 1
            else:
                assert spoil is forge or read == whole
                outcomes[spoil.__name__, "opened"] += 1
    print(outcomes, f"in {time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main(*sys.argv[1:])
