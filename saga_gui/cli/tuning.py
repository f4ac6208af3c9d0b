"""`saga tune`."""

from argparse import ArgumentParser, Namespace

from saga.engine.common.files import refuse_overwriting
from saga.engine.experiments import (
    EVALUATIONS,
    POPULATION,
    REPORT,
    SETTINGS,
    YARDSTICKS,
    estimate_text,
    median_of,
    title_of,
    tune,
)
from saga_gui.cli.command import Command, add_json, add_settings, whole_number
from saga_gui.cli.experimenting import (
    add_eval_episodes,
    add_folder,
    add_repeats,
    add_workers,
    varied,
    watching,
    working,
)
from saga_gui.cli.learning import add_run_settings, run_settings
from saga_gui.cli.terminal import print_columns, print_json, say, typed


def _arguments(parser: ArgumentParser) -> None:
    add_run_settings(parser, "the same random seed gives the same search")
    parser.add_argument(
        "--over",
        action="append",
        default=[],
        metavar="KEY",
        help="search round this parameter's value (default: the ten bits of scs-ea, and of other "
        "learners all that -p does not fix); repeatable",
    )
    add_settings(parser, "--vary", "vary", "one value to try of a parameter")
    parser.add_argument(
        "--goal",
        metavar="FIGURE",
        help=f"one of {', '.join(YARDSTICKS)} (default: online_payoff, but frozen_payoff for a "
        "learner that stops by itself)",
    )
    for flag, default, meaning in (
        ("--evaluations", EVALUATIONS, "runs in the search"),
        ("--population", POPULATION, "settings that the search keeps"),
    ):
        text = f"{meaning} (default: {default})"
        parser.add_argument(flag, type=whole_number, default=default, metavar="N", help=text)
    add_repeats(parser, "fresh random seeds on which the winner is confirmed")
    add_eval_episodes(parser)
    add_folder(parser)
    add_workers(parser)
    add_json(parser)


def _tune(given: Namespace) -> int:
    refuse_overwriting(given.out / SETTINGS, filter(None, [given.settings]))
    with watching() as watcher, varied(given) as vary:
        found = tune(
            **run_settings(given),
            **working(given),
            over=given.over,
            vary=vary,
            goal=given.goal,
            evaluations=given.evaluations,
            population=given.population,
            repeats=given.repeats,
            seed=given.seed,
            eval_episodes=given.eval_episodes,
            watcher=watcher,
        )
    if found is None:
        return watcher.exit_code
    cells, settings = found.confirmation.cells, found.folder / SETTINGS
    medians = {cell.name: median_of(cell.values(found.goal)) for cell in cells}
    if watcher.progress.failed:
        say(
            f"{watcher.progress.failed:,} of the runs failed. The tables in {found.folder} say why."
        )
    if given.json:
        files = {"settings": str(settings), "report": str(found.folder / REPORT)}
        scores = {"goal": found.goal, "medians": {n: m._asdict() for n, m in medians.items()}}
        print_json({"winner": found.winner, **scores, "findings": found.verdict, **files})
        return watcher.exit_code
    scores_text = "; ".join(f"{name}, {estimate_text(median)}" for name, median in medians.items())
    print_columns(
        [
            ("Winner", " ".join(f"{key}={value}" for key, value in found.winner.items())),
            ("Fresh runs", f"median {title_of(found.goal)}: {scores_text}"),
            ("Verdict", " ".join(found.verdict)),
        ]
    )
    print(f"\nReport:  {found.folder / REPORT}")
    print(f"Use it:  saga run {_task(given)} --settings {typed(settings)}")
    return watcher.exit_code


def _task(given: Namespace) -> str:
    """Spell what the settings were tuned for, which their file does not hold."""
    flags = [("-w", f"{key}={value}") for key, value in given.options]
    flags += [("--from", seed) for seed in given.seeds]
    flags += [("--from-b", seed) for seed in given.seeds_b]
    flags += [(f"--{name}", getattr(given, name)) for name in ("opponent", "episodes", "seconds")]
    return " ".join([typed(given.world), *(f"{f} {typed(str(v))}" for f, v in flags if v)])


TUNE = Command(
    _arguments,
    _tune,
    (
        "saga tune clp1 --learner scs-ea --out tuned",
        "saga tune collision-1 --learner saga --over p_na --over threshold --goal wins --out tuned",
    ),
)
