"""The text of many versions of a run's rules. Most repeat another, which is worded only once."""

import numpy as np

from saga.engine.export.rules import bare_writer
from saga.engine.history.events import Operator
from saga.engine.history.rows import as_bytes
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING
from saga.engine.runs.reader import Run


def version_texts(run: Run, versions: Array) -> Array:
    """Give a table of texts by version, filled for those given. NOTHING finds None there."""
    versions = np.unique(versions[versions != NOTHING])
    keys = _keys(run, versions)
    write = bare_writer(run.schema, run.tags)
    examples = dict(zip(keys, versions.tolist(), strict=True))
    worded = {key: write(run.rule(version)) for key, version in examples.items()}
    texts = np.full(len(run.events) + 1, None, object)
    texts[versions] = list(map(worded.get, keys))
    return texts


def _keys(run: Run, versions: Array) -> list[tuple[object, ...]]:
    """Give all on which each version's text depends: its tuples, and what `Run.annotated` reads."""
    events, streams = run.events[versions], run.streams
    edited = [origin.identity for edit in run.edits for origin in edit.origins]
    written = [*range(len(run.seed_rules)), *edited]
    lineage = np.stack([events["identity"], events["founder"]])
    made = events["episode"] + (events["operator"] == Operator.EDIT)
    numbers = (
        events["message_bits"],
        events["message_keep"],
        *np.where(np.isin(lineage, written), lineage, NOTHING),
        np.isin(events["operator"], [Operator.SEED, Operator.EDIT]),
        np.searchsorted([edit.episode for edit in run.edits], made),
        run.epochs.numbers(versions),
    )
    tests = run.first_condition[versions], events["conditions"]
    tuples = (
        _slices(streams.conditions, *tests),
        _slices(streams.members, *tests),
        _slices(streams.actions, run.first_action[versions], events["actions"]),
    )
    return list(zip(*tuples, *(each.tolist() for each in numbers), strict=True))


def _slices(rows: Array, firsts: Array, counts: Array) -> list[bytes]:
    data, size = as_bytes(rows).tobytes(), rows[:1].nbytes
    ends = zip((firsts * size).tolist(), ((firsts + counts) * size).tolist(), strict=True)
    return [data[start:end] for start, end in ends]
