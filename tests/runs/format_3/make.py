"""Make the files beside this one again. Once format 3 is released, they must never change."""

import json
from pathlib import Path

from saga.engine import export_plan, learn
from saga.engine.runs.summary import set_note

if __name__ == "__main__":
    here = Path(__file__).parent
    seeds = [here / "seed.rules"]
    run = learn("clp1", seeds=seeds, episodes=3000, out=here / "run.saga", force=True)
    set_note(run.path, "Kept for the tests.")
    (here / "best.rules").write_bytes(export_plan(run.best_plan(), run.schema).encode())
    held = {
        "lengths": {name: len(rows) for name, rows in run.streams._asdict().items()},
        "reasons": [run.why(event) for event in range(len(run.events))],
        "sizes": [each.rules for each in run.best_by_size()],
        "payoff": run.score.mean_payoff,
    }
    (here / "held.json").write_text(json.dumps(held, indent=2) + "\n")
