"""`saga sweep` and `saga rerun`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine.experiments import (
    QUESTIONS,
    REPORT,
    TABLE,
    YARDSTICKS,
    Results,
    Sweep,
    comparisons,
    findings,
    median_rows,
    open_run,
    plan_sweep,
)
from saga_gui.cli.command import (
    Command,
    add_json,
    add_run_file,
    add_settings,
    add_trust,
    whole_number,
)
from saga_gui.cli.experimenting import (
    add_eval_episodes,
    add_folder,
    add_repeats,
    add_workers,
    varied,
    watching,
    working,
)
from saga_gui.cli.learning import add_run_settings, report_run, run_settings
from saga_gui.cli.progress import following
from saga_gui.cli.terminal import INTERRUPTED, print_columns, print_json, say, typed


def _sweep_arguments(parser: ArgumentParser) -> None:
    add_run_settings(parser, "the first random seed")
    add_repeats(parser, "how many random seeds each cell gets")
    add_settings(
        parser,
        "--vary",
        "vary",
        "one value to try of a parameter, an option, world, learner, opponent, episodes, seconds, "
        "or from (a plan, none, or seed for those of --from). Give each value a --vary of its own",
    )
    questions = "; ".join(f"{name}: {title}" for name, (title, _) in QUESTIONS.items())
    parser.add_argument("--ask", metavar="QUESTION", help=f"a ready-made sweep ({questions})")
    parser.add_argument(
        "--compare",
        action="append",
        default=[],
        metavar="FIGURE",
        help=f"compare only this, which needs fewer repeats: {', '.join(YARDSTICKS)}; repeatable",
    )
    add_eval_episodes(parser)
    parser.add_argument("--keep-runs", action="store_true", help="keep every run's file")
    add_folder(parser)
    add_workers(parser)
    add_json(parser)


def _sweep(given: Namespace) -> int:
    with varied(given) as vary:
        planned = plan_sweep(
            **run_settings(given),
            vary=vary,
            ask=given.ask,
            repeats=given.repeats,
            seed=given.seed,
            compare=given.compare,
            eval_episodes=given.eval_episodes,
            keep_runs=given.keep_runs,
        )
    return run_sweep(planned, given)


def run_sweep(planned: Sweep, given: Namespace) -> int:
    with watching() as watcher:
        watcher.forecast = planned.forecast
        results = planned.run(**working(given), watcher=watcher)
    sentences = findings(comparisons(results))
    if given.json:
        files = {"report": str(results.folder / REPORT), "results": str(results.folder / TABLE)}
        print_json(watcher.progress._asdict() | files | {"findings": sentences})
    else:
        _print_results(results, sentences)
    if failure := next(results.failures(), None):
        (cell, row), failed = failure, watcher.progress.failed
        say(f"\n{failed:,} of the runs failed. First: {cell.name}, on random seed {row.seed}:")
        say(row.error)
    return watcher.exit_code


def _print_results(results: Results, sentences: list[str]) -> None:
    print_columns([[*row, ""] for row in median_rows(results)])
    if sentences:
        print()
        print_columns([[sentence] for sentence in sentences])
    print()
    steps = [
        ("Report:", str(results.folder / REPORT)),
        ("A row a run:", str(results.folder / TABLE)),
    ]
    if "setup" in results.cells[0].description:
        steps += [
            ("Open a run:", f"saga rerun {typed(results.folder)} 1 --seed {results.seeds[0]}")
        ]
    print_columns(steps)


def _rerun_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder of a sweep")
    parser.add_argument("cell", metavar="CELL", help="a cell's number or name")
    parser.add_argument(
        "--seed", type=whole_number, metavar="N", help="which run (default: the cell's first)"
    )
    add_trust(parser)
    add_run_file(parser)
    add_json(parser)


def _rerun(given: Namespace) -> int:
    cell = Results(given.folder).cell(given.cell)
    seed = cell.seeds[0] if given.seed is None else given.seed
    with following() as watcher:
        run = open_run(cell, seed, given.out, force=given.force, trust=given.trust, watcher=watcher)
    report_run(run, given.json)
    return INTERRUPTED if watcher.stopped else 0


SWEEP = Command(
    _sweep_arguments,
    _sweep,
    (
        "saga sweep clp1 --learner saga --vary p_na=0.1 --vary p_na=0.5 --seeds 20 --out p-na",
        "saga sweep collision-3 --from plan.rules --ask seed --out seeded",
        "saga sweep collision-1 --learner saga --ask operators --compare wins --out operators",
    ),
)

RERUN = Command(
    _rerun_arguments,
    _rerun,
    ("saga rerun p-na 2 --seed 7 --out best.saga",),
)
