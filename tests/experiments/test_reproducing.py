from pathlib import Path

import pytest

from saga.engine import UsageError
from saga.engine.experiments import reproduce
from saga.engine.experiments.agreement import (
    between,
    count,
    exceeds,
    like_a_mean,
    near,
    no_higher,
    ratio,
    shown,
    typical,
)
from saga.engine.experiments.experiment import Claim, Experiment, Plot, Trend
from saga.engine.experiments.jobs import Call
from saga.engine.experiments.published import TOPICS, experiments_of
from saga.engine.experiments.reproducing import find_experiments
from support.experiments import Counter, failing_on, seed_times

# On seeds 1 to 20, "once" has a mean of 10.5, with an interval from 7.73 to 13.27.
CELLS = {"once": Call(seed_times, 1), "thrice": Call(seed_times, 3)}
JUDGED = [
    (typical("once", "value", 20), True),
    (typical("once", "value", 21), False),
    (near("once", "value", 10, 0.5), True),
    (near("once", "value", 10, 0.4), False),
    (between("once", "value", 10), True),
    (between("once", "value", high=10), False),
    # 10.5 + 2.093 * 5.916 * sqrt(1/20 + 1/5) is 16.69.
    (like_a_mean("once", "value", 16.7, of=5, rounding=0.05), True),
    (like_a_mean("once", "value", 16.8, of=5, rounding=0.05), False),
    (typical("once", "value", 0, up_to=1), True),
    (typical("once", "value", 0, up_to=0.9), False),
    (no_higher("once", "thrice", "value"), True),
    (no_higher("thrice", "once", "value"), False),
    (exceeds("thrice", "once", "value"), True),
    (exceeds("once", "thrice", "value"), False),
    (ratio("thrice", "once", "value", 2, 4), True),
    (ratio("once", "thrice", "value", 2, 4), False),
    (count("once", "value", 38, of=40), True),
    (count("once", "value", 22, of=40), False),
    (shown("once", "value"), None),
]


def test_claims_are_judged_by_their_rules_and_shared_cells_run_once(here):
    claims = [Claim("a | b", "<i>", agreement) for agreement, _ in JUDGED]
    plots = [
        Plot("Lines", {"once": ("once", "line")}, mark=5),
        Trend("Trend", "Factor", {1: "once", 3: "thrice"}, {"value": "value"}),
    ]
    first = Experiment("first", "First", "Here", "Multiply.", CELLS, claims, plots, "Because.")
    second = Experiment("second", "Second", "Here", "Again.", CELLS, claims[:1], seeds=5)
    counter = Counter()
    found, fewer = reproduce(first, second, out="r", watcher=counter, **here)
    assert [verdict.agrees for verdict in found.verdicts] == [agrees for _, agrees in JUDGED]
    assert (counter.last, fewer.verdicts[0].ours) == ((40, 40, 0), "median 3, runs from 1 to 5")
    page, summary = (Path("r", name).read_text("utf-8") for name in ("report.html", "summary.md"))
    assert (page.count("<figure>"), "<i>" in page, "Because." in page) == (2, False, True)
    assert "| Here | First | 9 of 18 |" in summary
    assert r"| a \| b | <i> | 10.5 (7.73 to 13.3) | differs |" in summary


def test_an_experiment_with_a_failed_run_gets_no_verdict(here):
    claims = [Claim("", "", between("a", "value", -1, 1))]
    (found,) = reproduce(
        Experiment("x", "", "", "", {"a": Call(failing_on, 3)}, claims), out="r", **here
    )
    assert found.verdicts[0].agrees is None
    assert found.fault.startswith("a failed on random seed 3: ZeroDivisionError")


@pytest.mark.parametrize("topic", TOPICS)
def test_every_published_experiment_has_legal_settings(topic):
    for experiment in experiments_of(topic):
        assert all(recipe.checked().fingerprint for recipe in experiment.cells.values())
        for plot in experiment.plots:
            lines = plot.lines.values()
            named = plot.cells.values() if isinstance(plot, Trend) else (cell for cell, _ in lines)
            assert set(named) <= set(experiment.cells)


def test_experiments_are_found_by_name_or_topic_and_no_two_share_a_name():
    every = [each for topic in TOPICS for each in experiments_of(topic)]
    assert find_experiments() == every
    assert find_experiments([every[-1].name])[-1] is every[-1]
    with pytest.raises(UsageError, match='Did you mean "clp1"'):
        find_experiments(["clp2"])


def test_a_knapsack_row_that_several_tables_print_is_judged_once():
    claims = [claim for each in experiments_of("knapsack") for claim in each.claims]
    rows = [claim for claim in claims if claim.published.endswith("%")]
    judged = [claim.published for claim in rows if claim.agreement.stated]
    assert (len(rows), sorted(judged)) == (50, sorted({claim.published for claim in rows}))
