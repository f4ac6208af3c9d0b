"""A published experiment, as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from saga.engine.experiments.agreement import Agreement, Cells, Verdict
from saga.engine.experiments.jobs import Recipe


class Claim(NamedTuple):
    what: str  # is measured
    published: str  # the source's figure, in words; empty if it has none
    agreement: Agreement


class Plot(NamedTuple):
    """Median curves in their bands."""

    title: str
    lines: Mapping[str, tuple[str, str]]  # a name in the legend -> a cell, and one of its curves
    mark: float | None = None  # a published level
    x_title: str = "Episode"


class Trend(NamedTuple):
    """Median figures in their bands, against a setting that differs from cell to cell."""

    title: str
    x_title: str
    cells: Mapping[float, str]  # by that setting's value
    lines: Mapping[str, str]  # a name in the legend -> a figure
    mark: float | None = None


@dataclass(frozen=True)
class Experiment:
    """Each of `cells` runs on seeds 1 to `seeds`. Experiments that share a cell share its runs."""

    name: str
    title: str
    source: str
    method: str  # what is run and measured, in a sentence or two
    cells: Mapping[str, Recipe]
    claims: Sequence[Claim]
    plots: Sequence[Plot | Trend] = ()
    note: str = ""  # why ours differ, where they do; a blank line parts paragraphs
    seeds: int = 20


class Reproduction(NamedTuple):
    experiment: Experiment
    cells: Cells
    verdicts: Sequence[Verdict]  # one a claim
    fault: str = ""  # why it could not be judged
