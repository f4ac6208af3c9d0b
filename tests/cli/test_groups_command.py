import json
import shutil
from pathlib import Path

import pytest

from saga.engine import load_plan
from saga.resources import example_world


def test_a_run_and_a_plan_are_listed_with_their_activations(saga):
    assert "\n  0100 (rising)  1 " in saga("groups winner.rules --by tag --all").out
    found = json.loads(saga("groups winner.rules aiming --by group --episodes 7 --json").out)
    assert [each["places"] for each in found["groups"]] == [[1, 2]]
    assert {"source": None, "target": "aiming", "times": 7, "awaited": 7} in found["activations"]
    assert "Activations in 200" in saga("groups kept.saga --by ancestor --plan 1 --episode 9").out


def test_a_file_is_steered_in_place_and_keeps_its_line_ends(saga):
    before = Path("winner.rules").read_bytes().replace(b"\n", b"\r\n")
    Path("winner.rules").write_bytes(before)
    assert saga("groups winner.rules fire --by action --lock -o winner.rules").code == 0
    assert [r.label for r in load_plan("winner.rules")[0].rules if r.locked] == ["strike"]
    saga("groups winner.rules fire --by action --unlock -o winner.rules")
    assert Path("winner.rules").read_bytes() == before


def test_a_plan_written_to_another_folder_still_finds_its_world(saga):
    for kind, text in zip(("py", "rules"), example_world("tram"), strict=True):
        Path(f"tram.{kind}").write_text(text, "utf-8")
    Path("sub").mkdir()
    for how in "--name all", "--export rules":
        assert saga(f"groups tram.rules #### {how} --trust -o sub/g.rules").code == 0
        assert load_plan("sub/g.rules", trust=True)[0].rules


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("winner.rules --lock", "Give the group"),
        ("winner.rules 0000", "No rule is in the group"),
        ("winner.rules --by colour", "no grouping"),
        ("winner.rules --plan 2", "Only a run"),
        ("winner.rules start --export rules -o winner.rules", "no output replaces it"),
        ("winner.rules start --off -o kept.saga", "names a run file"),
    ],
)
def test_a_mistake_gets_one_message_and_costs_no_file(saga, line, message):
    shutil.copy("winner.rules", "copy")
    done = saga(f"groups {line}")
    assert (done.code, done.out) == (2, "")
    assert message in done.err
    assert Path("winner.rules").read_text() == Path("copy").read_text()
