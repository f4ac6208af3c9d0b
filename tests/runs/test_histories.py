"""The fast histories, and the tables made of them, against a slow walk through `plan_at`."""

import csv
import io
from collections import defaultdict
from pathlib import Path

import pytest

from saga.engine import Run, UsageError, read_plan
from saga.engine.analysis.wording import bare_text
from saga.engine.common.spreadsheets import write_csv
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.runs.groups import group_history, groups
from saga.engine.runs.tables import table

TAG_NAMES = {"1111": "1111 (start)", "0001": "0001 (raising)"}


@pytest.fixture(scope="module")
def run():
    return Run(Path(__file__).parent / "format_1" / "run.saga")


def rows(run, view, **narrowing):
    header, *body = table(run, view, **narrowing)
    return [dict(zip(header, row, strict=True)) for row in body]


def states(run, plan):
    """Give each different state of a plan, by episode."""
    every = (run.plan_at(plan, episode) for episode in range(run.status.episodes + 1))
    return {state.episode: state for state in every if state}


def group_of(run, state, by):
    rule = state.rule
    return {
        "tag": TAG_NAMES.get(rule.tag, rule.tag),
        "group": rule.group or "(no group)",
        "action": " + ".join(sorted(action.name for action in rule.actions)) or "(no action)",
        "ancestor": run.name(int(run.events[state.version].founder)),
    }[by]


@pytest.mark.parametrize("by", ["tag", "group", "action", "ancestor"])
@pytest.mark.parametrize("plan", [None, 1, CHAMPION_PLAN])
def test_group_histories_count_the_rules_of_the_plans(run, by, plan):
    grouped, plans = groups(run, by), range(run.plans) if plan is None else [plan]
    history = group_history(run, grouped, plan)
    assert set(history.episodes) == {episode for each in plans for episode in states(run, each)}
    for episode, sizes, sums in zip(*vars(history).values(), strict=True):
        members = defaultdict(list)
        for state in (state for each in plans for state in run.plan_at(each, episode).rules):
            members[group_of(run, state, by)].append(state.rule.strength)
        assert sum(sizes) == sum(map(len, members.values()))
        assert sizes.tolist() == [len(members[name]) for name in grouped.names]
        assert sums.tolist() == pytest.approx([sum(members[name]) for name in grouped.names])


@pytest.mark.parametrize("plan", [0, 1, CHAMPION_PLAN])
def test_strength_histories_follow_the_plans(run, plan):
    expected = defaultdict(dict)
    for episode, noted in states(run, plan).items():
        for state in sorted(noted.rules, key=lambda state: state.rule.strength):
            expected[state.identity][episode] = state.rule.strength
    assert len(expected) >= len(run.seed_rules)
    for identity, history in expected.items():
        assert dict(zip(*run.strength_history(identity, plan), strict=True)) == history


def test_the_strengths_table_holds_the_plan_as_text_that_loads(run):
    noted = run.plan_at(1, 300)
    last = [row for row in rows(run, "strengths", plan=2) if row["episode"] == noted.episode]
    assert [(row["plan"], row["rule"], row["strength"], row["fires"]) for row in last] == [
        (2, run.name(state.identity), state.rule.strength, state.fires) for state in noted.rules
    ]
    head = "world clp1 sense_range=true\ntag start = 1111\ntag raising = 0001\n"
    loaded, _ = read_plan(head + "\n".join(row["text"] for row in last))
    assert [rule.actions for rule in loaded.rules] == [rule.actions for rule in noted.plan.rules]


def test_the_progress_table_adds_up_to_the_status(run):
    progress = rows(run, "progress")
    assert {row["plan"] for row in progress} == {1, 2}
    assert sum(row["wins"] for row in progress) == run.status.wins
    assert sum(row["episodes"] for row in progress) == 300 - run.status.trial_episodes
    assert len(rows(run, "progress", plan="best")) == len(run.champions)


def test_the_events_table_holds_every_counted_event(run):
    for operator, count in run.status.events.items():
        found = rows(run, "events", operator=operator.lower())
        assert [row["operator"] for row in found] == [operator] * count
    first = rows(run, "events", rule="Close In")[0]
    assert (first["operator"], first["rule"], first["before"]) == ("SEED", "close_in", None)
    assert first["after"].startswith("IF (dist_to_target, 14, 15)")


@pytest.mark.parametrize(("kept", "side"), [("format_1", None), ("format_2", "b")])
def test_the_events_table_words_each_version_as_it_would_alone(kept, side):
    run = Run(Path(__file__).parent / kept / "run.saga", side)
    in_order = sorted(range(len(run.events)), key=lambda event: run.events[event].episode)
    assert [[row["before"], row["after"]] for row in rows(run, "events")] == [
        [rule and bare_text(rule, run.schema, run.tags) for rule in run.before_and_after(event)]
        for event in in_order
    ]


def test_the_groups_table_begins_with_the_seeds_groups(run):
    start = [row for row in rows(run, "groups", by="group", plan=1) if row["episode"] == 0]
    assert {row["group"]: (row["rules"], row["mean_strength"]) for row in start} == {
        "aiming": (2, 10),
        "(no group)": (3, 32.5 / 3),
    }


def test_a_rule_is_found_by_label_or_number(run):
    by_label = rows(run, "strengths", rule="shoot")
    assert {row["rule"] for row in by_label} == {"shoot"}
    assert by_label == rows(run, "strengths", rule="#4") == rows(run, "strengths", rule="4")


@pytest.mark.parametrize(
    ("view", "narrowing", "message"),
    [
        ("strength", {}, 'Did you mean "strengths"'),
        ("progress", {"plan": 0}, "from 1 to 2, or best"),
        ("progress", {"rule": "shoot"}, "is for strengths and events"),
        ("events", {"rule": "shot"}, 'Did you mean "shoot"'),
        ("events", {"rule": "#99999"}, "has no rule"),
        ("events", {"operator": "repairs"}, 'Did you mean "REPAIR"'),
        ("events", {"plan": "best"}, "no events"),
        ("groups", {"by": "colour"}, "Choose from tag"),
    ],
)
def test_a_wrong_narrowing_is_refused_before_any_row(run, view, narrowing, message):
    with pytest.raises(UsageError, match=message):
        table(run, view, **narrowing)


def test_text_stays_text_in_a_spreadsheet():
    risky = ["=1+1", " =A1", "+x", "-x", "@SUM(A1)", "\tx", "007", "1e5", "1/2", "12:30", "5%"]
    plain = ["shoot", "#12", "e", "e2e4x", 'say "a, b"', "tag 0010", "two\nlines"]
    out = io.StringIO(newline="")
    write_csv([risky, plain, [-1.5, 3, None]], out)
    out.seek(0)
    assert list(csv.reader(out)) == [[f"'{text}" for text in risky], plain, ["-1.5", "3", ""]]
