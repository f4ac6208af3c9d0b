from pathlib import Path

import saga.engine

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "python.md").read_text("utf-8")


def test_the_manual_names_the_whole_api():
    assert [name for name in saga.engine.__all__ if f"`{name}" not in PAGE] == []
