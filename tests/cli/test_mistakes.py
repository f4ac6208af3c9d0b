"""Each mistake gets one line and the right exit code, and changes no file."""

from pathlib import Path

import pytest

WRONG_CALLS = {
    "rn clp1": 'Did you mean "run"?',
    "new_world": 'Did you mean "new-world"?',
    "--fast": "unrecognized arguments",
    "run": "WORLD",
    "run clp2": 'Did you mean "clp1"?',
    "run clp2 --from winner.rules": 'no world "clp2"',
    "run data.csv": 'Did you mean "table:data.csv"?',
    "run winner.rules": "--from winner.rules",
    "inspect kept.saga": "progress|strengths|events|groups",
    "run clp1 --learner sage": 'Did you mean "saga"?',
    "run clp1 -w critic": "KEY=VALUE",
    "run clp1 -w mud=1,1": 'clp1 has no option "mud"',
    "run clp1 --learner saga -p plan=3": 'Did you mean "plans"?',
    "run clp1 --learner saga -p plans=0": "from 1 to 1000",
    "run clp1 --learner saga -p p_na=nan": "from 0 to 1",
    "run clp1 --episodes 0": "episodes must be from 1",
    "run clp1 --episodes 1.5": "whole number",
    "run clp1 --episodes 1e999999999": "whole number",
    "run clp1 --episodes nan": "whole number",
    "run clp1 --seconds inf": "above 0",
    "run clp1 --seconds soon": "--seconds",
    "run clp1 --seed -1": "The seed must be",
    "run clp1 --epi 5": "unrecognized arguments",
    "run clp1 --out kept.saga": "--force",
    "run clp1 --out . --force": "is a folder",
    "resume kept.saga --episodes 5": "already has 300 episodes",
    "eval winner.rules --episodes 0": "at least one episode",
    "eval winner.rules --world clp2": 'no world "clp2"',
    "eval winner.rules -w critic=kind": "critic must be",
    "eval winner.rules --opponent winner.rules": "takes no opponent",
    "check winner.rules --world clp2": 'no world "clp2"',
    "export kept.saga --format pdf": 'no format "pdf"',
    "inspect kept.saga strength": 'Did you mean "strengths"?',
    "worlds colision-3": 'Did you mean "collision-3"?',
    "worlds -w critic=win": "needs the name of a world",
    "learners nobody": 'no learner "nobody"',
}

WRONG_FILES = {
    "missing.rules": "missing.rules: ",
    "cut.saga": "cut.saga: this run file is damaged or cut short",
    "resume cut.saga": "cut.saga: this run file is damaged or cut short",
    "export cut.saga": "cut.saga: this run file is damaged or cut short",
    "eval cut.saga": "cut.saga: this run file is damaged or cut short",
    "resume winner.rules": "winner.rules: this is not a SAGA run file",
    "inspect missing.saga events": "missing.saga: cannot read",
    "inspect . events": ".: cannot read",
    "fmt kept.saga": "kept.saga: error: This is a run.",
    "eval .": ".: error: Cannot read",
    "eval option.rules": 'option.rules:1:12: error: clp1 has no option "mud"',
    "run clp1 --from option.rules": 'option.rules:1:12: error: clp1 has no option "mud"',
    "eval world.rules": 'world.rules:1:7: error: There is no world "clp2"',
    "eval empty.rules": "empty.rules:1:1: error: This file names no world",
    "run clp1 --from missing.rules": "missing.rules: ",
    "run clp1 --out nowhere/run.saga": f"{Path('nowhere/run.saga')}: cannot write",
    "export kept.saga -o nowhere/best.rules": f"{Path('nowhere/best.rules')}: error: Cannot write",
}


@pytest.fixture(autouse=True)
def _nothing_changes(folder):
    Path("cut.saga").write_bytes(Path("kept.saga").read_bytes()[:9000])
    Path("option.rules").write_text("world clp1 mud=1\n")
    Path("world.rules").write_text("world clp2\n")
    Path("empty.rules").touch()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    yield
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("line", WRONG_CALLS)
def test_a_wrong_call_exits_2(saga, line):
    code, out, err = saga(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert WRONG_CALLS[line] in err


@pytest.mark.parametrize("line", WRONG_FILES)
def test_a_wrong_file_exits_1(saga, line):
    code, out, err = saga(line)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(WRONG_FILES[line])


@pytest.mark.parametrize("command", ["eval", "export", "run clp1 --json --from"])
def test_every_error_of_a_plan_is_shown_as_check_shows_it(saga, command):
    assert saga(f"{command} bad.rules") == (1, "", saga("check bad.rules").out)
