"""Every page's examples load, parse or run, and its links lead somewhere.

A page is one session in an empty folder. A file that it uses and does not make comes from
`SUPPLIES`; a command that needs any other, or is in `TOO_LONG`, is only parsed.
"""

import doctest
import re
import runpy
import shlex
import sys
import tomllib
from importlib.resources import files
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

from saga.engine import learn, load_plan, read_plan
from saga.grammar import parse
from saga.resources import examples
from saga_gui.cli import main
from saga_gui.cli.commands import COMMANDS, _main_parser, command_parser

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^(?:\$ |.*&& )?(?:\.venv/bin/)?saga(?: (.*))?$", re.MULTILINE)
FILE = r"[\w./-]+\.(?:rules|saga|csv|json|py|toml|txt)\b"

TOO_LONG = {"demo", "sweep", "rerun", "tune", "reproduce", "--seeds"}
EPISODES, PYTHON_EPISODES = 20_000, 300  # for a run that is given no length


def _seed(name):
    Path(name).write_text(examples()["clp1-half-right"], "utf-8")


def _run(name):
    learn("clp1", learner="saga", episodes=300, out=name)


def _table(name):
    Path(name).write_bytes((files("saga.resources") / "examples" / "ferry.csv").read_bytes())


SUPPLIES = {
    **dict.fromkeys(["plan.rules", "seed.rules", "my-seed.rules", "mine.rules"], _seed),
    **dict.fromkeys(["first.saga", "old.saga"], _run),
    **dict.fromkeys(["ferry.csv", "data.csv", "june.csv", "new.csv"], _table),
}


class Block(NamedTuple):
    language: str
    text: str


def blocks(page):
    found = FENCED.findall(page.read_text("utf-8"))
    return [Block(language, dedent(text)) for language, text in found]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def commands(block):
    """Yield each command's arguments, and the text from it to the next."""
    _, *pieces = COMMAND.split(block.text.replace("\\\n", " "))
    for line, after in zip(pieces[::2], pieces[1::2], strict=True):
        yield shlex.split(re.split(r"(?:^| )[|>#] ", line or "")[0]), after.removeprefix("\n")


def supply(text):
    """Make the files that a text reads, and say whether they are all there."""
    written = re.findall(rf'(?:-o |--out |out="|new-world )({FILE})', text)
    read = set(re.findall(FILE, text)) - set(written)
    for name in read & SUPPLIES.keys():
        if not Path(name).exists():
            SUPPLIES[name](name)
    return all(Path(name).exists() for name in read)


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("policy", None)  # each page exports its own


@every_page
def test_rules_and_settings_load(page):
    for language, text in blocks(page):
        if language == "toml":
            tomllib.loads(text)
        elif language == "json" and "saga-plan" in text:
            Path("plan.json").write_text(text, "utf-8")
            load_plan("plan.json")
        elif language not in ("", "rules") or "..." in text:
            continue
        elif re.search(r"^world \S", text, re.MULTILINE):
            supply(text)
            read_plan(text, name=page.name)
        elif re.match(r"(#.*\n)*([\w ]+: +)?(IF|select|tag) ", text):
            assert parse(text).problems == (), text


@every_page
def test_commands_parse(page):
    for block in blocks(page):
        for words, _ in commands(block):
            if words and words[0] in COMMANDS:
                # An ellipsis stands for whatever the reader wants there.
                given = ["key=value" if word == "..." else word for word in words[1:]]
                command_parser(words[0]).parse_intermixed_args(given)
            else:
                opened = _main_parser().parse_args(words).file
                assert opened is None or opened.suffix, f"There is no command {opened}."
    for name, rest in re.findall(r"`saga ([a-z][a-z-]*)((?: [^`]*)?)`", prose(page)):
        manual = command_parser(name).format_help()
        assert [
            flag for flag in re.findall(r" (--?[a-z][a-z-]*)", rest) if flag not in manual
        ] == []


@every_page
def test_examples_run_and_print_what_the_page_says(page, capsys):
    names = {}
    for number, block in enumerate(blocks(page)):
        if block.language == "pycon":
            supply(block.text)
            session = doctest.DocTestParser().get_doctest(block.text, names, page.name, None, 0)
            runner, report = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS), []
            assert not runner.run(session, out=report.append, clear_globs=False).failed, report[0]
            names = session.globs
        elif block.language == "python":
            supply(block.text)
            Path(f"example_{number}.py").write_text(block.text, "utf-8")
            names = runpy.run_path(f"example_{number}.py", names)
        else:
            for words, printed in commands(block):
                carry_out(words, printed if block.language == "console" else None, capsys)


def carry_out(words, printed, capsys):
    line = " ".join(words)
    if not words or words[0] not in COMMANDS or TOO_LONG & set(words) or not supply(line):
        return
    if words[0] == "run" and printed is None and "--episodes" not in words:
        episodes = PYTHON_EPISODES if re.search(r"gym:|\.py", line) else EPISODES
        words = [*words, "--episodes", str(episodes)]
    capsys.readouterr()
    code = main(words)
    out, err = capsys.readouterr()
    assert code == 0, f"saga {line}\n{out}{err}"
    if printed is not None:
        same = doctest.OutputChecker().check_output(printed, out, doctest.ELLIPSIS)
        assert same, f"saga {line}\n{out}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name}" not in readme] == []
