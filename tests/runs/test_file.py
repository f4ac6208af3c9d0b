"""A wrong file is refused by name, and left as it was."""

import io
import json
import os
import random
import re
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from processes import story

from saga.engine import FileError, Run, UsageError, learn, resume
from saga.engine.history.description import Status
from saga.engine.runs.file import RunFile
from saga.engine.runs.header import FORMAT_VERSION, is_run_file
from saga.engine.runs.locks import sole_writer
from support.runs import rewrite

KEPT = Path(__file__).parent / "format_1" / "run.saga"
SOUND = KEPT.read_bytes()
PAGE = int.from_bytes(SOUND[16:18])
IMPOSSIBLE_EDIT = {
    "episode": 9,
    "text": "IF THEN",
    "origins": [[-1, 0, 0, 0, 999]],
    "identities": 1,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "suspect.saga"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def assert_refused(path, why):
    before = contents(path.parent)
    for use in Run, lambda path: resume(path, episodes=1000):
        with pytest.raises(FileError, match=f"^{re.escape(str(path))}: .*{why}"):
            use(path)
    assert contents(path.parent) == before


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_truncated_file_is_refused_at_every_length(path):
    ends = [end + step for end in range(PAGE, len(SOUND), PAGE) for step in (-1, 0, 1)]
    for length in 16, 50, 72, 99, 100, 101, *ends, len(SOUND) - 1:
        path.write_bytes(SOUND[:length])
        assert_refused(path, "damaged or cut short")


@pytest.mark.parametrize("data", [b"", b"SQLite", b"world clp1\n" * 500, bytes(range(256)) * 64])
def test_a_foreign_file_is_refused(path, data):
    path.write_bytes(data)
    assert_refused(path, "not a SAGA run file")


def test_another_database_is_refused(path):
    execute(path, "CREATE TABLE setup (json); INSERT INTO setup VALUES ('{}')")
    assert_refused(path, "not a SAGA run file")


def test_another_programs_write_ahead_log_is_not_played_back(path):
    live = path.with_name("live.db")
    with closing(sqlite3.connect(live)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for ending in "", "-wal":
            Path(f"{path}{ending}").write_bytes(Path(f"{live}{ending}").read_bytes())
    assert_refused(path, "not a SAGA run file")


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (f"PRAGMA user_version = {FORMAT_VERSION + 1}", "a newer SAGA Workbench"),
        ("PRAGMA journal_mode = WAL", "damaged"),
        ("DELETE FROM chunks WHERE id = 2", "part of its history is missing"),
        ("DELETE FROM status", "damaged"),
        ("DROP TABLE chunks", "no such table"),
        ("ALTER TABLE edits RENAME TO t; CREATE VIEW edits AS SELECT * FROM t", "more than tables"),
        ("UPDATE chunks SET stream = 'spans' WHERE stream = 'events'", "checksum"),
        ("UPDATE status SET json = replace(json, '300', '301')", "checksum"),
        ("UPDATE setup SET json = replace(json, '12.5', '13.5')", "checksum"),
    ],
)
def test_a_changed_run_is_refused(path, script, why):
    path.write_bytes(SOUND)
    execute(path, script)
    assert_refused(path, why)


def in_stream(stream, change):
    def changed(npy):
        np.save(saved := io.BytesIO(), change(np.load(io.BytesIO(npy))))
        return saved.getvalue()

    return lambda rows: [[n, s, changed(npy) if s == stream else npy] for n, s, npy in rows]


def without_last_row(stream):
    return in_stream(stream, lambda rows: rows[:-1])


def without_identities(events):
    events["identity"] = -1
    return events


def with_last(stream, field, value):
    def change(rows):
        rows[field][-1] = value
        return rows

    return in_stream(stream, change)


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("chunks", lambda rows: [*rows[:-1], [rows[-1][0], *rows[0][1:]]]),  # copied in mid-save
        *(("chunks", without_last_row(s)) for s in ("events", "conditions", "strengths")),
        ("chunks", with_last("snapshots", "plan", 2**31 - 1)),
        ("chunks", with_last("progress", "episodes", 0)),
        ("chunks", with_last("events", "identity", -(2**63))),
        ("chunks", in_stream("events", without_identities)),
        ("chunks", in_stream("champions", lambda rows: np.zeros(len(rows)))),
        ("setup", lambda rows: [[rows[0][0].replace('"name": "range"', '"name": 1.5')]]),
        ("setup", lambda rows: [[json.dumps(json.loads(rows[0][0]) | {"world": {}})]]),
        ("status", lambda rows: [[json.dumps({"episodes": "many"}), rows[0][1]]]),
        ("status", lambda rows: [[json.dumps({"b": {"episodes": "many"}}), rows[0][1]]]),
        ("edits", lambda rows: [[9, json.dumps(IMPOSSIBLE_EDIT)]]),
        ("status", lambda rows: [[json.dumps({"audit": {"episodes": 5}}), rows[0][1]]]),
    ],
)
def test_sound_rows_that_do_not_fit_together_are_refused(path, table, change):
    path.write_bytes(SOUND)
    rewrite(path, table, change)
    with pytest.raises(FileError, match=r"damaged.*copy it again"):
        Run(path)


