import pytest

from saga.engine.common.settings import Setting, SettingError, as_text, changed, settle

TABLE = (
    Setting("plan_size", 20, "", 1, 100),
    Setting("tax", 0.5, "", 0, 1),
    Setting("repair", True, ""),
    Setting("critic", "subgoals", "", choices=("subgoals", "win")),
)


def test_text_is_read_by_the_type_of_the_default():
    values = settle(TABLE, {"Plan Size": "1e1", "repair": "OFF", "critic": "Win"}, "It", "option")
    assert values == {"plan_size": 10, "tax": 0.5, "repair": False, "critic": "win"}
    assert isinstance(values["plan_size"], int)
    assert "tax" not in changed(TABLE, values)


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        ("plan_size", "2.5", "a whole number from 1 to 100"),
        ("plan_size", 0, "a whole number from 1 to 100"),
        ("tax", "nan", "a number from 0 to 1"),
        ("tax", "0,5", "a number from 0 to 1"),
        ("repair", "2", "true or false"),
        ("critic", "kind", "subgoals or win"),
        ("taxx", "0", 'Did you mean "tax"'),
    ],
)
def test_a_wrong_setting_says_what_is_allowed(key, value, advice):
    with pytest.raises(SettingError, match=advice) as raised:
        settle(TABLE, {key: value}, "It", "option")
    assert raised.value.key == key


@pytest.mark.parametrize(
    ("value", "text"), [(3.0, "3"), (-0.0, "0"), (0.1 + 0.2, "0.30000000000000004"), (True, "true")]
)
def test_values_are_spelled_exactly_and_briefly(value, text):
    assert as_text(value) == text
