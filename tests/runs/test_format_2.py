import json
from pathlib import Path

import pytest

from saga.engine import Run, export_from, export_plan
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.runs.tables import VIEWS, table

KEPT = Path(__file__).parent / "format_2"


@pytest.mark.parametrize(("side", "plans", "edits"), [("a", 2, []), ("b", 3, [100])])
def test_each_side_of_the_kept_run_opens_whole(side, plans, edits):
    run = Run(KEPT / "run.saga", side)
    run.file.verify()
    lengths = {name: len(rows) for name, rows in run.streams._asdict().items()}
    assert lengths == json.loads((KEPT / "lengths.json").read_text())[side]
    assert (run.status.episodes, run.plans) == (150, plans)
    assert [edit.episode for edit in run.edits] == edits
    best = (KEPT / f"best-{side}.rules").read_text("utf-8")
    assert export_plan(run.best_plan(), run.schema) == best
    assert stored_traces(run)[0].episode.moves[0].seat == (side == "b")
    for view in VIEWS:
        header, *rows = table(run, view)
        assert {len(row) for row in rows} == {len(header)}


def test_its_english_is_counted_in_play_though_the_worlds_source_has_changed():
    english = " ".join(export_from(KEPT / "run.saga", "english").split())
    assert "The counts come from playing" in english
