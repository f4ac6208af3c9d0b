import doctest
from pathlib import Path

import saga.engine

DOCS = Path(__file__).parents[1] / "docs"
PAGE = (DOCS / "python.md").read_text("utf-8")


def test_the_manuals_examples_print_what_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert (failed, attempted > 20) == (0, True)


def test_the_debugging_example_prints_what_it_says():
    page = (DOCS / "debugging.md").read_text("utf-8").replace("```", "")
    session = doctest.DocTestParser().get_doctest(page, {}, "debugging.md", None, 0)
    assert doctest.DocTestRunner().run(session) == (0, 8)


def test_the_manual_names_the_whole_api():
    assert [name for name in saga.engine.__all__ if f"`{name}" not in PAGE] == []
