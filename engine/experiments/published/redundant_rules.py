"""The credit of duplicate, equivalent and subsuming rules (Fairley 3.3.4, 3.4.1)."""

from dataclasses import replace

from saga.engine.common.settings import Value
from saga.engine.experiments.agreement import between, near, ratio, typical
from saga.engine.experiments.experiment import Claim, Experiment, Plot, Trend
from saga.engine.experiments.jobs import Figures
from saga.engine.experiments.measures import STRENGTH, seed_strengths
from saga.engine.experiments.published import example
from saga.engine.experiments.rule_runs import Runs
from saga.engine.rules.loading import load_plan
from saga.engine.rules.plan import Plan
from saga.engine.runs.reader import Run
from saga.engine.worlds.world import World

GONE = 0.005  # the tables print a smaller strength as 0.00
COPIES, EQUIVALENT, SUBSUMING = (
    load_plan(example(f"ttp1-{name}"))[0] for name in ("duplicates", "equivalent", "subsuming")
)


def last_strengths(run: Run, world: World) -> Figures:
    """Give each rule's strength under its label, and how the first two and the living compare."""
    strengths = {str(rule.label): rule.strength for rule in run.best_plan().rules}
    first, second, *_ = [*strengths.values()] * 2
    living = [strength for strength in strengths.values() if strength >= GONE]
    return {**strengths, "first_to_second": first / second, "living": len(living)}


def _scs1(plan: Plan, credit: str = "bba", **options: Value) -> Runs:
    measures, parameters = [last_strengths, seed_strengths], {"credit": credit, "trial_gap": 0}
    return Runs(
        "ttp1",
        measures=measures,
        learner="scs1",
        seeds=[plan],
        parameters=parameters,
        options=options,
    )


def _copies(count: int, messages: int = 8) -> Runs:
    rules = (replace(COPIES.rules[0], label=f"copy_{n}") for n in range(1, count + 1))
    return _scs1(replace(COPIES, rules=tuple(rules), messages=messages))


def _share(cell: str, what: str, share: float) -> Claim:
    agreement = ratio(cell, "1 copy", "copy_1", 0.99 / share, 1.01 / share)
    return Claim(f"{what}: one's strength against a lone rule's", f"1/{share}", agreement)


_BY_COUNT: dict[float, str] = {1: "1 copy", **{count: f"{count} copies" for count in range(2, 9)}}
_BY_LIST = {places: f"6 copies, a list of {places}" for places in range(2, 6)}
DUPLICATES = Experiment(
    "duplicate-rules",
    "Copies of a rule share its strength",
    "Fairley 3.3.4.2",
    "scs1 plays 60 episodes of ttp1 under the plain bucket brigade, with from 1 to 8 copies of a "
    "rule that always fires. Then six copies compete for a shorter message list.",
    {name: _copies(int(count)) for count, name in _BY_COUNT.items()}
    | {name: _copies(6, places) for places, name in _BY_LIST.items()},
    [
        Claim("The strength of a lone rule", "0.6247", typical("1 copy", "copy_1", 0.6247)),
        *(_share(name, name, count) for count, name in _BY_COUNT.items() if count > 1),
        *(
            Claim(f"{name}: copies that keep any strength", str(n), near(name, "living", n, 0.05))
            for n, name in _BY_LIST.items()
        ),
    ],
    [Trend("The strength of each copy", "Copies", _BY_COUNT, {"strength": "copy_1"})],
    "Always firing never hits, so every episode is a draw of 60 moves that pays 5. Strength is "
    "read after that payment, and so cannot be under 5. The thesis's 0.6247 cannot include it: "
    "ours just before the payment is 0.39.",
)

_LENGTHS: dict[float, str] = {moves: f"BBA, {moves} moves" for moves in (2, 5, 10, 20, 60, 200)}
EQUIVALENTS = Experiment(
    "equivalent-rules",
    "Two rules that always act together",
    "Fairley 3.3.4.3, 3.4.1; Figures 3.7, 3.9 and 3.10",
    "scs1 plays 60 episodes of ttp1 with the example ttp1-equivalent, whose rule `general` has "
    "3/5 of the specificity of `specific`. The figure is the ratio of their final strengths.",
    {name: _scs1(EQUIVALENT, moves=moves) for moves, name in _LENGTHS.items()}
    | {credit.upper(): _scs1(EQUIVALENT, credit) for credit in ("abba1", "abba2")},
    [
        Claim(
            "BBA, general to specific, in the longest episodes",
            "tends to 1, not to 5/3",
            between(_LENGTHS[200], "first_to_second", 2 / 3, 4 / 3),
        ),
        Claim("ABBA1", "specific takes all", between("ABBA1", "first_to_second", high=0.01)),
        Claim("ABBA2", "general takes all", between("ABBA2", "first_to_second", low=100)),
    ],
    [Trend("General to specific, BBA", "Moves", _LENGTHS, {"ratio": "first_to_second"}, 1)],
)

_TABLES = {
    "alone": ("3.4", (4.19, 15.6, 36.25)),
    "BBA": ("3.10", (1.94, 13.59, 17.93, 19.56)),
    "ABBA1": ("3.11", (0.0, 14.08, 18.45, 20.59)),
    "ABBA2": ("3.12", (0.0, 11.61, 0.0, 38.49)),
}
_LABELS = [str(rule.label) for rule in SUBSUMING.rules]


def _published(cell: str, table: str, label: str, strength: float) -> Claim:
    agreement = typical(cell, label, strength) if strength else between(cell, label, high=GONE)
    return Claim(f"{cell}: {label}", f"{strength:.2f} (Table {table})", agreement)


SUBSUMPTION = Experiment(
    "subsuming-rules",
    "A general rule beside the two that it subsumes",
    "Fairley 3.3.4.4, 3.4.1; Tables 3.4 and 3.10 to 3.12",
    "scs1 plays 60 episodes of ttp1 with the example ttp1-subsuming, under three bucket brigades. "
    "The cell `alone` lacks the general rule, any_shot, and makes the same moves.",
    {"alone": _scs1(replace(SUBSUMING, rules=SUBSUMING.rules[:3]))}
    | {credit.upper(): _scs1(SUBSUMING, credit) for credit in ("bba", "abba1", "abba2")},
    [
        Claim("Wins", "26", typical("BBA", "wins", 26)),
        *(
            Claim(
                f"BBA: {label} against alone", "about half", ratio("BBA", "alone", label, 0.4, 0.6)
            )
            for label in ("first_shot", "later_shot")
        ),
        *(
            _published(cell, table, label, strength)
            for cell, (table, strengths) in _TABLES.items()
            for label, strength in zip(_LABELS, strengths, strict=False)
        ),
    ],
    [
        Plot(f"Strengths under {cell}", {label: (cell, STRENGTH + label) for label in _LABELS})
        for cell in ("BBA", "ABBA1", "ABBA2")
    ],
    "The same rules die; the amounts of the rest depend on the last few games. A win comes within "
    "7 moves and pays the firing rules 10, while a draw taxes every rule for 60 moves. All four "
    "tables come from one set of 60 games, which seems to have ended in a string of wins: our seed "
    "1 ends so, and under BBA gives 2.0, 12.7, 14.1 and 16.3.",
)

EXPERIMENTS = (DUPLICATES, EQUIVALENTS, SUBSUMPTION)
