"""CS against TCS in draughts end games, and the groups that form (Sanchis et al., 5 and 6)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import (
    Agreement,
    Cells,
    Verdict,
    between,
    like_a_mean,
    shown,
)
from saga.engine.experiments.comparing import estimate_text
from saga.engine.experiments.experiment import Claim, Experiment, Trend
from saga.engine.experiments.jobs import Call, Figures
from saga.engine.experiments.published.saga_runs import late
from saga.engine.experiments.statistics import mean_of
from saga.engine.play.frozen import score
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.runs.sessions import describe_run, learn_in_memory

GAMES, BASELINE_GAMES, LARGE = 3000, 1000, 5
PUBLISHED_RUNS = 5  # behind each of the paper's figures
ALWAYS_0 = Plan((Rule(actions=(Action("move", "0" * 16),)),))
TABLE_6 = ("1111", "111#", "11#1", "1#11", "#111", "11##", "1##1", "1###", "###1", "####")

# For each percentage of randomness, the share of games that the paper's CS and TCS won.
Table = Mapping[int, tuple[float, float]]
Pairs = Sequence[tuple[str, str]]  # each a cell, and one of its figures


def _table(levels: Sequence[int], cs: Sequence[int], tcs: Sequence[int]) -> Table:
    return {n: (one / 100, other / 100) for n, one, other in zip(levels, cs, tcs, strict=True)}


_TENS = range(10, 101, 10)
TABLES = {
    "fixed": _table(
        (0, *_TENS[1:]),
        (95, 95, 95, 95, 95, 90, 95, 96, 85, 75),
        (90, 68, 78, 77, 79, 90, 77, 68, 70, 80),
    ),
    "moved": _table(
        _TENS, (77, 62, 65, 70, 78, 78, 78, 76, 76, 55), (90, 70, 80, 82, 85, 85, 84, 86, 84, 58)
    ),
    "random": _table(
        _TENS, (76, 76, 70, 70, 70, 70, 68, 64, 60, 45), (89, 90, 90, 88, 86, 82, 80, 80, 75, 50)
    ),
}


def contest(opening: str, level: int, *, seed: int) -> Figures:
    """Let both systems learn on the same boards, beside two players that learn nothing."""
    varied = "opponent_randomness" if opening == "fixed" else "board_randomness"
    options: dict[str, Value] = {"opening": opening, varied: level}
    won = {}
    for name in ("cs", "tcs"):
        setup, goal, world = describe_run(
            "draughts",
            options=options,
            learner=name,
            parameters={"trial_gap": 0},
            seed=seed,
            episodes=GAMES,
        )
        run = learn_in_memory(setup, goal, world)
        won[name] = late(run, world)["late_win_rate"]
    for name, plan in ("random", Plan()), ("constant", ALWAYS_0):
        won[name] = score(plan, world, BASELINE_GAMES, seed).win_rate
    published = dict(zip(("paper_cs", "paper_tcs"), TABLES[opening][level], strict=True))
    return {**won, **published, **(_groups(run.best_plan()) if opening == "random" else {})}


def _groups(plan: Plan) -> Figures:
    sizes = Counter(rule.tag for rule in plan.rules)
    large = [tag for tag, size in sizes.items() if size > LARGE]
    return {
        "groups": len(sizes),
        "large_groups": len(large),
        "large_without_0": sum("0" not in tag for tag in large),
        "share_without_0": sum(sizes[tag] for tag in sizes if "0" not in tag) / len(plan.rules),
        **{f"size of {tag}": sizes[tag] for tag in TABLE_6},
    }


def _cells(opening: str) -> dict[str, Call]:
    return {f"{level}%": Call(contest, opening, level) for level in TABLES[opening]}


def _gap(added: Pairs, taken: Pairs, up: bool, least: float = 0.0) -> Agreement:
    """Judge the sign of a difference between two means, and that it has some size."""

    def judge(cells: Cells) -> Verdict:
        first, second = (
            np.mean([cells[cell].values(figure) for cell, figure in pairs], axis=0)
            for pairs in (added, taken)
        )
        gap = mean_of(first - second)
        agrees = (gap.low > 0 if up else gap.high < 0) and abs(gap.value) >= least
        return Verdict(estimate_text(gap), agrees, gap, 0.0)

    size = f", and its middle is at least {least:.2g} from it" * bool(least)
    return Agreement(f"Our 95% interval lies {'above' if up else 'below'} 0{size}.", judge)


def _claims(opening: str) -> Iterator[Claim]:
    lead = float(np.mean([tcs - cs for cs, tcs in TABLES[opening].values()]))
    tcs, cs = ([(cell, name) for cell in _cells(opening)] for name in ("tcs", "cs"))
    yield Claim(
        "TCS less CS, over all levels", f"{lead:+.2f}", _gap(tcs, cs, lead > 0, abs(lead) / 2)
    )
    for cell, shares in zip(_cells(opening), TABLES[opening].values(), strict=True):
        for name, share in zip(("cs", "tcs"), shares, strict=True):
            rule = like_a_mean(cell, name, share, PUBLISHED_RUNS, rounding=0.005)
            yield Claim(f"{name.upper()} at {cell}", f"{share:g}", rule)
        yield Claim(f"Random play at {cell}", "", shown(cell, "random"))


def _trend(title: str, opening: str, lines: Mapping[str, str]) -> Trend:
    varied = "The opponent's" if opening == "fixed" else "Board"
    return Trend(title, f"{varied} randomness, %", {n: f"{n}%" for n in TABLES[opening]}, lines)


def _experiment(opening: str, table: int, title: str, note: str) -> Experiment:
    lines = {"CS": "cs", "TCS": "tcs", "random play": "random", "always move 0": "constant"}
    lines |= {"the paper's CS": "paper_cs", "the paper's TCS": "paper_tcs"}
    return Experiment(
        f"tags-{opening}",
        f"CS and TCS {title}",
        f"Sanchis, Table {table}",
        f"Each starts from 200 random rules and plays {GAMES:,} games. Its figure is the share "
        "that it won of the last 500, while it was still learning. The paper's figures are means "
        "of five groups of games, which we take as five runs.",
        _cells(opening),
        list(_claims(opening)),
        [_trend("Share of games won", opening, lines)],
        note,
    )


def _count(what: str, figure: str, published: int) -> Claim:
    rule = like_a_mean("100%", figure, published, PUBLISHED_RUNS, rounding=0.5)
    return Claim(what, str(published), rule)


def _change(tag: str, up: bool) -> Claim:
    figure = f"size of {tag}"
    rough, calm = ([(f"{n}%", figure) for n in some] for some in (_TENS[6:], _TENS[:3]))
    what = f"Rules of {tag} at 70 to 100%, less those at 10 to 30%"
    return Claim(what, "more" if up else "fewer", _gap(rough, calm, up))


_FIXED_NOTE = (
    "The paper gives no settings, intervals or baseline. Against any opponent with some chance in "
    "it, the one move of sixteen 0s wins about as often as the paper's CS, so such a figure need "
    "not mean that anything more was learned. Our TCS finds as good a move almost as often."
)
_LEAD_NOTE = (
    "Both systems beat random play, and neither beats the one move of sixteen 0s. The runs that we "
    "have read end on one nearly constant move, which needs no chain for tags to protect, while "
    "TCS keeps much of its room for idle groups. The paper's lead for TCS does not appear. Its "
    "figures for wholly random boards are no better than our random player's."
)
_GROUPS_NOTE = (
    "Deleting from crowded groups first spares a group's last rule, so nearly every tag of the "
    "random start survives. Only about three groups grow, and their tags lack a 0 three times as "
    "often as chance would have it, since such a tag hears the environment. Which ones grow "
    "differs from seed to seed, and not with the boards."
)

EXPERIMENTS = (
    _experiment("fixed", 2, "on one opening board", _FIXED_NOTE),
    _experiment("moved", 3, "with the pieces moved", _LEAD_NOTE),
    _experiment("random", 4, "on random boards", _LEAD_NOTE),
    Experiment(
        "tags-groups",
        "The groups that TCS forms",
        "Sanchis, Table 6 and Figures 7 to 14",
        "The rules of TCS at the end of the runs for Table 4 are counted by tag.",
        _cells("random"),
        [
            _count("Groups at 100%", "groups", 10),
            Claim(f"Groups of over {LARGE} rules", "", shown("100%", "large_groups")),
            Claim("Those with no 0 in their tag", "", shown("100%", "large_without_0")),
            Claim(
                "Share of rules with no 0 in the tag",
                "all",
                between("100%", "share_without_0", 0.9),
            ),
            _count("Rules of ####", "size of ####", 3),
            *(_change(tag, True) for tag in ("1##1", "###1")),
            *(_change(tag, False) for tag in ("111#", "1#11", "#111", "####")),
        ],
        [
            _trend("Rules in each group", "random", {tag: f"size of {tag}" for tag in some})
            for some in (TABLE_6[:5], TABLE_6[5:])
        ],
        _GROUPS_NOTE,
    ),
)
