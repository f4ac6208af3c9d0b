import pytest

from saga.engine.rules.loading import check_text
from saga.grammar import format_text
from saga.resources import examples


@pytest.mark.parametrize("name", examples())
def test_an_example_is_sound_and_tidy(name):
    text = examples()[name]
    checked = check_text(text)
    assert checked.problems == []
    assert name.startswith(checked.world.name)
    assert format_text(text) == text
