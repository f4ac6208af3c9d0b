"""docs/saga.md says what the code does."""

from pathlib import Path

from saga.engine.common.settings import as_text
from saga.engine.learners.saga.parameters import NUMBERS, SWITCHES

DOCS = Path(__file__).parents[2] / "docs"


def test_every_parameter_and_operator_is_listed():
    page = (DOCS / "saga.md").read_text("utf-8").replace(" †", "")
    expected = [f"| `{each.name}` | {as_text(each.default)} |" for each in NUMBERS]
    assert [text for text in expected + [each.name for each in SWITCHES] if text not in page] == []