def test_an_action_beyond_its_list_of_values_is_refused(path):
    path.write_bytes((KEPT.parents[1] / "format_2" / "cart.saga").read_bytes())
    rewrite(path, "chunks", with_last("actions", "value", 2))
    with pytest.raises(FileError, match="damaged"):
        Run(path)


def test_a_run_that_lost_its_checkpoint_can_still_be_read(path):
    path.write_bytes(SOUND)
    execute(path, "DELETE FROM checkpoints")
    assert story(Run(path)) == story(Run(KEPT))


def test_a_flipped_bit_is_refused_or_changes_nothing(path):
    def everything(path):
        run = Run(path)
        run.file.verify()
        return story(run), run.status, run.setup

    dice, sound, refusals = random.Random(1), everything(KEPT), []
    page_heads = [page + place for page in range(0, len(SOUND), PAGE) for place in (0, 3, 4, 9)]
    for place in *range(120), *page_heads, *dice.sample(range(len(SOUND)), 300):
        flipped = bytearray(SOUND)
        flipped[place] ^= 1 << dice.randrange(8)
        path.write_bytes(flipped)
        try:
            assert everything(path) == sound, place
        except FileError as error:
            refusals.append(str(error))
        assert contents(path.parent) == {path.name: flipped}
    assert len(refusals) > 200
    assert all(refusal.startswith(f"{path}: ") for refusal in refusals)


def test_an_existing_file_is_replaced_only_by_force(path):
    path.write_bytes(b"precious")
    with pytest.raises(UsageError, match="--force"):
        learn("clp1", episodes=5, out=path)
    with pytest.raises(UsageError, match="critic"):
        learn("clp1", options={"critic": "none"}, out=path, force=True)
    assert contents(path.parent) == {path.name: b"precious"}
    assert learn("clp1", episodes=5, out=path, force=True).status.episodes == 5
    assert list(contents(path.parent)) == [path.name]


def test_a_reader_does_not_take_in_the_run_that_replaced_its_own(path):
    path.write_bytes(SOUND)
    follower = Run(path)
    RunFile.create(path, follower.setup, Status())
    with pytest.raises(FileError, match="another run has replaced this one"):
        follower.refresh()


def test_a_new_name_is_neither_taken_nor_being_taken(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clp1-run1.saga").touch()
    with sole_writer(Path("clp1-run2.saga")):
        assert learn("clp1", episodes=5).path == Path("clp1-run3.saga")


def test_a_lock_that_was_deleted_as_it_was_taken_admits_no_second_writer(path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    leaving = ExitStack()
    leaving.enter_context(sole_writer(path))

    def flock_as_the_holder_leaves(*arguments):
        monkeypatch.undo()
        leaving.close()
        fcntl.flock(*arguments)

    monkeypatch.setattr(fcntl, "flock", flock_as_the_holder_leaves)
    with pytest.raises(FileError, match="another process"), sole_writer(path), sole_writer(path):
        pass


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_force_replaces_only_an_ordinary_file(path):
    os.mkfifo(path)
    with pytest.raises(FileError, match="not an ordinary file"):
        learn("clp1", episodes=5, out=path, force=True)
    assert path.is_fifo()


def test_a_name_that_means_something_in_a_uri_is_only_a_name(tmp_path):
    kept = Run(KEPT)
    file = RunFile.create(tmp_path / "50% #1 déjà's&mode=ro.saga", kept.setup, kept.status)
    assert file.setup() == kept.setup


def test_a_run_is_known_by_its_name_or_its_first_bytes(tmp_path):
    (tmp_path / "run.db").write_bytes(SOUND)
    assert is_run_file(tmp_path / "run.db")
    assert is_run_file(tmp_path / "missing.SAGA")
    assert not is_run_file(KEPT.with_name("seed.rules"))
    assert not is_run_file(tmp_path)
