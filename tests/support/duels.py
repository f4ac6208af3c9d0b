"""Plans for tanks-duel whose meetings can be worked out by hand."""

from saga.engine import make_world, read_plan

# It raises the gun on its first two moves, drives on the next two, and fires on the fifth.
RUSH = """select first
raise: IF THEN (inc_elev, TRUE)
drive: IF (dist_to_target, 14, 15) THEN (forward, TRUE)
shoot: IF THEN (fire, TRUE)"""

# It raises the gun, and fires as soon as the enemy has driven into range.
AMBUSH = """select first
raise: IF THEN (inc_elev, TRUE)
shoot: IF (dist_to_target, 13, 13) THEN (fire, TRUE)"""


def duel_plan(text, side="a"):
    return read_plan(text, make_world("tanks-duel", {"side": side}))[0]
