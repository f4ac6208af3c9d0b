"""Run files among other processes, other files and other people."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import numpy as np
import pytest

from saga.engine import Run, UsageError, learn, resume
from saga.engine.history.description import WHY, Attachment, Status
from saga.engine.runs import database as run_files
from saga.engine.runs import whereabouts
from saga.engine.runs.editing import edit_run
from saga.engine.runs.file import RunFile
from saga.engine.runs.header import is_run_file
from saga.engine.runs.locks import address_of, sole_writer, transaction
from saga.engine.runs.summary import set_note, summary_of
from support.experiments import write_coin

KEPT = Path(__file__).parent / "format_1" / "run.saga"
SHORT = {"learner": "saga", "episodes": 60, "parameters": {"trial_cases": 2, "threshold": 5}}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def elsewhere(code, **environment):
    command = [sys.executable, "-c", f"from pathlib import Path; import sqlite3; {code}"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def all_text(path):
    with closing(sqlite3.connect(path)) as database:
        traces = [zlib.decompress(blob) for (blob,) in database.execute("SELECT json FROM traces")]
    return b"".join([Path(path).read_bytes(), *traces])


def test_looking_at_a_run_keeps_the_locks_that_this_process_holds():
    path = Path(shutil.copy(KEPT, "run.db"))
    with transaction(path, writing=True):
        assert is_run_file(path)
        Run(path)
        tried = elsewhere("sqlite3.connect('run.db', timeout=0).execute('BEGIN IMMEDIATE')")
    assert "database is locked" in tried.stderr


def test_a_reader_never_undoes_a_live_save_even_if_its_locks_were_dropped():
    path = Path(shutil.copy(KEPT, "run.saga"))
    look = "from saga.engine.runs import locks, file; locks.BUSY_SECONDS = 0.1; "
    with sole_writer(path), transaction(path, writing=True) as database:
        database.execute("PRAGMA cache_size = 1")  # so that half the save reaches the file
        database.execute("INSERT INTO traces VALUES (99, zeroblob(500000), 0)")
        path.read_bytes()  # as a user's own code might
        elsewhere(look + "file.RunFile(Path('run.saga'))")
        assert Path("run.saga-journal").exists()
    RunFile(path).verify()


def test_the_writers_lock_does_not_depend_on_the_environment(tmp_path):
    other = dict.fromkeys(["TMPDIR", "HOME", "XDG_STATE_HOME"], str(tmp_path))
    with sole_writer(Path("run.saga")):
        code = "from saga.engine.runs.file import delete_run; delete_run(Path('run.saga'))"
        assert "another process is writing" in elsewhere(code, **other).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"C:\my runs\a#1.saga"), "file:///C:/my%20runs/a%231.saga?mode=ro"),
        (PureWindowsPath(r"\\server\share\a.saga"), "file:////server/share/a.saga?mode=ro"),
        (PurePosixPath("/runs/50%?.saga"), "file:///runs/50%25%3F.saga?mode=ro"),
    ],
)
def test_an_address_has_no_host_since_sqlite_takes_none(path, address):
    assert address_of(path, "ro") == address


def test_no_run_replaces_its_world_its_seed_or_anything_but_a_run():
    world = write_coin()
    first = learn(world, out="first.saga", **SHORT)
    Path("link.saga").hardlink_to(first.path)
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    for out in world, "first.saga", "link.saga":
        with pytest.raises(UsageError, match="replaces it"):
            learn(world, seeds=["first.saga"], out=out, force=True, **SHORT)
    assert {path: path.read_bytes() for path in before} == before


def test_a_run_holds_no_absolute_path_and_finds_its_world_wherever_it_goes(tmp_path, monkeypatch):
    world = write_coin("home")
    seed = learn(world, out="seed.saga", **SHORT).best_plan()
    run = learn(world, seeds=[seed], out="home/run.saga", **SHORT)
    edit_run(run.path, seed)
    assert os.fsencode(tmp_path.name) not in all_text(run.path)
    monkeypatch.setattr(whereabouts, "_noted", {})
    shutil.copytree("home", "copy")
    assert Run("copy/run.saga").setup.world == str(Path("copy/coin.py").resolve())
    alone = resume(shutil.move(run.path, "alone.saga"), episodes=70, trust=True)
    assert alone.setup.world == str(Path(world).resolve())
    assert alone.setup.world in alone.setup.seeds[0]


def test_a_way_to_the_world_through_the_root_is_not_stored():
    setup = whereabouts.renamed(Run(KEPT).setup, os.path.abspath("/secret/place/w.py"))  # noqa: PTH100
    file = RunFile.create(Path("run.saga"), setup, Status())
    assert b"secret" not in all_text(file.path)


def test_a_summary_is_the_same_whether_kept_or_worked_out():
    run = learn("clp1", out="run.saga", traced=False, **SHORT)
    set_note(run.path, "the <b>good</b> one")
    kept = summary_of(run.path)
    assert (kept.world, kept.episodes, kept.note) == ("clp1", 60, "the <b>good</b> one")
    assert kept.rules == len(run.best_plan().rules)
    run.file.save_status(run.status)
    assert "summary" not in run.file.about()
    assert summary_of(run.path) == kept


def test_an_older_file_takes_attachments_and_a_follower_sees_them():
    run = Run(shutil.copy(KEPT, "run.saga"))
    sizes = [Attachment("sizes", episode, [np.int64(episode)]) for episode in (5, 9)]
    run.file.attach([*sizes, Attachment(WHY, 9, {3: "It {paid}."})])
    run.refresh()
    assert [run.latest("sizes", episode) for episode in (4, 8, 9)] == [None, [5], [9]]
    assert (run.why(3), run.why(2)) == ("It {paid}.", Run(KEPT).why(2))


def test_large_checkpoints_may_differ_in_length_and_the_oldest_go(monkeypatch):
    monkeypatch.setattr(run_files, "MOST_KEPT_BYTES", 2500)
    file, dice = RunFile.create(Path("a.saga"), Run(KEPT).setup, Status()), np.random.default_rng(1)
    for episodes in 10, 20, 40, 80, 160:
        file.commit(
            Status(episodes=episodes), {}, [dice.integers(256, size=900 + episodes, dtype="u1")]
        )
    assert file.checkpoint(39) is None
    assert [len(file.checkpoint(episodes)[1]) for episodes in (40, 100, 160)] == [940, 980, 1060]


def test_reading_a_run_loads_no_learner():
    code = f"from saga.engine import Run; run = Run({str(KEPT)!r}); run.best_plan(); run.why(0)"
    said = elsewhere(f"{code}; import sys; print(*sys.modules)").stdout
    assert "saga.engine.runs.reader" in said
    assert not any(name in said for name in ("saga.engine.learners", "numba"))
