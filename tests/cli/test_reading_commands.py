"""The commands that play no episode."""

import csv
import re
import shlex
from pathlib import Path

import pytest

from saga.engine import Run, load_plan
from saga.engine.catalogue import WORLDS, make_world
from saga.engine.learners import LEARNERS
from saga.engine.runs.tables import VIEWS
from saga_gui.cli.commands import COMMANDS, command_parser, find_command
from saga_gui.cli.terminal import print_json

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_is_listed_documented_and_has_examples_that_parse(saga, name):
    assert f"\n  {name} " in saga("--help").out
    code, text, _ = saga(f"{name} --help")
    assert code == 0
    assert f"saga {name}" in MANUAL
    assert [flag for flag in re.findall(r"\[(-[\w-]+)", text) if flag not in MANUAL] == []
    for example in find_command(name).examples:
        assert example in text
        command_parser(name).parse_intermixed_args(shlex.split(example)[2:])


def test_help_may_be_asked_for_as_a_command(saga):
    assert (saga("help"), saga("help run")) == (saga("--help"), saga("run --help"))


def test_the_version_is_shown(saga):
    assert re.fullmatch(r"SAGA Workbench \d+\.\d+\S*\n", saga("--version").out)


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_is_described_whole(saga, name):
    world, text = make_world(name), saga(f"worlds {name}").out
    assert name in saga("worlds").out
    for part in *world.schema.sensors, *world.schema.actions, *world.option_table:
        assert f"\n  {part.name}" in text


@pytest.mark.parametrize("name", LEARNERS)
def test_each_parameter_has_its_meaning_and_range(saga, name):
    text = " ".join(saga(f"learners {name}").out.split())
    assert name in saga("learners").out
    for parameter in LEARNERS[name].parameters:
        assert f" {parameter.name}=" in text
        assert f"{parameter.meaning} ({parameter.allowed})" in text


def test_check_reports_every_problem_of_every_file(saga):
    code, out, err = saga("check missing.rules bad.rules winner.rules")
    places = [line.split(" error: ")[0] for line in out.splitlines()]
    assert (code, places) == (1, ["missing.rules:", "bad.rules:2:5:", "bad.rules:3:9:"])
    assert err.startswith("winner.rules: ")
    assert saga("check winner.rules")[:2] == (0, "")


def test_check_takes_a_world_and_keeps_the_files_own_options(saga):
    rule = "IF (range, 9, 10) THEN (fire, TRUE)\n"
    Path("bare.rules").write_text(rule)
    Path("own.rules").write_text(f"world clp1 sense_range=true\n{rule}")
    assert "names no world" in saga("check bare.rules").out
    assert saga("check bare.rules --world clp1").code == 1
    assert saga("check bare.rules --world clp1 -w sense_range=true").code == 0
    assert saga("check own.rules --world clp1").code == 0
    assert saga("check own.rules -w sense_range=false").code == 1


def test_fmt_keeps_comments_and_line_ends_and_spares_a_broken_file(saga):
    messy = "\ufeffworld  clp1\r\n# déjà\r\nIF(Internal,1111)THEN(fire,TRUE)".encode()
    tidy = "\ufeffworld clp1\r\n# déjà\r\nIF (Internal, 1111) THEN (fire, TRUE)\r\n".encode()
    path, broken = Path("messy.rules"), Path("bad.rules").read_bytes()
    path.write_bytes(messy)
    assert (saga("fmt --check messy.rules").code, path.read_bytes()) == (1, messy)
    code, _, err = saga("fmt bad.rules messy.rules")
    assert (code, path.read_bytes(), Path("bad.rules").read_bytes()) == (1, tidy, broken)
    assert err.startswith("bad.rules:3:9: error: ")
    assert saga("fmt --check messy.rules") == (0, "", "")


def test_an_export_loads_back_and_exports_the_same(saga):
    assert saga("export kept.saga -o best.rules") == (0, "", "")
    text = Path("best.rules").read_text("utf-8")
    assert saga("export kept.saga") == saga("export best.rules --format rules") == (0, text, "")
    assert (saga("export kept.saga -o -").out, Path("-").exists()) == (text, False)
    assert len(load_plan("best.rules")[0].rules) == len(Run("kept.saga").best_plan().rules)


@pytest.mark.parametrize(
    "line", ["kept.saga -o ./kept.saga", "winner.rules -o run.db", "winner.rules -o winner.rules"]
)
def test_an_export_overwrites_neither_a_run_nor_its_source(saga, folder, line):
    Path("run.db").write_bytes(Path("kept.saga").read_bytes())
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert saga(f"export {line}").code == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("view", VIEWS)
def test_inspect_prints_only_csv(saga, view):
    code, out, err = saga(f"inspect kept.saga {view} --plan 2")
    header, *rows = csv.reader(out.splitlines())
    assert (code, err, header[:2]) == (0, "", ["episode", "plan"])
    assert {(len(row), row[1]) for row in rows} == {(len(header), "2")}


def test_json_has_no_infinity(capsys):
    print_json({"payoff": float("inf")})
    assert capsys.readouterr().out.split() == ["{", '"payoff":', "null", "}"]
