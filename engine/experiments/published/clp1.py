"""SAGA on CLP1 (Fairley 6.4.2 to 6.4.5)."""

from functools import partial

from saga.engine.experiments.agreement import between, exceeds, shown, tally, typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.published.saga_runs import TOTAL_PERIOD, saga_runs

_clp1 = partial(saga_runs, "clp1", 10_000)

_METHOD = "Ten plans of 20 random rules learn for 10,000 episodes, and their wins are counted."
_SUBGOALS = {"sub-goals": _clp1()}
_OPEN_READINGS = {
    "p_na=0.5": _clp1(p_na=0.5),
    "NO_MATCH copies": _clp1(no_match_replaces=False),
    "no repair": _clp1(repair=False),
    "period in total": _clp1(**TOTAL_PERIOD),
}


def _wins(what: str, cell: str, published: int) -> Claim:
    return Claim(f"Wins {what}", str(published), typical(cell, "wins", published))


def _fewer(what: str, cell: str) -> Claim:
    return Claim(f"{what} costs wins", "yes", exceeds("sub-goals", cell, "wins"))


def _payoffs(*cells: str) -> list[Plot]:
    return [Plot("Mean payoff", {cell: (cell, "payoff_curve") for cell in cells})]


EXPERIMENTS = (
    Experiment(
        "clp1-simple",
        "SAGA on CLP1, with a simple critic",
        "Fairley 6.4.2",
        f"{_METHOD} A win pays 20 and a draw 10; then only a win pays, 100.",
        {"simple": _clp1({"critic": "simple"}), "wins only": _clp1({"critic": "win"})},
        [
            _wins("when a draw pays", "simple", 0),
            Claim(
                "Mean payoff in the last 500 episodes",
                "10: every game is drawn",
                between("simple", "late_payoff", 9, 11),
            ),
            _wins("when a draw pays nothing", "wins only", 0),
        ],
        _payoffs("simple"),
    ),
    Experiment(
        "clp1-subgoals",
        "SAGA on CLP1, with sub-goals rewarded",
        "Fairley 6.4.3",
        f"{_METHOD} The second hit pays 59 points, then 9, then 1. The other cells change what the "
        "thesis leaves open.",
        _SUBGOALS
        | {"pays 9": _clp1({"win_bonus": 0}), "pays 1": _clp1({"win_bonus": -8})}
        | _OPEN_READINGS,
        [
            _wins("when the second hit pays 59", "sub-goals", 27),
            _wins("when it pays 9", "pays 9", 3),
            _wins("when it pays 1", "pays 1", 0),
            _fewer("Paying 1", "pays 1"),
            Claim(
                "Mean payoff in the last 500 episodes, when it pays 1",
                "3 points, which pay 15, for much of the time",
                typical("pays 1", "late_payoff", 15),
            ),
            *(
                Claim(f"Runs that ever win: {cell}", "", tally(cell, "wins"))
                for cell in (*_SUBGOALS, *_OPEN_READINGS)
            ),
            *(
                Claim(f"{name} events in a run", "", shown("sub-goals", name))
                for name in ("ACTION_CHANGE", "CONDITION_ADDING", "REDUCE_BOUNDS", "REPAIR")
            ),
        ],
        _payoffs("sub-goals", *_OPEN_READINGS),
        "Most of our runs win now and then, and settle on a sub-goal, as the thesis says that "
        "its own did. Random play would win about 2 games. New actions come almost only from "
        "NO_MATCH, since ACTION_CHANGE needs a strength two deviations below the mean.\n\n"
        "Each published count is one run. Ours differ more from seed to seed than those do "
        "from setting to setting, so we cannot confirm their order.",
    ),
    Experiment(
        "clp1-plan-level",
        "SAGA on CLP1, without each plan-level operator",
        "Fairley 6.4.4",
        _METHOD,
        _SUBGOALS | {"no ELITE_PLAN": _clp1(p_ep=0), "no PLAN_CROSSOVER": _clp1(p_pc=0)},
        [
            _wins("without ELITE_PLAN", "no ELITE_PLAN", 10),
            _wins("without PLAN_CROSSOVER", "no PLAN_CROSSOVER", 0),
            _fewer("Losing ELITE_PLAN", "no ELITE_PLAN"),
            _fewer("Losing PLAN_CROSSOVER", "no PLAN_CROSSOVER"),
            Claim(
                "Losing PLAN_CROSSOVER costs payoff",
                "yes",
                exceeds("sub-goals", "no PLAN_CROSSOVER", "late_payoff"),
            ),
        ],
        _payoffs("sub-goals", "no ELITE_PLAN", "no PLAN_CROSSOVER"),
        "PLAN_CROSSOVER, without which no plan is selected, matters as the thesis says. "
        "ELITE_PLAN has no effect that 20 seeds can show, and the published 27 and 10 both "
        "lie well within the spread of either setting.",
    ),
    Experiment(
        "clp1-range",
        "SAGA on CLP1, with the gun's range sensed",
        "Fairley 6.4.5",
        _METHOD,
        _SUBGOALS | {"range sensed": _clp1({"sense_range": True})},
        [_wins("with the range sensed", "range sensed", 2), _fewer("The sensor", "range sensed")],
        _payoffs("sub-goals", "range sensed"),
        "Wins are too rare, and differ too much between seeds, to show a cost of the extra sensor.",
    ),
)
