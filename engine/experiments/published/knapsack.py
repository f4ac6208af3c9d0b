"""The knapsack EA (Fairley 2.4, Tables 2.2 to 2.16)."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import (
    Agreement,
    Cells,
    Verdict,
    exceeds,
    near,
    no_higher,
    typical,
    unjudged,
)
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import Call, Figures
from saga.engine.experiments.knapsack import petersen, solve
from saga.engine.experiments.knapsack.parameters import settled
from saga.engine.experiments.knapsack.sweeping import CURVES, Trials

TRIALS = 10
BEST, MEAN, ONLINE, OFFLINE = "best-so-far", "mean best-so-far", "on-line", "off-line"
Rows = Mapping[str, tuple[int, ...]]  # a published row for each cell, with a figure a problem

# The default settings are a row of nearly every table. Each such row is judged only once.
_BEST = 4015, 6110, 12270, 10336, 15946
_ONLINE = 3724, 5187, 10637, 9193, 13817
_OFFLINE = 4003, 6012, 12080, 10215, 15676
_FIRST_PRINTED: dict[tuple[int, ...], int] = {_BEST: 2, _OFFLINE: 4, _ONLINE: 6}

_METHOD = (
    "As in the thesis, a study is 10 trials of 10,000 evaluations on each of five problems, and a "
    "figure is its best trial's, or their mean. We repeat the whole study on each seed. A row is "
    "judged by its mean percentage of the five optima, in the first table that prints it."
)


def _percent(row: Sequence[float]) -> float:
    optima = np.array([problem.optimum for problem in petersen()])
    return float(np.mean(row / optima)) * 100


def study(*, seed: int, **parameters: Value) -> Figures:
    """Give a row of each table: its figure for each problem, and their mean percentage."""
    seeds = range(seed * TRIALS, (seed + 1) * TRIALS)
    trials = [[solve(problem, seed=s, **parameters) for s in seeds] for problem in petersen()]
    best, online, offline = np.array([[(t.best, t.online, t.offline) for t in p] for p in trials]).T
    rows = {BEST: best.max(0), MEAN: best.mean(0), ONLINE: online.max(0), OFFLINE: offline.max(0)}
    figures = {f"{name} {n}": x for name, row in rows.items() for n, x in enumerate(row, 1)}
    return figures | {name: _percent(row) for name, row in rows.items()}


def _row(cell: str, measure: str, published: Sequence[int]) -> Agreement:
    rule = typical(cell, measure, _percent(published))

    def judge(cells: Cells) -> Verdict:
        verdict = rule.judge(cells)
        medians = (np.median(cells[cell].values(f"{measure} {n}")) for n in range(1, 6))
        _, low, high = verdict.estimate
        ours = f"medians {', '.join(f'{x:.0f}' for x in medians)}; {low:.1f}% to {high:.1f}%"
        return verdict._replace(ours=ours)

    return rule._replace(judge=judge)


def _table(number: int, measure: str, rows: Rows) -> Iterator[Claim]:
    for cell, row in rows.items():
        published = f"{', '.join(map(str, row))}; {_percent(row):.1f}%"
        rule = _row(cell, measure, row)
        is_repeated = _FIRST_PRINTED.get(row, number) != number
        yield Claim(
            f"Table 2.{number}, {measure}: {cell}",
            published,
            unjudged(rule) if is_repeated else rule,
        )


def _beats(cell: str, other: str, measure: str, published: str = "higher") -> Claim:
    return Claim(f"{measure}: {cell} against {other}", published, exceeds(cell, other, measure))


def _cells(default: str, key: str, others: Mapping[str, Value]) -> dict[str, Call]:
    return {default: Call(study)} | {name: Call(study, **{key: v}) for name, v in others.items()}


CAPACITY = Experiment(
    "knapsack-capacity",
    "Keeping a knapsack to its capacities",
    "Fairley 2.4.2",
    _METHOD,
    _cells("fixed penalty", "constraints", {
        "variable penalty": "variable_penalty", "oscillating": "oscillating", "removal": "removal"
    }),
    [
        *_table(2, BEST, {
            "fixed penalty": _BEST,
            "variable penalty": (4015, 5990, 12310, 10347, 16117),
            "oscillating": (4015, 6090, 12190, 10378, 15770),
            "removal": (4015, 6120, 12400, 10285, 16020),
        }),
        *_table(3, ONLINE, {
            "fixed penalty": (3668, 5152, 10581, 9085, 13624),
            "variable penalty": (3717, 5120, 10503, 8928, 14092),
            "oscillating": (1699, 2606, 4934, 4310, 6549),
            "removal": (3672, 5726, 11715, 9134, 14724),
        }),
        *_table(4, OFFLINE, {
            "fixed penalty": _OFFLINE,
            "variable penalty": (3987, 5965, 12130, 10177, 15955),
            "oscillating": (3980, 5988, 11939, 10131, 15646),
            "removal": (4012, 6116, 12316, 10100, 15874),
        }),
        *(_beats("removal", "fixed penalty", measure) for measure in (BEST, ONLINE, OFFLINE)),
    ],
    note="The thesis's on-line figure for the oscillating scheme is about half of ours. That is "
        "what comes of recording the score of whichever function is in force, since that of every "
        "other generation is next to nothing. We record the packing's value under every scheme.",
)  # fmt: skip

MATES = Experiment(
    "knapsack-mates",
    "Choosing the second parent",
    "Fairley 2.4.3",
    _METHOD,
    _cells("random", "mate", {"fitness": "fitness", "herd leader": "herd_leader", "lek": "lek"}),
    [
        *_table(5, BEST, {
            "random": _BEST,
            "fitness": (4015, 6100, 12170, 10418, 15962),
            "herd leader": (4015, 5920, 12320, 10449, 16155),
            "lek": (4005, 6090, 11770, 10507, 15865),
        }),
        *_table(6, ONLINE, {
            "random": _ONLINE,
            "fitness": (3863, 5693, 10996, 9374, 14211),
            "herd leader": (3988, 5651, 12047, 10201, 15701),
            "lek": (3922, 5946, 11441, 10267, 15415),
        }),
        *_table(7, OFFLINE, {
            "random": _OFFLINE,
            "fitness": (4009, 6061, 11998, 10353, 15844),
            "herd leader": (4013, 5771, 12288, 10398, 16079),
            "lek": (3997, 6063, 11696, 10439, 15795),
        }),
        *(_beats(cell, "fitness", ONLINE, "far higher") for cell in ("herd leader", "lek")),
    ],
    note="The thesis gives two on-line rows for the same default trials: 85.8% in Table 2.3, and "
        "86.7% from Table 2.6 on. So it seems to have changed what an overloaded packing counts "
        "for. Ours counts for 0, and our on-line figures tend to lie about a point below those of "
        "its later tables.",
)  # fmt: skip

_CROSSOVERS = {
    "string of change": "string_of_change",
    "two-point": "two_point",
    "uniform": "uniform",
    "Lamarckian": "lamarckian",
}

CROSSOVERS = Experiment(
    "knapsack-crossovers",
    "Five crossovers",
    "Fairley 2.4.4",
    _METHOD,
    _cells("one-point", "crossover", _CROSSOVERS),
    [
        *_table(8, BEST, {
            "one-point": _BEST,
            "string of change": (4015, 6060, 12200, 10352, 15917),
            "two-point": (3885, 5900, 12330, 10232, 15856),
            "uniform": (4015, 6030, 12185, 10267, 16193),
            "Lamarckian": (4015, 6050, 12380, 10329, 16160),
        }),
        *_table(9, MEAN, {
            "one-point": (4003, 5740, 11896, 10124, 15374),
            "string of change": (3984, 5816, 11822, 10176, 15541),
            "two-point": (3718, 5415, 11402, 9879, 14782),
            "uniform": (3973, 5834, 11898, 10136, 15380),
            "Lamarckian": (3959, 5963, 12044, 10215, 15700),
        }),
        *_table(10, ONLINE, {
            "one-point": _ONLINE,
            "string of change": (3719, 5259, 10353, 9143, 14032),
            "two-point": (3544, 5280, 10717, 9246, 14387),
            "uniform": (3692, 5150, 10343, 9175, 13857),
            "Lamarckian": (3690, 5354, 10767, 8977, 14026),
        }),
        *_table(11, OFFLINE, {
            "one-point": _OFFLINE,
            "string of change": (4001, 5936, 12097, 10248, 15673),
            "two-point": (3809, 5851, 11490, 9973, 15535),
            "uniform": (3997, 6018, 11994, 10210, 15947),
            "Lamarckian": (4004, 6027, 12179, 10176, 16013),
        }),
        *(_beats("Lamarckian", other, MEAN) for other in ("one-point", "uniform")),
        _beats("string of change", "one-point", MEAN),
        _beats("one-point", "two-point", MEAN),
    ],
    note="Our two-point crossover is a little better than one-point, where the thesis's is much "
    "worse. Its mean of 91.1% is below the 93% that we get with no crossover at all, so its "
    "operator cannot have been just an exchange of two parents' middles. Lamarckian "
    "crossover beats one-point, but not uniform, from whose random masks its templates "
    "start. The on-line rows differ as those of knapsack-mates do.",
)  # fmt: skip

SHUFFLE = Experiment(
    "knapsack-shuffle",
    "Shuffling the order of the items",
    "Fairley 2.4.6",
    _METHOD,
    _cells("no shuffle", "shuffle", {"shuffle": 10}),
    [
        *_table(14, BEST, {"no shuffle": _BEST, "shuffle": (4015, 6100, 12310, 10387, 16103)}),
        *_table(15, ONLINE, {"no shuffle": _ONLINE, "shuffle": (3579, 5227, 10815, 9046, 14003)}),
        *_table(
            16, OFFLINE, {"no shuffle": _OFFLINE, "shuffle": (4010, 6066, 12166, 10251, 15869)}
        ),
        *(_beats("shuffle", "no shuffle", measure) for measure in (BEST, OFFLINE)),
    ],
    note="Shuffling gains about 0.2% of the optimum, which is far less than the spread between two"
    " studies, and at the edge of what 20 of them can show.",
)

_CONSTANTS = 0.0001, 0.0002, 0.0005, 0.001
_SETTLED_RATES = {"dm1": (0.002, 0.003, 0.005, 0.007), "dm2": (0.0005, 0.0008, 0.0013, 0.002)}
_CONSTANT_OF = {"dm1": "c2", "dm2": "c3", "dm3": "c4"}


def _scheme(name: str, constant: float) -> dict[str, Value]:
    """DM3's constant is scaled as in Figure 2.10."""
    return {"mutation": name, _CONSTANT_OF[name]: constant / 50 if name == "dm3" else constant}


