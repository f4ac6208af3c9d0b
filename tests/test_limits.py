"""What docs/limits.md allows is taken, and one more is refused in its words."""

import re
from pathlib import Path

import pytest

from saga.engine import SagaError, learn, make_world
from saga.engine.rules.schema import Boolean, List, Order, Schema

PAGE = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")


def names(count):
    return [f"n{number}" for number in range(count)]


def table(text):
    Path("t.csv").write_text(text, "utf-8")
    return make_world("table:t.csv")


def wide_table(columns):
    return table("\n".join([",".join(names(columns)), *["1," * (columns - 1) + "a"] * 2]))


SIZED = {
    r"(\S+) sensors": lambda count: Schema(list(map(Boolean, names(count))), [Order("go")]),
    r"sensors, (\S+) actions": lambda count: Schema([], list(map(Order, names(count)))),
    r"of a tree \| (\S+)": lambda count: Schema([List("kind", names(count))], [Order("go")]),
    r"(\S+) columns": wide_table,
    r"(\S+) characters in a cell": lambda count: table(f"a,b\nx,1\ny,2\n{'z' * count},1\n"),
}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("pattern", SIZED)
def test_a_stated_limit_is_exact(pattern):
    stated = re.search(pattern, PAGE)[1]
    most = int(stated.replace(",", ""))
    SIZED[pattern](most)
    with pytest.raises(SagaError, match=stated):
        SIZED[pattern](most + 1)


def test_a_table_of_over_a_gibibyte_is_refused_unread(monkeypatch):
    with Path("t.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    monkeypatch.setattr(Path, "open", None)
    with pytest.raises(SagaError, match="1,073,741,824 bytes"):
        make_world("table:t.csv")


def test_a_long_list_counts_towards_a_learners_memory():
    # 100,000 values take 12.5 KB in each of the 200,000 conditions or more that these plans hold.
    Path("t.csv").write_text("a,b\n" + "".join(f"{n},{len(n)}\n" for n in names(100_000)), "utf-8")
    with pytest.raises(SagaError, match="too much memory"):
        learn(
            "table:t.csv", options={"text": "a"}, learner="saga", parameters={"max_rules": 10_000}
        )
