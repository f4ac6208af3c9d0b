"""The rows of the project's tree, and what can be done to a run there."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from saga.engine import FileError, Run, UsageError
from saga.engine.api import delete_run, sole_writer, summary_of
from saga.engine.common.plurals import counted
from saga_gui.models.project.listing import StoredRun
from saga_gui.models.project.scores import Standing

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

SIMULATORS, PLANS, TABLES, RUNS, SWEEPS = "Simulators", "Rule files", "Tables", "Runs", "Sweeps"
ORDERS = "Newest first", "Best score first", "Fewest rules first", "By learner", "By name"


class TreeRow(NamedTuple):
    path: Path  # of a text that was never saved, the one that it would have
    name: str
    standing: Standing = Standing()
    detail: str = ""
    note: str = ""


def sections(bench: "Workbench", order: str) -> dict[str, list[TreeRow]]:
    """List the project's files, with any others that are open."""
    listing, documents = bench.project.listing, bench.documents

    def row(path: Path, standing: Standing) -> TreeRow:
        is_inside = path.is_relative_to(bench.project.folder)
        name = path.relative_to(bench.project.folder).as_posix() if is_inside else path.name
        unsaved = any(file.modified for file in documents.open if file.place == path)
        return TreeRow(path, name, standing, "not saved" * unsaved)

    code = [file.place for file in documents.open if file not in documents.plans]
    code = list(dict.fromkeys([*listing.simulators, *listing.scripts, *code]))
    plans = dict.fromkeys([*listing.plans, *(each.place for each in documents.plans)])
    rows = {
        SIMULATORS: [row(path, Standing()) for path in code],
        PLANS: [row(path, bench.file_scores.of(path)) for path in plans],
        TABLES: [row(path, Standing()) for path in listing.tables],
        RUNS: [_run_row(bench, run) for run in sorted(listing.runs, key=_rank(bench, order))],
        SWEEPS: [TreeRow(path, path.name) for path in listing.experiments],
    }
    return {title: own for title, own in rows.items() if own or title in (PLANS, RUNS)}


def date_text(run: StoredRun) -> str:
    then = time.localtime(run.created)
    if then[:3] == time.localtime()[:3]:
        return time.strftime("%H:%M", then)
    return (
        f"{then.tm_mday} {time.strftime('%b' if then[0] == time.localtime()[0] else '%b %Y', then)}"
    )


def _run_row(bench: "Workbench", run: StoredRun) -> TreeRow:
    if (summary := run.summary) is None:
        return TreeRow(run.path, run.path.stem, detail="cannot be read" if run.is_read else "…")
    size = "learning…" if run.path == bench.runner.path else counted(summary.rules, "rule")
    detail = " · ".join(filter(None, [size, summary.learner, date_text(run)]))
    return TreeRow(run.path, run.path.stem, bench.scores.of_stored(run), detail, summary.note)


def _rank(bench: "Workbench", order: str) -> Callable[[StoredRun], Any]:
    def worst_last(run: StoredRun) -> float:
        mean = bench.scores.of_stored(run).mean
        return float("inf") if mean is None else -mean

    ranks: list[Callable[[StoredRun], Any]] = [
        lambda run: -run.created,
        worst_last,
        lambda run: (run.summary and run.summary.rules) or float("inf"),
        lambda run: run.summary.learner if run.summary else "",
        lambda run: [
            p.zfill(12) if p.isdigit() else p for p in re.split(r"(\d+)", run.path.stem.lower())
        ],
    ]
    return ranks[ORDERS.index(order)]


def rename_run(bench: "Workbench", path: Path, name: str) -> None:
    if not re.fullmatch(r'[^\\/:*?"<>|\0.][^\\/:*?"<>|\0]{0,199}', name):
        raise UsageError(
            "A run's name must not start with a dot, or hold any of \\ / : * ? \" < > |"
        )
    new = path.with_name(f"{name.removesuffix('.saga')}.saga")
    if new == path:
        return
    if new.exists():
        raise UsageError(f"{new.name} exists. Choose another name.")
    with sole_writer(path):
        summary_of(path)  # reading plays back the journal of a killed run, which has the old name
        try:
            path.rename(new)
        except OSError as error:
            raise FileError(f"{path}: cannot rename this run: {error.strerror}.") from None
    if bench.browser.is_open(path):
        bench.browser.take(Run(new), examined=not bench.inspected.is_editor)
    bench.project.refresh()


def remove_run(bench: "Workbench", path: Path, trash: Callable[[Path], bool] | None) -> bool:
    """Move a run to the trash or, with none, delete it. Say whether it has gone."""
    if trash is None:
        delete_run(path)
    else:
        with sole_writer(path):
            if not trash(path):
                return False
    if bench.browser.is_open(path):
        bench.browser.open(None)
    bench.project.refresh()
    return True
