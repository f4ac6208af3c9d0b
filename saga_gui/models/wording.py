"""Sentences about a run that more than one view says."""

import re
from difflib import SequenceMatcher

from saga.engine import Run, Score
from saga.engine.analysis import wording
from saga.engine.analysis.outcome import against_text, players_text
from saga.engine.analysis.wording import ENDING_TEXTS
from saga.engine.api import CHAMPION_PLAN, ChampionRow, Status
from saga.engine.common.numbers import estimate_text, number_text, percent_text
from saga.engine.common.plurals import counted
from saga.engine.common.settings import as_text
from saga_gui.models.evolve.breakpoints import break_text
from saga_gui.models.evolve.browser import Browser
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.work.runner import Activity, Runner

_PIECE = re.compile(r"\([^()]*\)|\S+")
_BUSY = {
    Activity.STARTING: "Starting…",
    Activity.COMPILING: "Compiling the engine. This takes about a minute, and happens once.",
    Activity.WORKING: "Simulating from the last checkpoint…",
    Activity.STOPPING: "Stopping…",
}


def plan_name(plan: int) -> str:
    return "Best plan" if plan == CHAMPION_PLAN else f"Plan {plan + 1}"


def side_name(run: Run) -> str:
    """Give the words that go before a plan's name, where both sides learn."""
    return f"{run.side.upper()}'s " * (len(run.sides) > 1)


def followed_plan_name(browser: Browser) -> str:
    if browser.run and browser.run.plans == 1:
        return "the plan"
    name = plan_name(browser.followed_plan).lower()
    copied = browser.selection.plan == CHAMPION_PLAN and browser.run and browser.run.plans > 1
    return f"{name}, from which the best plan came" if copied else name


def score_text(score: Score) -> str:
    """Give a score's digits only as far as their intervals support them."""
    parts = [f"mean payoff {estimate_text(score.mean_payoff, score.payoff_interval)}"]
    if score.win_rate is not None:
        parts.insert(0, f"wins {percent_text(score.win_rate, score.win_interval)}")
    return ", ".join(parts) + "".join(wording.score_text(score).partition(", over ")[1:])


def held_out_text(score: Score, refitted: bool) -> str:
    rest = wording.held_out_text(score, refitted).partition(" right")[1:]
    return percent_text(score.win_rate or 0, score.win_interval) + "".join(rest)


def thinned_after(run: Run) -> int | None:
    """Give the episode after which the history has gaps, if it has any."""
    return run.status.whole_until if run.status.episodes > run.status.whole_until else None


def _trial_result(run: Run, champion: ChampionRow) -> str:
    payoff = f"mean payoff {number_text(champion.payoff / max(champion.cases, 1))}"
    if not run.setup.has_wins:
        return f"{payoff} in {counted(champion.cases, 'trial episode')}"
    return f"won {champion.wins:,} of {counted(champion.cases, 'trial episode')}, {payoff}"


def best_result(run: Run, champion: ChampionRow) -> str:
    """The figures that a plan was chosen on flatter it, so give fresh ones if there are any."""
    if run.score and champion.episode == run.champions[-1].episode:
        if run.held_out:
            held_out = held_out_text(run.score, bool(run.status.refit_at))
            return f"on held-out rows, {held_out.removesuffix('.')}"
        return score_text(run.score) + against_text(run)
    return _trial_result(run, champion) + against_text(run)


def queue_text(queries: QueryQueue) -> str:
    compiling = " Compiling the engine first, which happens once." * queries.compiling
    return f"{queries.doing}…{compiling}"


def _totals(status: Status) -> str:
    return f"{counted(status.episodes, 'episode')} in {status.learn_seconds:.1f} s"


def activity_text(runner: Runner, run: Run | None) -> str:
    """Say what is going on or, if nothing is, how the open run stands."""
    if runner.activity in _BUSY:
        return _BUSY[runner.activity]
    if runner.halted_by and runner.activity is Activity.PAUSED and runner.status:
        event = break_text(runner.halted_by, run)
        return f"Paused at a breakpoint, in episode {runner.status.episodes:,}: {event}."
    if runner.busy and runner.status:
        return f"{runner.activity.name.capitalize()}: {_totals(runner.status)}."
    if run is None:
        return "Ready. Press Run (F5) to learn."
    if ending := ENDING_TEXTS.get(run.status.ending or ""):
        return f"Stopped by itself after {_totals(run.status)}: {ending}."
    state = "Finished" if run.status.finished else "Stopped"
    return f"{state}: {_totals(run.status)}." + " Continue (F7) goes on." * (state == "Stopped")


def setup_text(run: Run) -> str:
    setup = run.setup
    start = counted(len(run.seed_rules), "written rule") if run.seed_rules else "nothing"
    world = " ".join([setup.world, *(f"{k}={as_text(v)}" for k, v in setup.options.items())])
    players = f"; {players_text(run)}" if setup.seats > 1 else ""
    return f"{setup.learner} on {world}, from {start}, random seed {setup.seed}{players}."


def differences(before: str, after: str) -> list[tuple[str, str]]:
    """Cut two rules into pairs of stretches, equal or not. A tuple is never cut."""
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(" ".join(old[i:j]), " ".join(new[k:m])) for _, i, j, k, m in steps]
