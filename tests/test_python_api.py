import doctest
from pathlib import Path

import saga.engine

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text("utf-8")


def test_the_manuals_examples_print_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert (failed, attempted > 20) == (0, True)


def test_the_manual_names_the_whole_api():
    assert [name for name in saga.engine.__all__ if f"`{name}" not in PAGE] == []
