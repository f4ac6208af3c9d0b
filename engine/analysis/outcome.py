"""How a run came out, in the rows that the command line, the window and Python all show."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from saga.engine.analysis.accuracy import accuracy_rows
from saga.engine.analysis.wording import ENDING_TEXTS, held_out_text, mix_text, score_text
from saga.engine.catalogue import parts
from saga.engine.common.numbers import number_text, percent_text
from saga.engine.common.plurals import counted
from saga.engine.common.settings import as_text
from saga.engine.common.sides import other_side
from saga.engine.history.description import TEACHER
from saga.engine.runs.reader import Run


def run_rows(run: Run) -> list[tuple[str, str]]:
    status, setup = run.status, run.setup
    rows = [
        ("Run", f"{run.path} ({_world(run)}, learner {setup.learner}, random seed {setup.seed})"),
        *[("Players", players_text(run))] * (setup.seats > 1),
        ("Episodes", f"{status.episodes:,}, of which {status.trial_episodes:,} in trials"),
        ("Moves", f"{status.moves:,} in {status.learn_seconds:.2f} s"),
        *(row for side in run.sides for row in _result_rows(run.of_side(side))),
    ]
    rows += param_rows(run) + teacher_rows(run)
    if status.ending:
        rows.append(("Stopped", f"by itself: {ENDING_TEXTS[status.ending]}"))
    return rows + [("Note", note) for note in setup.notes]


def param_rows(run: Run) -> list[tuple[str, str]]:
    """Give each param that can be tuned, before and after."""
    before = run.seeds[0].params if run.seeds else {}
    after = run.best_plan().params if before else {}
    return [
        (f"Param {name}", f"{as_text(param.value)} -> {as_text(after[name].value)}")
        for name, param in before.items()
        if param.range and name in after
    ]


def teacher_rows(run: Run) -> list[tuple[str, str]]:
    """Say how the plan that was fitted to a teacher agrees with it, and where not."""
    if not (lesson := run.latest(TEACHER)):
        return []
    moves = counted(lesson["moves"], "fresh move")
    said = f"the rules fitted to it agreed on {percent_text(lesson['agreement'])} of {moves}"
    return [("Teacher", said), *(("", each) for each in lesson["differences"])]


def run_figures(run: Run) -> dict[str, Any]:
    """Give what `saga run --json` prints."""
    status, setup, rival = run.status, run.setup, run.rival
    what = {"run": str(run.path), "world": _world(run), "learner": setup.learner}
    whole = {"seed": setup.seed, "finished": status.finished, "notes": setup.notes}
    whole |= {"teacher": run.latest(TEACHER)}
    second = {"b": _result(rival) | dict(status.b) if rival else None}
    return what | _result(run) | whole | asdict(status) | second


def _world(run: Run) -> str:
    return parts(run.setup.world).written_in(Path())


def _trial(run: Run) -> dict[str, Any] | None:
    """Give the best plan's score on the cases by which it was chosen."""
    if not len(run.champions):
        return None
    best = run.champions[-1]
    cases = max(int(best.cases), 1)  # a seed may be the best without any trial
    return {
        "found_at": int(best.episode),
        "episodes": int(best.cases),
        "win_rate": float(best.wins / cases) if run.setup.has_wins else None,
        "mean_payoff": float(best.payoff / cases),
    }


def _result(run: Run) -> dict[str, Any]:
    rules = len(best.rules) if (best := run.best()) else 0
    scores: dict[str, object] = {"trial": _trial(run), "score": run.score and asdict(run.score)}
    scores |= run.held_out.figures if run.held_out else {}
    return {"rules": rules, **scores, "overridden": [asdict(each) for each in run.overridden]}


def _result_rows(run: Run) -> list[tuple[str, str]]:
    """Say how one side did."""
    status, setup, best, trial = run.status, run.setup, run.best(), _trial(run)
    plan = counted(len(best.rules) if best else 0, "rule")
    if trial:
        plan += f", found at episode {trial['found_at']:,}"
    rows = [*[("Wins", f"{status.wins:,} while learning")] * setup.has_wins, ("Best plan", plan)]
    if run.score and run.held_out:
        rows.append(("Held out", held_out_text(run.score, bool(status.refit_at))))
        rows += accuracy_rows(run.held_out)
    elif run.score:
        rows.append(("Its score", score_text(run.score) + against_text(run)))
    elif trial and trial["episodes"]:
        wins = f"wins {percent_text(trial['win_rate'])}, " if setup.has_wins else ""
        cases = counted(trial["episodes"], "case") + against_text(run)
        payoff = number_text(trial["mean_payoff"])
        rows.append(("Its trial", f"{wins}mean payoff {payoff}, on {cases}"))
    rows += [("Overrode", str(each)) for each in run.overridden]
    if run.plays_a_mix and best:
        rows.append(("On-line", mix_text(run, best)))
    return [(f"{run.side.upper()}: {name.lower()}", t) for name, t in rows] if run.rival else rows


def players_text(run: Run) -> str:
    if len(run.sides) > 1:
        eras = f", for {counted(len(run.status.eras), 'era')}" * bool(run.status.eras)
        return f"sides A and B both learn{eras}"
    fixed = run.opponent()
    opponent = "the same mix" if run.plays_a_mix and not fixed else "the world"
    if fixed and fixed.rules:
        opponent = f"a fixed plan of {counted(len(fixed.rules), 'rule')}"
    return f"side {run.side.upper()} learns, and {opponent} plays {other_side(run.side).upper()}"


def against_text(run: Run) -> str:
    """Say whom a run's best plan was measured against, to follow its score."""
    if len(run.sides) == 1:
        return ""
    other = other_side(run.side).upper()
    return f", against {other}'s {'hall of fame' if run.score else 'plan in top form'}"
