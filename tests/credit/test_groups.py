import pytest

from saga.engine import UsageError
from saga.engine.tracing.transfers import Accountant
from support.bench import CALM, THESIS, Bench, practise
from support.worlds import Scripted

pytestmark = pytest.mark.usefixtures("plain_python")

# opener acts on move 1 and closer on move 2. Each has a group mate that never does.
PLAN = """
opener:   IF (Internal, 1111) THEN (forward, TRUE) (0001) [strength=20]
sleeper:  IF (Internal, 1111) (engine, FALSE) THEN (wait, TRUE)
closer:   IF (Internal, 0001) THEN (wait, TRUE) [strength=40]
cousin:   IF (Internal, 0001) (engine, FALSE) THEN (wait, TRUE)
stranger: IF (Internal, 000#) (engine, FALSE) THEN (wait, TRUE)
resting:  IF (Internal, 0001) THEN (wait, TRUE) [off]
"""
UNTAXED = {"credit": "bba", "bid_tax": 0, "life_tax": 0}


def after_an_episode(share):
    bench = Bench(PLAN, world=Scripted(THESIS, [CALM] * 2, 100.0), group_share=share, **UNTAXED)
    accountant = Accountant(bench.game)
    with accountant.watching():
        practise(bench.saga, 0)
    return bench.strengths(), accountant.transfers


def test_a_share_of_each_bid_and_payoff_goes_equally_to_the_rules_of_the_earners_tag():
    # opener bids 2 and is paid 4; closer bids 4 and is paid 100. A quarter of each pay is spread.
    strengths, transfers = after_an_episode(0.25)
    assert strengths == pytest.approx([18 + 3 + 0.5, 10 + 0.5, 36 + 75 + 12.5, 10 + 12.5, 10, 10])
    spread = {each.rule: each.amount for each in transfers if each.cause == "group"}
    assert spread == pytest.approx({0: 0.5, 1: 0.5, 2: 12.5, 3: 12.5})


def test_sharing_makes_and_loses_no_strength():
    assert sum(after_an_episode(0.7)[0]) == pytest.approx(sum(after_an_episode(0)[0]))


def test_a_scheme_without_payments_refuses_a_share():
    with pytest.raises(UsageError, match="credit=sea makes no payments"):
        Bench(PLAN, credit="sea", group_share=0.5)
