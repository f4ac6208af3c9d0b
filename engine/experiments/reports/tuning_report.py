"""A tuning's `settings.toml`, `search.csv` and `report.html`."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from saga.engine.common.files import write_text
from saga.engine.experiments.comparing import comparisons, number_text, title_of
from saga.engine.experiments.reports.charts import Series, line_chart
from saga.engine.experiments.reports.markup import REPORT, Part, note, page, table, tag
from saga.engine.experiments.reports.sweep_report import as_cell, curves_and_figures, write_table
from saga.engine.experiments.results import Band
from saga.engine.experiments.tuning.genes import parameters_of
from saga.engine.experiments.tuning.outcome import Tuning
from saga.engine.learners.settings_file import settings_text

SETTINGS, SEARCH = "settings.toml", "search.csv"
MOST_POINTS = 500


def write_tuning_files(found: Tuning) -> None:
    setup, world = found.setup, Path(found.setup.world).name
    heading = [f"Tuned for {title_of(found.goal)} in {world}.", *found.verdict]
    text = settings_text(setup.learner, setup.parameters, heading)
    write_text(found.folder / SETTINGS, text)
    title = f"Tuning {setup.learner} in {world}"
    write_text(found.folder / REPORT, page(title, _sections(found, text)))
    write_table(found.folder / SEARCH, _rows(found))


def _rows(found: Tuning) -> Iterator[Sequence[object]]:
    yield ["evaluation", "seed", *found.winner, found.goal, "error"]
    for member, seed, _, _, error in found.steps:
        values, score = parameters_of(found.genes, member.genome).values(), found.score(member)
        shown = score if math.isfinite(score) else None
        yield [member.number + 1, seed, *map(as_cell, values), shown, error]


def _sections(found: Tuning, settings: str) -> Iterator[Part]:
    goal, seeds = title_of(found.goal), found.confirmation.seeds
    failed = sum(bool(step.error) for step in found.steps)
    yield tag(
        "p",
        f"The search made {len(found.steps):,} runs, for the best {goal}. Its winner then met the "
        f"settings as given on random seeds {seeds[0]} to {seeds[-1]}, which had no part in "
        "choosing it. ",
        tag("span", f"{failed:,} failed: see {SEARCH}.", class_="bad") if failed else None,
    )
    yield tag("div", *(tag("p", sentence) for sentence in found.verdict), class_="findings")
    yield from (tag("h2", "The winner"), tag("pre", settings, class_="scroll"))
    yield note("To use it: ", tag("code", f"saga run WORLD --settings {SETTINGS}"))
    yield from curves_and_figures(found.confirmation, comparisons(found.confirmation))
    yield tag("h2", "The search")
    steps = found.steps[:: -(-len(found.steps) // MOST_POINTS)]
    x = np.array([step.member.number + 1 for step in steps], float)
    lines = {
        "best member": np.array([found.score(step.best) for step in steps]),
        "median member": np.array([found.score(step.median) for step in steps]),
    }
    series = [Series(name, Band(x, y, y, y)) for name, y in lines.items()]
    yield line_chart(f"The population's {goal}", series, "Evaluation")
    yield note("The last population. Each figure is one run, so the best are partly lucky.")
    rows = (
        [number_text(found.score(each)), *parameters_of(found.genes, each.genome).values()]
        for each in reversed(found.population)
    )
    yield table([goal, *found.winner], rows)
