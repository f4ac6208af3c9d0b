"""The meta-EA's three studies of SCS-EA (Fairley 4.5), each made once as there."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple, cast

import numpy as np

from saga.engine.experiments.agreement import Agreement, Cells, Verdict
from saga.engine.experiments.comparing import number_text
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.jobs import Call, Curve, Figures
from saga.engine.experiments.rule_runs import RunJob, Runs
from saga.engine.experiments.statistics import RISK, signed_rank
from saga.engine.experiments.tuning.genes import BIT_GENES, Genome
from saga.engine.experiments.tuning.meta_ea import EVALUATIONS, MetaEA

OPERATORS = 8  # the first bits; the last two choose the credit scheme (Tables 4.1 and 4.2)
SCHEMES = {"00": "ABBA1", "01": "the adaptive BBA", "10": "PSPV", "11": "the three-way hybrid"}
FRESH_SEEDS = 20
STUDY = "study"
OPTIONS = {"clp1": {"win_bonus": 0}}  # the critic of 4.4.4


class Published(NamedTuple):
    """A table's best member, and the bits that at least half of its 20 have."""

    table: str
    winner: str
    majority: str


def study(world: str, published: str, seed: int) -> Figures:
    """Search, and then run our winner and the published one on the same fresh seeds."""

    @cache
    def job(config: str) -> RunJob:
        parameters = {"config": config, "trial_gap": 0}  # every episode is one of learning
        options = OPTIONS.get(world)
        runs = Runs(
            world, options=options, learner="scs-ea", parameters=parameters, episodes=10_000
        )
        return runs.checked()

    def payoff(config: str, seed: int) -> float:
        return cast(float, job(config)(seed)["online_payoff"])

    ea = MetaEA(BIT_GENES, seed, evaluations=EVALUATIONS)
    search = ea.evolve(lambda _, n, bits: (payoff(_text(bits), seed + n),))
    populations = [population for _, population in search]
    last, fresh = populations[-1], range(seed + EVALUATIONS, seed + EVALUATIONS + FRESH_SEEDS)
    shares = np.mean([member.genome[:OPERATORS] for member in last], axis=0)
    ((scheme, _),) = Counter(_text(each.genome[OPERATORS:]) for each in last).most_common(1)
    winner, x = _text(last[-1].genome), np.arange(1, EVALUATIONS + 1)
    ours, theirs = (np.array([payoff(bits, n) for n in fresh]) for bits in (winner, published))
    p, direction = signed_rank(ours - theirs)
    return {
        "winner": winner,
        "majority": "".join(str(int(share >= 0.5)) for share in shares) + scheme,
        "searched_payoff": last[-1].fitness[0],
        "our_payoff": ours.mean(),
        "their_payoff": theirs.mean(),
        "p": p,
        "ours_is_better": p <= RISK and direction > 0,
        "best": Curve(x, np.array([each[-1].fitness[0] for each in populations])),
        "median": Curve(x, np.array([each[len(each) // 2].fitness[0] for each in populations])),
    }


def _text(genome: Genome) -> str:
    return "".join(map(str, genome))


def _found(cells: Cells) -> Mapping[str, Any]:
    return next(cells[STUDY].rows()).figures


def _winners(cells: Cells) -> Verdict:
    found = _found(cells)
    ours, theirs = found["our_payoff"], found["their_payoff"]
    text = (
        f"{found['winner']}, which scored {number_text(found['searched_payoff'])} in the search. "
        f"On fresh seeds it earns {number_text(ours)}, and the published one {number_text(theirs)}"
        f"; p = {found['p']:.2g}"
    )
    return Verdict(text, not found["ours_is_better"])


def _operators(majority: str, cells: Cells) -> Verdict:
    ours = _found(cells)["majority"][:OPERATORS]
    same = sum(a == b for a, b in zip(ours, majority[:OPERATORS], strict=True))
    return Verdict(f"{ours}: {same} of {OPERATORS} the same", same >= OPERATORS - 1)


def _scheme(majority: str, cells: Cells) -> Verdict:
    ours = _found(cells)["majority"][OPERATORS:]
    return Verdict(SCHEMES[ours], ours == majority[OPERATORS:])


def _experiment(world: str, section: str, published: Published, note: str) -> Experiment:
    table, winner, majority = published
    as_good = (
        f"On {FRESH_SEEDS} fresh seeds, Wilcoxon's test at 5% does not find our winner better than "
        "the published one. A small gain could go unseen."
    )
    alike = "At least 7 of the 8 are the same, which chance would give less than one time in 20."
    return Experiment(
        f"meta-ea-{world}",
        f"The meta-EA on {world.upper()}",
        f"Fairley {section}, Table {table}",
        f"One study of {EVALUATIONS} configurations of SCS-EA, each scored by its on-line payoff "
        "over 10,000 episodes.",
        {STUDY: Call(study, world, winner)},
        [
            Claim(
                "The published winner earns as much as ours", winner, Agreement(as_good, _winners)
            ),
            Claim(
                "The operators that most of the last population use",
                majority[:OPERATORS],
                Agreement(alike, partial(_operators, majority)),
            ),
            Claim(
                "Its commonest credit scheme",
                SCHEMES[majority[OPERATORS:]],
                Agreement("It is the same.", partial(_scheme, majority)),
            ),
        ],
        [
            Plot(
                "On-line payoff in the population",
                {"best member": (STUDY, "best"), "median member": (STUDY, "median")},
                x_title="Evaluation",
            )
        ],
        note,
        seeds=1,
    )


EXPERIMENTS = (
    _experiment(
        "cp1",
        "4.5.1",
        Published("4.4", "1101110101", "1101110101"),
        "A configuration is scored by one run, and keeps that score, so the population fills "
        "with lucky runs: see how far each winner falls on fresh seeds. Our SCS-EA also "
        "learns less than the thesis's (see scs-ea), and need not favour the same operators.",
    ),
    _experiment(
        "sp1",
        "4.5.2",
        Published("4.5", "1110000111", "1110000111"),
        "Most of our runs on sp1 are never paid, and the random start decides which are (see "
        "scs-ea), so the search mostly ranks seeds.",
    ),
    _experiment(
        "clp1",
        "4.5.3",
        Published("4.6", "1101110101", "1101111101"),
        "A rare run earns many times what its configuration usually does, and then stays at "
        "the top. On fresh seeds the winner earns a tenth of its score.",
    ),
)
