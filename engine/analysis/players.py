"""Words for who plays whom in a run."""

from saga.engine.common.plurals import counted
from saga.engine.common.sides import other_side
from saga.engine.runs.reader import Run


def players_text(run: Run) -> str:
    if len(run.sides) > 1:
        eras = f", for {counted(len(run.status.eras), 'era')}" * bool(run.status.eras)
        return f"sides A and B both learn{eras}"
    fixed = run.opponent()
    opponent = "the same mix" if run.plays_a_mix and not fixed else "the world"
    if fixed and fixed.rules:
        opponent = f"a fixed plan of {counted(len(fixed.rules), 'rule')}"
    return f"side {run.side.upper()} learns, and {opponent} plays {other_side(run.side).upper()}"


def against_text(run: Run) -> str:
    """Say whom a run's best plan was measured against, to follow its score."""
    if len(run.sides) == 1:
        return ""
    other = other_side(run.side).upper()
    return f", against {other}'s {'hall of fame' if run.score else 'plan in top form'}"
