import numpy as np
import pytest

from saga.engine import FileError, UsageError
from saga.engine.experiments.knapsack import Problem, petersen, read_problems

COUNTED = "1\n3 2 9\n4 5 6.5\n1 2 3\n3 0 1\n4 5\n"
SAME = {
    "counted": COUNTED,
    "alone": COUNTED[2:],
    "rows broken anywhere": "1 3 2\t9 4\n\n5 6.5 1 2 3 3\n0 1 4 5",
    "windows": "\ufeff" + COUNTED.replace("\n", "  # a note\r\n"),
    "mknap2": "2 3 // two knapsacks\n4 5 6.5\n4 5\n1 2 3\n3 0 1\n\n9\n\nWEINGARTNER 1\nok\n",
    "headed": "Read me: 1 2 3\n problem A.DAT\n +++++\n2 3\n4 5 6.5\n4 5\n1 2 3\n3 0 1\n9\n+++\n",
}


def read(tmp_path, text):
    (tmp_path / "k.txt").write_bytes(text.encode())
    return read_problems(tmp_path / "k.txt")


def exact_optimum(problem):
    """Branch and bound. Any prices for the capacities give a true bound, and good ones a tight."""
    values, weights = problem.values, problem.weights / problem.capacities[:, None]
    prices = np.zeros(len(weights))
    for step in range(1, 3000):
        overload = weights @ (values > prices @ weights) - 1
        prices = np.maximum(prices + overload * values.sum() / step, 0)
    gains = values - prices @ weights
    packings = np.zeros((1, len(weights) + 1))  # their loads, and then their value
    order = np.argsort(-abs(gains))
    for done, item in enumerate(order, 1):
        added = packings + np.append(problem.weights[:, item], values[item])
        packings = np.vstack([packings, added[(added[:, :-1] <= problem.capacities).all(axis=1)]])
        room = 1 - packings[:, :-1] / problem.capacities
        bounds = packings[:, -1] + room @ prices + np.maximum(gains[order[done:]], 0).sum()
        packings = packings[bounds >= problem.optimum - 1]
    return packings[:, -1].max()


def test_the_five_problems_have_the_sizes_of_table_2_1_and_the_published_optima():
    shapes = [problem.weights.shape for problem in petersen()]
    assert shapes == [(10, 15), (10, 20), (10, 28), (5, 39), (5, 50)]
    assert list(map(exact_optimum, petersen())) == [4015, 6120, 12400, 10618, 16537]


@pytest.mark.parametrize("layout", SAME)
def test_every_layout_gives_the_same_problem(tmp_path, layout):
    (problem,) = read(tmp_path, SAME[layout])
    assert problem.values.tolist() == [4, 5, 6.5]
    assert problem.weights.tolist() == [[1, 2, 3], [3, 0, 1]]
    assert (problem.capacities.tolist(), problem.optimum) == ([4, 5], 9)


def test_headings_name_problems_and_0_is_an_unknown_optimum(tmp_path):
    problems = read(tmp_path, "problem A\n1 1\n2\n3\n4\n0\nProblem B\n1 1\n2\n3\n1\n2\n")
    assert [(each.name, each.optimum) for each in problems] == [("A", None), ("B", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("// nothing\n", ":1: error: This file holds no problem"),
        (COUNTED[:-3], ":6: error: The numbers end before capacity 2 of 2 in problem 1"),
        ("2" + COUNTED[1:], ":6: error: The numbers end before the number of items of problem 2"),
        (COUNTED + "7\n", ":7: error: From 7 on, there are too many numbers for the 1 problem"),
        (COUNTED + "Second\n3 2 9\n", ":8: error: From 3 on"),
        (COUNTED.replace("6.5", "6,5"), ':3: error: "6,5" is not a number, and should be value 3'),
        (COUNTED.replace("3 0", "nan 0"), ':5: error: "nan" is not a number'),
        (COUNTED.replace("3 0", "-3 0"), ":5: .* weight 1 of 3 in problem 1, constraint 2, not -3"),
        ("1\n99999999 2 0\n", ":2: error: Give 1 to 10,000 as the number of items"),
        ("problem A\nproblem B\n", ":1: error: The numbers end before"),
        ("1\0", "If it is a knapsack file"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(FileError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("weights", [[[1, 2, 3]], [1, 2], [[1, -2]], [[1, np.nan]], [[1], [1, 2]]])
def test_a_problem_made_in_python_is_checked(weights):
    with pytest.raises(UsageError, match="weights"):
        Problem([1, 2], weights, [3])
