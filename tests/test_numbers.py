import pytest

from saga.engine.common.numbers import estimate_text, number_text, percent_text


@pytest.mark.parametrize(
    ("value", "text"),
    [(16750.3, "16,750"), (0.8, "0.8"), (100.0, "100"), (-1e-20, "0"), (6.8321e-6, "0.000006832")],
)
def test_a_number_has_no_exponent_and_no_idle_zeros(value, text):
    assert number_text(value) == text


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (838.217, 12.3, "838 ± 12"),
        (148688.4, 2569.2, "148,700 ± 2,600"),
        (-811.3, 143.0, "-810 ± 140"),
        (838.217, 4.4, "838 ± 4"),
        (54.013, 1.26, "54.0 ± 1.3"),
        (0.06123, 0.0049, "0.061 ± 0.005"),
        (1.35, 0, "1.35"),
    ],
)
def test_a_mean_ends_where_its_doubt_begins(value, error, text):
    assert estimate_text(value, (value - error, value + error)) == text


def test_only_all_and_none_read_as_100_and_0_percent():
    assert percent_text(0.54, (0.51, 0.57)) == "54%"
    assert percent_text(0.987, (0.98, 0.994)) == "98.7%"
    assert [percent_text(share) for share in (1, 0.9996, 0.0004, 0)] == [
        "100%",
        "99.96%",
        "0.04%",
        "0%",
    ]
