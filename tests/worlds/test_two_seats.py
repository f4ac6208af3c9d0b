import pytest

from saga.engine import Plan, UsageError, evaluate, learn, make_world, read_plan, replay
from support.worlds import Nim, PythonNim

# Leave a multiple of three.
PERFECT = "select first\nIF (heap, 2, 2) THEN (two, TRUE)\nIF (heap, 5, 5) THEN (two, TRUE)"
GREEDY = "IF THEN (two, TRUE)"


@pytest.fixture(params=[Nim, PythonNim])
def nim(request):
    return request.param


def plan(text):
    return read_plan(text, Nim())[0]


@pytest.mark.parametrize(
    ("own", "opponent", "heaps", "won"),
    [
        (PERFECT, GREEDY, [7, 6, 4, 3, 1], True),
        (GREEDY, PERFECT, [7, 5, 3, 1], False),
        (GREEDY, None, [7, 5, 4, 2, 1], True),
    ],
)
def test_each_seat_plays_by_its_own_plan(nim, own, opponent, heaps, won):
    own, opponent = plan(own), opponent and plan(opponent)
    moves = replay(own, nim(), opponent=opponent).moves
    assert [(m.seat, m.sensors["heap"]) for m in moves] == [(n % 2, h) for n, h in enumerate(heaps)]
    score = evaluate(own, nim(), episodes=1, opponent=opponent)
    assert (score.win_rate, score.mean_payoff, score.moves) == (won, 10 * won, len(heaps))
    assert evaluate(own, nim({"critic": "win"}), opponent=opponent).mean_payoff == 100 * won


def test_each_seat_has_its_own_messages_and_only_the_first_seats_gaps_count(nim):
    own, opponent = plan("IF THEN (0001)"), plan("IF (Internal, 1111) THEN (0010)")
    heard = [move.messages for move in replay(own, nim(), opponent=opponent).moves[:4]]
    assert heard == [("1111",), ("1111",), ("0001",), ("0010",)]
    assert evaluate(own, nim(), opponent=opponent).uncovered_moves == 0


def test_the_first_seat_learns_to_beat_the_worlds_default(nim, tmp_path):
    loser = plan("IF (heap, 7, 7) THEN (two, TRUE)")
    assert evaluate(loser, nim()).win_rate == 0
    settings = {"seeds": [loser], "opponent": "built-in", "episodes": 2000}
    run = learn(nim(), learner="saga", out=tmp_path / "run.saga", **settings)
    assert evaluate(run.best_plan(), nim()).win_rate == 1


def test_an_opponent_is_refused_where_it_cannot_play():
    with pytest.raises(UsageError, match="one player"):
        evaluate(Plan(), make_world("clp1"), opponent=Plan())
    with pytest.raises(UsageError, match="same number of bits"):
        evaluate(Plan(), Nim(), opponent=Plan(bits=5))
