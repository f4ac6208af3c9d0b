"""Make the files beside this one again. Once format 2 is released, they must never change."""

import json
from pathlib import Path

from saga.engine import export_plan, learn, resume
from saga.engine.runs.editing import edit_run

if __name__ == "__main__":
    here = Path(__file__).parent
    small = {"plans": 2, "b.plans": 3, "max_rules": 6, "threshold": 10, "trial_cases": 2}
    run = learn(
        "tanks-duel",
        learner="saga",
        parameters=small,
        seeds_b=[here / "seed.rules"],
        episodes=100,
        out=here / "run.saga",
        force=True,
    )
    edit_run(run.path, (here / "seed.rules").read_text("utf-8"), side="b")
    run, lengths = resume(run.path, episodes=150), {}
    for own in map(run.of_side, run.sides):
        text = export_plan(own.best_plan(), own.schema)
        (here / f"best-{own.side}.rules").write_bytes(text.encode())
        lengths[own.side] = {name: len(rows) for name, rows in own.streams._asdict().items()}
    (here / "lengths.json").write_text(json.dumps(lengths, indent=2) + "\n")
