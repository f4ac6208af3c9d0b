"""SAGA on Collision Avoidance (Fairley 6.5.5)."""

from saga.engine.experiments.agreement import tally, typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.published.saga_runs import TABLE_6_3, TOTAL_PERIOD, Settings, saga_runs

EPISODES = 5000
_MAPS = ("CA1", "CA2", "CA3")
_OPEN_READINGS: dict[str, tuple[int, Settings]] = {
    "p_na=0.5": (EPISODES, {"p_na": 0.5}),
    "period in total": (EPISODES, TOTAL_PERIOD),
    "50,000 episodes": (50_000, {}),
}


def _experiment(name: str, settings: str, parameters: Settings, note: str) -> Experiment:
    return Experiment(
        name,
        f"SAGA on Collision Avoidance, with the settings of {settings}",
        "Fairley 6.5.5",
        "Ten plans of 20 random rules learn each map for 5,000 episodes. The thesis does not say "
        "whether the changes of Table 6.3 were still in force, so both are run.",
        {cell: saga_runs(f"collision-{cell[-1]}", EPISODES, **parameters) for cell in _MAPS},
        [
            Claim("CA1: first win", "before 1,000", typical("CA1", "first_win", 0, 1000)),
            Claim("CA1: wins at the end", "up to 0.8", typical("CA1", "late_win_rate", 0.8)),
            Claim("CA2: first win", "3,000 to 4,500", typical("CA2", "first_win", 3000, 4500)),
            Claim("CA2: wins at the end", "about 0.6", typical("CA2", "late_win_rate", 0.6)),
            Claim("CA3: wins", "0", typical("CA3", "wins", 0)),
            Claim("CA3: payoff at the end", "1.6", typical("CA3", "late_payoff", 1.6)),
            *(Claim(f"{cell}: runs that ever win", "", tally(cell, "wins")) for cell in _MAPS[:2]),
        ],
        [Plot("Mean payoff", {cell: (cell, "payoff_curve") for cell in _MAPS})],
        note,
    )


_OPEN_CELLS = {
    f"{cell}, {reading}": saga_runs(f"collision-{cell[-1]}", episodes, **parameters)
    for reading, (episodes, parameters) in _OPEN_READINGS.items()
    for cell in (_MAPS if episodes > EPISODES else _MAPS[:2])
}

_NOTE = (
    "Most of our runs settle for spinning on the spot, which pays 1.5. The spinning rules act "
    "together on every move, so triggered CROSSOVER fills the plan with their children, and "
    "no other action is left to try. The thesis's one run is like the third of ours that find "
    "the route first.\n\n"
    "On CA3 both settle for lasting all 30 moves. The thesis's plans also took one step "
    "north."
)
_TABLE_NOTE = (
    "Without the triggered operators, plans keep more than one action, and more runs find a "
    "route. 6.5.5 says that its settings were those of the earlier problems, Hide and Seek "
    "among them, so its runs may have been these."
)

EXPERIMENTS = (
    _experiment("collision", "6.2", {}, _NOTE),
    _experiment("collision-table-6-3", "Table 6.3", TABLE_6_3, _TABLE_NOTE),
    Experiment(
        "collision-readings",
        "SAGA on Collision Avoidance: what hangs on the open readings",
        "Fairley 6.5.5",
        "One thing is changed at a time. With the period in total, it counts the episodes of all "
        "ten plans together.",
        _OPEN_CELLS,
        [Claim(f"Runs that ever win: {cell}", "", tally(cell, "wins")) for cell in _OPEN_CELLS],
    ),
)
