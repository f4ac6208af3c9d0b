from saga.engine import read_plan
from saga.engine.analysis.diff import plan_diff

BEFORE, WORLD = read_plan("""world collision-1
select first
a: IF (mud_front, TRUE) THEN (turn_left, TRUE)
IF (dist_to_mine, 1, 2) (first_move, FALSE) THEN (turn_right, TRUE)
IF (mud_left, TRUE) THEN (backward, TRUE)
IF (mud_right, TRUE) (mud_behind, TRUE) THEN (turn_left, TRUE)
IF THEN (forward, TRUE)
""")
AFTER, _ = read_plan("""world collision-2
select first
IF THEN (forward, TRUE) [strength=3]
a: IF (direction, 0, 90) THEN (turn_left, TRUE) [locked]
IF (dist_to_mine, 1, 3) (first_move, FALSE) THEN (turn_right, TRUE)
IF (mud_behind, TRUE) (mud_right, TRUE) THEN (turn_left, TRUE)
IF (dist_to_forest, 1, 1) THEN (turn_right, TRUE)
""")


def test_rules_pair_by_label_by_text_and_by_likeness():
    found = plan_diff(BEFORE, AFTER, WORLD.schema)
    assert list(map(str, found.settings)) == ["world collision-1 -> world collision-2"]
    assert [(r.kind, r.before, r.after, r.moved) for r in found.rules] == [
        ("same", 4, 0, True),
        ("changed", 0, 1, False),
        ("changed", 1, 2, False),
        ("removed", 2, None, False),
        ("same", 3, 3, False),
        ("added", None, 4, False),
    ]
    labelled, alike = (set(map(str, rule.differences)) for rule in found.rules[1:3])
    assert labelled == {"- (mud_front, TRUE)", "+ (direction, 0, 90)", "+ [locked]"}
    assert alike == {"(dist_to_mine, 1, 2) -> (dist_to_mine, 1, 3)"}


def test_a_plan_does_not_differ_from_itself_but_a_bid_does():
    assert not plan_diff(AFTER, AFTER, WORLD.schema)
    weak, strong = (read_plan(f"world collision-1\nIF THEN [strength={n}]")[0] for n in (1, 2))
    (change,) = plan_diff(weak, strong, WORLD.schema).rules
    assert list(map(str, change.differences)) == ["[strength=1] -> [strength=2]"]
