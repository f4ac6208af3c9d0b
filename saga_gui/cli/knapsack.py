"""`saga knapsack`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from saga.engine import UsageError
from saga.engine.analysis.wording import value_text
from saga.engine.api import check_seed
from saga.engine.common.spreadsheets import write_csv
from saga.engine.experiments import DEFAULT_REPEATS
from saga.engine.experiments.knapsack import (
    PARAMETERS,
    Generation,
    Problem,
    Trial,
    chosen,
    petersen,
    plan_comparison,
    read_problems,
    run_trial,
    settled,
)
from saga_gui.cli.catalogue import print_settings
from saga_gui.cli.command import (
    Command,
    add_json,
    add_seed,
    add_settings,
    whole_number,
)
from saga_gui.cli.experimenting import add_folder, add_workers, varied
from saga_gui.cli.progress import playing
from saga_gui.cli.sweeping import run_sweep
from saga_gui.cli.terminal import print_columns, print_json, say

Solved = Sequence[tuple[Problem, Trial]]


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="problems in an OR-Library format (default: the five of the thesis)",
    )
    parser.add_argument(
        "--problem",
        action="append",
        default=[],
        metavar="N",
        help="only this problem, by number or name; repeatable",
    )
    add_settings(parser, "-p", "parameters", "a parameter of the EA")
    parser.add_argument("--list", action="store_true", help="list the parameters")
    add_seed(parser, "the random seed, or the first of them")
    parser.add_argument("--history", action="store_true", help="print each generation as CSV")
    add_settings(parser, "--vary", "vary", "one value of a parameter to compare")
    parser.add_argument(
        "--seeds",
        type=whole_number,
        metavar="N",
        help=f"how many random seeds to compare on (default: {DEFAULT_REPEATS})",
    )
    add_folder(parser, required=False)
    add_workers(parser)
    add_json(parser)


def _knapsack(given: Namespace) -> int:
    if given.list:
        defaults = {setting.name: setting.default for setting in PARAMETERS}
        print_settings("Parameters (-p KEY=VALUE)", PARAMETERS, defaults)
        return 0
    problems = chosen(read_problems(given.file) if given.file else petersen(), given.problem)
    if given.history and (given.json or given.out):
        raise UsageError("--history prints single trials as CSV, so leave out --json and --out.")
    if given.out:
        repeats = DEFAULT_REPEATS if given.seeds is None else given.seeds
        with varied(given) as vary:
            how = {"vary": vary, "repeats": repeats, "seed": given.seed}
            return run_sweep(plan_comparison(problems, dict(given.parameters), **how), given)
    if (
        given.vary
        or given.force
        or {given.seeds, given.jobs, given.scheduler, given.timeout} != {None}
    ):
        raise UsageError("Trials on many random seeds write a report. Name its folder with --out.")
    solved = list(_solved(problems, given))
    if given.history:
        _print_history(solved)
    elif given.json:
        print_json({"problems": [_figures(*each) for each in solved]})
    else:
        _print_table(solved)
    _warn(solved)
    return 0


def _solved(problems: Sequence[Problem], given: Namespace) -> Iterator[tuple[Problem, Trial]]:
    check_seed(given.seed)
    (parameters,) = settled(dict(given.parameters))
    with playing() as bar:
        for done, problem in enumerate(problems, 1):
            yield problem, run_trial(problem, parameters, given.seed)
            bar.show(done / len(problems), f"problem {problem.name}")


def _figures(problem: Problem, trial: Trial) -> dict[str, object]:
    figures = {"problem": problem.name, "optimum": problem.optimum} | asdict(trial)
    del figures["history"]
    return figures | {"items": [item + 1 for item in trial.items]}


def _print_history(solved: Solved) -> None:
    write_csv([["problem", *(Generation.dtype.names or ())]], sys.stdout)
    for problem, trial in solved:
        name = int(problem.name) if problem.name.isdecimal() else problem.name
        write_csv(([name, *row] for row in trial.history.tolist()), sys.stdout)


def _print_table(solved: Solved) -> None:
    rows = [["Problem", "Optimum", "Best", "On-line", "Off-line", "Found at", "Items packed"]]
    for problem, trial in solved:
        rows.append(
            [
                problem.name,
                f"{problem.optimum:.12g}" if problem.optimum else "-",
                f"{trial.best:.12g}",
                value_text(trial.online),
                value_text(trial.offline),
                f"{trial.found_at:,}" if trial.found_at else "-",
                " ".join(str(item + 1) for item in trial.items) or "none",
            ]
        )
    print_columns(rows)


def _warn(solved: Solved) -> None:
    if empty := [problem.name for problem, trial in solved if not trial.found_at]:
        say(
            f"No packing of any value fitted in problem {', '.join(empty)}. If any can, "
            "-p constraints=removal makes every packing fit."
        )
    for problem, trial in solved:
        if problem.optimum and trial.best > problem.optimum * (1 + 1e-9):
            say(f"Problem {problem.name} has a packing above its stated optimum. Check the file.")


KNAPSACK = Command(
    _arguments,
    _knapsack,
    (
        "saga knapsack",
        "saga knapsack mknap1.txt --problem 7 -p constraints=removal -p crossover=uniform",
        "saga knapsack --vary mate=random --vary mate=lek --seeds 50 --out mates",
    ),
)
