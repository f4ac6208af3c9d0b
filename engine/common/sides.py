"""The names of a world's two players. Side A moves first."""

from saga.engine.common.settings import Setting

SIDES = A, B = "a", "b"
SIDE = Setting("side", A, "Which of the two players the plan is. A moves first.", choices=SIDES)


def other_side(side: str) -> str:
    return B if side == A else A