def against_a_fixed_rate(name: str, is_fixed: bool, *, seed: int) -> Figures:
    """Try a scheme with each constant, or else the fixed rates that mutate as often as it did."""
    bests = []
    for trial_seed, constant in enumerate(_CONSTANTS, seed * len(_CONSTANTS)):
        trials = [solve(each, seed=trial_seed, **_scheme(name, constant)) for each in petersen()]
        if is_fixed:
            rates = zip(
                petersen(), (t.history["mutation_rate"].mean() for t in trials), strict=True
            )
            trials = [solve(each, seed=trial_seed, mutation_rate=rate) for each, rate in rates]
        bests.append(_percent([trial.best for trial in trials]))
    return {MEAN: float(np.mean(bests))}


def _rate(what: str, cell: str, published: float) -> Claim:
    """The thesis gives only one or two digits."""
    return Claim(what, f"{published:g}", near(cell, "late_mutation_rate", published, published / 4))


def _rates(title: str, cells: Sequence[str]) -> Plot:
    lines = {cell: (cell, CURVES["mutation_rate"]) for cell in cells}
    return Plot(title, lines, x_title="Evaluation")


_FOLLOWED: dict[str, dict[str, Value]] = {
    **{f"{name} at {c:g}": _scheme(name, c) for name in _CONSTANT_OF for c in _CONSTANTS},
    **{name: {"mutation": name} for name in ("online", "offline", "im1", "im2")},
}

