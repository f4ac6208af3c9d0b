"""Results as Python and Jupyter show them."""

import ast
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from saga.engine import Run, SagaError, UsageError, Watcher, learn, open_window, read_plan
from saga.engine.experiments import sweep

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "tests" / "runs" / "format_1"
SHORT = {"learner": "saga", "episodes": 50}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_manuals_notebook_runs_and_every_cell_shows_something():
    cells, names, shown = json.loads((ROOT / "docs/tour.ipynb").read_bytes())["cells"], {}, []
    for source in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
        *statements, last = map(ast.unparse, ast.parse(source).body)
        exec("\n".join(statements), names)
        shown.append(eval(last, names)._repr_html_())
    plan, before, run, after, compared, curves, events = shown
    assert "world clp1" in plan
    wins = [float(re.search(r"Wins ([\d.]+)%", score)[1]) for score in (before, after)]
    assert wins[0] < wins[1] == 100
    assert '<td style="text-align:left">Difference</td>' in compared
    assert (run.count("<svg"), curves.count("<svg")) == (1, 2)
    assert "<th>operator</th>" in events


def test_a_plan_prints_as_a_file_that_loads_back():
    plan = Run(KEPT / "run.saga").best_plan()
    assert f"{plan}\n" == (KEPT / "best.rules").read_text("utf-8")
    assert read_plan(str(shorter := replace(plan, rules=plan.rules[:1])))[0].rules[0].says == (
        shorter.rules[0].says
    )


def test_a_users_text_stays_text():
    plan, _ = read_plan("# <script>x</script>\nworld clp1\nIF THEN (fire, TRUE)")
    assert "&lt;script&gt;" in plan._repr_html_()


def test_a_frame_has_the_runs_own_numbers():
    run = Run(KEPT / "run.saga")
    progress = run.frame()
    assert progress["episodes"].sum() == run.status.episodes - run.status.trial_episodes
    assert set(run.frame("events", operator="seed")["operator"]) == {"SEED"}
    assert re.search(r"^Episodes +300, of which", str(run), re.MULTILINE)


def test_learning_shows_its_progress_in_a_notebook_unless_it_has_a_watcher(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    learn("clp1", traced=False, **SHORT)
    assert "50 episodes" in capsys.readouterr().err
    learn("clp1", traced=False, watcher=Watcher(), **SHORT)
    assert capsys.readouterr() == ("", "")


def test_a_sweep_explains_seeds_and_shows_its_results():
    with pytest.raises(UsageError, match="For 20 random seeds, give repeats=20"):
        sweep("clp1", seeds=20)
    with ThreadPoolExecutor(1) as executor:
        here = {"executor": executor, "eval_episodes": 1, "repeats": 2}
        results = sweep("clp1", vary={"p_na": [0.1, 0.5]}, **here, **SHORT)
    assert list(results.frame()["p_na"]) == [0.1, 0.1, 0.5, 0.5]
    assert str(results).startswith("A sweep of clp1\n\nIn the final score")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_window_that_cannot_open_says_why(monkeypatch):
    monkeypatch.setattr("saga.engine.notebook.handing_over.START_SECONDS", 120)
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(SagaError, match="There is no display"):
        open_window(Run(KEPT / "run.saga"))
