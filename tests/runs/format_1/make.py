"""Make the files beside this one again. Once format 1 is released, they must never change."""

import json
from pathlib import Path

from saga.engine import export_plan, learn

if __name__ == "__main__":
    here = Path(__file__).parent
    run = learn(
        "clp1",
        learner="saga",
        parameters={"plans": 2, "max_rules": 8, "threshold": 10, "trial_cases": 2, "trial_gap": 10},
        seeds=[here / "seed.rules"],
        seed=3,  # it finds a better plan than the seed
        episodes=300,
        out=here / "run.saga",
        force=True,
    )
    (here / "best.rules").write_bytes(export_plan(run.best_plan(), run.schema).encode())
    lengths = {name: len(rows) for name, rows in run.streams._asdict().items()}
    (here / "lengths.json").write_text(json.dumps(lengths, indent=2) + "\n")