MUTATION = Experiment(
    "knapsack-mutation",
    "Mutation rates that vary",
    "Fairley 2.4.5",
    "Each scheme's rate is followed on problem 5, and averaged over the second half of a trial. "
    "Then each diversity scheme, with four constants on all five problems, is held against the "
    "fixed rates that mutate as often.",
    {
        **{name: Trials(petersen()[4:], settled(own)[0]) for name, own in _FOLLOWED.items()},
        **{name: Call(against_a_fixed_rate, name, False) for name in _CONSTANT_OF},
        **{f"fixed like {name}": Call(against_a_fixed_rate, name, True) for name in _CONSTANT_OF},
    },
    [
        *(
            _rate(f"Table 2.{table}, settled rate: {name} at {c:g}", f"{name} at {c:g}", rate)
            for table, (name, rates) in enumerate(_SETTLED_RATES.items(), 12)
            for c, rate in zip(_CONSTANTS, rates, strict=True)
        ),
        *(
            _rate(f"Figure 2.2, settled rate: {name}", name, 0.001)
            for name in ("online", "offline")
        ),
        *(_rate(f"Figure 2.11, settled rate: {name}", name, 0.005) for name in ("im1", "im2")),
        Claim(
            f"{MEAN}: dm1 against fixed like dm1",
            "no better",
            no_higher("dm1", "fixed like dm1", MEAN),
        ),
        _beats("dm2", "fixed like dm2", MEAN, "slightly higher"),
        _beats("fixed like dm3", "dm3", MEAN, "slightly higher"),
    ],
    [
        _rates("Figure 2.2: rates that follow performance", ["online", "offline"]),
        *(
            _rates(f"Figure 2.{figure}: {name.upper()}", [f"{name} at {c:g}" for c in _CONSTANTS])
            for figure, name in ((3, "dm1"), (6, "dm2"), (9, "dm3"))
        ),
        _rates("Figure 2.11: individual rates", ["im1", "im2"]),
    ],
    "The settled rates agree, though most of ours are 10% to 20% lower. The slight "
    "differences in performance that the thesis saw for DM2 and DM3 are too small for us to "
    "tell from chance.",
)

EXPERIMENTS = CAPACITY, MATES, CROSSOVERS, MUTATION, SHUFFLE
