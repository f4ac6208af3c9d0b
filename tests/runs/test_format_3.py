import json
from pathlib import Path

from saga.engine import Run, export_plan
from saga.engine.runs.stored_traces import stored_traces
from saga.engine.runs.summary import summary_of
from saga.engine.runs.tables import VIEWS, table

KEPT = Path(__file__).parent / "format_3"


def test_the_kept_run_opens_whole():
    run, held = Run(KEPT / "run.saga"), json.loads((KEPT / "held.json").read_text())
    run.file.verify()
    assert {name: len(getattr(run.streams, name)) for name in held["lengths"]} == held["lengths"]
    assert [run.why(event) for event in range(len(run.events))] == held["reasons"]
    assert [each.rules for each in run.best_by_size()] == held["sizes"]
    assert export_plan(run.best_plan(), run.schema) == (KEPT / "best.rules").read_text("utf-8")
    assert stored_traces(run)[0].episode.moves[0].plan.guards
    summary = summary_of(run.path)
    assert (summary.note, summary.mean_payoff) == ("Kept for the tests.", held["payoff"])
    for view in VIEWS:
        header, *rows = table(run, view)
        assert {len(row) for row in rows} == {len(header)}
