"""No state reaches the kernels unless this user saved it, or trusts the file."""

import json
import os
from pathlib import Path

import numpy as np
import platformdirs
import pytest
from processes import differences

from saga.engine import FileError, Run, Watcher, learn, resume
from saga.engine.runs import checkpoints
from saga.engine.runs.checkpoints import SEAL_BYTES, packed, unpacked
from saga.engine.runs.editing import edit_run
from saga.engine.runs.rerun import resimulate
from support.runs import rewrite


class Noting(Watcher):
    has_replayed = False

    def replaying(self, share):
        self.has_replayed = True


def learned(path, episodes, world="clp1", learner="saga", **how):
    return learn(world, learner=learner, episodes=episodes, out=path, traced=False, **how)


def with_impossible_state(rows):
    """Keep each checkpoint's seal and length, and make every count and index in it huge."""
    for episodes, kept, sealed in rows:
        huge = np.full(len(unpacked(sealed[SEAL_BYTES:])), 0x7F, np.uint8)
        yield episodes, kept, sealed[:SEAL_BYTES] + packed([huge])


def with_fields(**fields):
    return lambda rows: [[json.dumps(json.loads(text) | fields), *rest] for text, *rest in rows]


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """A run that another user made."""
    with monkeypatch.context() as patch:
        patch.setattr(checkpoints, "_key", lambda: b"theirs")
        return learned(tmp_path / "shared.saga", 300).path


@pytest.mark.parametrize(
    ("world", "learner"),
    [
        ("clp1", "saga"),
        ("clp1", "scs-ea"),
        ("hawk-dove", "hdcs"),
        ("mux-20", "saga-plus"),
        ("tanks-duel", "saga"),
        ("tanks-duel", "saga-plus"),
    ],
)
def test_an_impossible_state_is_worked_out_again(world, learner, tmp_path):
    path = learned(tmp_path / "forged.saga", 400, world, learner).path
    rewrite(path, "checkpoints", with_impossible_state)
    resumed = resume(path, episodes=900, traced=False)
    whole = learned(tmp_path / "whole.saga", 900, world, learner)
    for side in whole.sides:
        assert differences(resumed.of_side(side), whole.of_side(side)) == []


def test_resimulation_passes_over_an_impossible_state(tmp_path):
    run = learned(tmp_path / "forged.saga", 400)
    true = resimulate(run, 1, 400)
    rewrite(run.path, "checkpoints", with_impossible_state)
    assert resimulate(run, 1, 400) == true


def test_a_shared_run_is_played_again_once_with_its_edits(shared, tmp_path, monkeypatch):
    own, first, second = learned(tmp_path / "own.saga", 300).path, Noting(), Noting()
    for path, key in (own, checkpoints._key()), (shared, b"theirs"):
        with monkeypatch.context() as patch:
            patch.setattr(checkpoints, "_key", lambda key=key: key)
            edit_run(path, "IF THEN (fire, TRUE)")
            resume(path, episodes=400)
            edit_run(path, "IF THEN (forward, TRUE)")
    resume(shared, episodes=500, watcher=first)
    resumed = resume(shared, episodes=600, watcher=second)
    assert (first.has_replayed, second.has_replayed) == (True, False)
    assert differences(resumed, resume(own, episodes=600)) == []


@pytest.mark.parametrize(("trust", "replays"), [(True, False), (lambda world: True, True)])
def test_only_trust_in_the_whole_file_takes_up_its_state(shared, trust, replays):
    resume(shared, episodes=400, trust=trust, watcher=(watcher := Noting()))
    assert watcher.has_replayed == replays


def test_a_stop_while_playing_again_leaves_the_file_alone(shared):
    class Impatient(Watcher):
        def wants_stop(self):
            return True

    before = shared.read_bytes()
    assert resume(shared, episodes=400, watcher=Impatient()).status.episodes == 300
    assert shared.read_bytes() == before


def test_a_sealed_state_is_not_taken_up_by_another_run(tmp_path):
    run = learned(tmp_path / "run.saga", 300)
    assert run.file.checkpoint(300)
    rewrite(run.path, "setup", with_fields(seed=2))
    assert run.file.checkpoint(300) is None


@pytest.mark.parametrize(("table", "fields"), [("setup", {"seed": 2}), ("status", {"moves": 1})])
def test_a_run_that_plays_differently_offers_its_plan_as_a_seed(shared, table, fields):
    rewrite(shared, table, with_fields(**fields))
    before = shared.read_bytes()
    with pytest.raises(FileError, match=r"plays differently.*saga run --from"):
        resume(shared, episodes=400)
    assert shared.read_bytes() == before


def test_a_resimulation_that_departs_from_the_history_is_refused(shared):
    rewrite(shared, "setup", with_fields(seed=2))
    with pytest.raises(FileError, match="plays differently"):
        resimulate(Run(shared), 0, 299)


def test_a_parameter_out_of_range_never_reaches_a_kernel(shared):
    parameters = Run(shared).setup.parameters | {"plans": 0}
    rewrite(shared, "setup", with_fields(parameters=parameters))
    with pytest.raises(FileError, match=r"damaged.*plans must be"):
        resume(shared, episodes=400)


def test_the_key_is_made_once_and_kept_private(tmp_path, monkeypatch):
    path, read_key = tmp_path / "new" / "seal.key", checkpoints._key.__wrapped__
    monkeypatch.setattr(checkpoints, "key_path", lambda: path)
    assert read_key() == read_key() == path.read_bytes()
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
    monkeypatch.setattr(checkpoints, "key_path", lambda: path / "in a file")
    assert len({read_key(), read_key(), path.read_bytes()}) == 3


def test_processes_that_make_the_key_together_agree_on_it(tmp_path, monkeypatch):
    read_key, touch, rivals = checkpoints._key.__wrapped__, Path.touch, []

    def let_a_rival_in(path, mode):
        monkeypatch.setattr(Path, "touch", touch)
        touch(path, mode)
        rivals.append(read_key())

    monkeypatch.setattr(checkpoints, "key_path", lambda: tmp_path / "seal.key")
    monkeypatch.setattr(Path, "touch", let_a_rival_in)
    assert [read_key()] == rivals == [read_key()]


def test_a_user_with_no_home_folder_can_still_save(monkeypatch):
    def homeless(*_):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr(platformdirs, "user_state_path", homeless)
    assert checkpoints._key.__wrapped__()
