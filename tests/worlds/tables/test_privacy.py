"""A table's run can be passed on: it holds no cell that no rule names."""

import random
import sqlite3
import struct
import zlib
from contextlib import closing, suppress

import pytest

from saga.engine import FileError, Run, export_from, learn, resume
from saga.engine.runs.editing import edit_run

TOWNS = [f"Town{letter}ville" for letter in "ABCDEFGH"]


def staff():
    chance = random.Random(2)
    people = [(chance.choice(TOWNS), chance.randrange(10**6, 10**7) / 100) for _ in range(600)]
    people[0] = TOWNS[3].upper(), people[0][1]
    return [(*row, "ab"[row[0] == TOWNS[0] and row[1] > 50_000]) for row in people]


def contents(path):
    """Give all that a run file holds, unpacked."""
    with closing(sqlite3.connect(path)) as database:
        assert not database.execute("SELECT * FROM checkpoints").fetchall()
        found = [path.read_bytes()]
        for (trace,) in database.execute("SELECT json FROM traces"):
            with suppress(zlib.error):
                found.append(zlib.decompress(trace))
    return b"".join(found)


def test_a_run_holds_only_the_cells_that_its_rules_name(written):
    rows = staff()
    run = learn(written("town pay y", rows), episodes=700)
    run = resume(run.path, episodes=10**6)
    held = contents(run.path)
    assert [town for town in (*TOWNS, rows[0][0]) if town.encode() in held] == TOWNS[:1]
    assert not [pay for _, pay, _ in rows if struct.pack("d", pay) in held or b"%r" % pay in held]
    run.path.with_name("t.csv").unlink()
    assert f"(town, {TOWNS[0]})" in export_from(Run(run.path))


@pytest.mark.parametrize("learner", ["saga-plus", "saga"])
def test_seeds_and_edits_may_name_values_that_the_run_withholds(written, tmp_path, learner):
    (tmp_path / "seed.rules").write_text(
        f"select first\nIF (town, {TOWNS[5]}) THEN (y, a) [locked]"
    )
    world = written("town pay y", staff())
    run = learn(world, seeds=["seed.rules"], learner=learner, episodes=300)
    edit_run(run.path, f"select first\nIF (town, {TOWNS[6]}) THEN (y, a) [locked]")
    run = resume(run.path, episodes=600)
    assert TOWNS[6] in export_from(run)
    assert "withheld" not in export_from(run)


def test_an_edit_cannot_name_a_value_that_the_table_lacks(written):
    run = learn(written("town pay y", staff()), episodes=300)
    with pytest.raises(FileError, match="Atlantis"):
        edit_run(run.path, "IF (town, Atlantis) THEN (y, a)")


def test_a_run_that_another_version_goes_on_with_still_withholds_them(written, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("saga.engine.runs.sessions.run_version", lambda learner, world: "older")
        run = learn(written("town pay y", staff()), episodes=1500)
    run = resume(run.path, episodes=10**6)
    assert TOWNS[0] in export_from(run)
    assert TOWNS[2].encode() not in contents(run.path)
