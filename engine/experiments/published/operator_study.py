"""What each rule-level operator adds to one classifier system (Fairley 6.3)."""

from collections.abc import Mapping

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import count, shown, tally
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import Figures
from saga.engine.experiments.measures import events
from saga.engine.experiments.published import example
from saga.engine.experiments.published.saga_runs import NO_TRIALS, TRIGGERED, Settings
from saga.engine.experiments.rule_runs import Runs
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

TRIALS, GAMES, WINS_IN_A_ROW = 40, 200, 10

# One plan, the basic bucket brigade, and the base operators from the first game on.
BASE: dict[str, Value] = {
    "plans": 1,
    "credit": "bba",
    "threshold": 0,
    "repair": False,
    **dict.fromkeys(("bid_tax", "p_go", "p_coup", "p_cv", "p_ir"), 0),
    **dict.fromkeys(TRIGGERED, False),
}
ADDITIONS: dict[str, Settings] = {
    "base": {},
    "COUPLING": {"p_coup": 0.9},
    "repair": {"repair": True},
    "triggered": dict.fromkeys(TRIGGERED, True),
    "generalisation": {"p_go": 0.9},
    "CONSTANT_TO_VARIABLE": {"p_cv": 0.1},
}
# Trials solved, and the mean number of games that they took: in Table 6.1, then in Table 6.2.
TABLES = {
    "base": ((12, 118.7), (22, 87.6)),
    "COUPLING": ((16, 88.2), (28, 107.6)),
    "repair": ((13, 92.0), (30, 74.3)),
    "triggered": ((13, 116.1), (31, 92.5)),
    "generalisation": ((13, 90.6), (15, 79.3)),
    "CONSTANT_TO_VARIABLE": ((12, 118.7), (38, 48.1)),
    "COUPLING + repair": ((17, 65.6), (22, 87.6)),
    "COUPLING + triggered + repair": ((22, 98.1), (29, 89.1)),
    "COUPLING + generalisation + repair": ((18, 97.2), (15, 81.0)),
}


def solved(run: Run, world: World) -> Figures:
    """Say whether ten games in a row were won, and after how many games."""
    streaks = np.convolve(run.progress["wins"], np.ones(WINS_IN_A_ROW), "valid")
    ends = np.flatnonzero(streaks == WINS_IN_A_ROW) + WINS_IN_A_ROW
    return {"solved": float(len(ends) > 0), "games_to_solve": ends[0] if len(ends) else None}


def _trials(operators: str, options: Settings, start: str = "", /, **changes: Value) -> Runs:
    version = "sighted" if options["sighted"] else "blind"
    parameters = BASE | NO_TRIALS | {"trial_cases": 1}
    for name in operators.split(" + "):
        parameters |= ADDITIONS[name]
    return Runs(
        "tanks-simple",
        measures=[solved, events],
        options={"wide_domains": not start, **options},
        learner="saga",
        parameters=parameters | changes,
        seeds=[example(start or f"tanks-simple-start-{version}")],
        episodes=GAMES + 1,  # a seed is always tried first, frozen
    )


def _table(sighted: bool, others: Mapping[str, Runs], counts: list[Claim], note: str) -> Experiment:
    version, claims = "sighted" if sighted else "blind", []
    for cell, both in TABLES.items():
        trials, games = both[sighted]
        agreement = count(cell, "solved", trials, TRIALS)
        claims.append(Claim(f"Solved: {cell}", f"{trials} of {TRIALS}", agreement))
        claims.append(Claim(f"Games to solve: {cell}", f"{games}", shown(cell, "games_to_solve")))
    claims += [Claim(f"Solved: {cell}", "", tally(cell, "solved")) for cell in others]
    return Experiment(
        f"operators-{version}",
        f"The rule-level operators, {version}",
        f"Fairley Table 6.{1 + sighted}",
        "One plan of six general rules plays tanks-simple for 200 games under the basic bucket "
        "brigade, with the base operators and each addition. Ten wins in a row solve the trial.",
        {cell: _trials(cell, {"sighted": sighted}) for cell in TABLES} | dict(others),
        claims + counts,
        [Plot("Share of games won", {cell: (cell, "win_curve") for cell in ("base", "repair")})],
        note,
        TRIALS,
    )


def _open_readings(sighted: bool) -> dict[str, Runs]:
    options: dict[str, Value] = {"sighted": sighted}
    return {
        "base, enemy runs out": _trials("base", options | {"enemy_runs_out": True}),
        "base, 20 moves": _trials("base", options | {"moves": 20}),
        "base, NO_MATCH copies": _trials("base", options, no_match_replaces=False),
        "base, p_uc=0.9": _trials("base", options, p_uc=0.9),
        "base, from rules that test no sensor": _trials("base", options, "tanks-simple"),
    }


def _events(cell: str, *names: str) -> list[Claim]:
    return [Claim(f"{name} events in a trial: {cell}", "", shown(cell, name)) for name in names]


_BLIND_NOTE = (
    "The thesis does not print its six rules. Ours are a reconstruction, chosen after "
    "screening several against the base rows, so agreement there is no independent evidence. "
    "The additions were not screened. Generalisation alone solves no trial, and the triggered "
    "operators do not give the published gain. The length of a game and the enemy's shells, "
    "which 6.3.1 leaves open, matter too."
)
_SIGHTED_NOTE = (
    "The thesis does not print its six rules. Ours are a reconstruction, chosen after "
    "screening several against the base rows, so agreement there is no independent evidence: "
    "from rules that test no sensor, few trials are solved. No addition gains as much as in "
    "the thesis. CONSTANT_TO_VARIABLE, its best, happens less than once a trial at P_CV = "
    "0.1."
)

EXPERIMENTS = (
    _table(False, _open_readings(False), _events("base", "UNCOUPLE", "ACTION_CHANGE"), _BLIND_NOTE),
    _table(
        True,
        _open_readings(True),
        _events("repair", "CONDITION_ADDING", "REDUCE_BOUNDS", "UNCOUPLE", "REPAIR")
        + _events("CONSTANT_TO_VARIABLE", "CONSTANT_TO_VARIABLE"),
        _SIGHTED_NOTE,
    ),
)
