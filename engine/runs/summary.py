"""A line about a run, which its file keeps ready so that a folder of runs is listed at once."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from saga.engine.common.errors import UsageError
from saga.engine.runs.file import RunFile
from saga.engine.runs.reader import Run
from saga.engine.runs.soundness import well_typed
from saga.engine.runs.whereabouts import bare_name

MOST_NOTE_CHARACTERS = 10_000


@dataclass(frozen=True)
class RunSummary:
    """Of side A, where both learn. The score is the best plan's, or else that of its trial."""

    world: str  # without its folder
    world_version: str
    learner: str
    random_seed: int
    episodes: int
    finished: bool
    rules: int
    mean_payoff: float | None
    payoff_interval: Sequence[float] | None  # 95%
    win_rate: float | None
    created: float  # as `time.time` gives it
    note: str = ""

    @property
    def date(self) -> datetime:
        return datetime.fromtimestamp(self.created)


def summary_of(path: str | Path) -> RunSummary:
    """Read a run's summary. One that is live, was killed or is of an older format is read whole."""
    file = RunFile(Path(path))
    about = file.about()
    own = {"created": about.get("created") or file.modified, "note": about.get("note", "")}
    try:
        return well_typed(RunSummary(**(about.get("summary") or _figures(Run(file))) | own))
    except (TypeError, ValueError) as error:
        raise file.damaged(error) from None


def set_note(path: str | Path, note: str) -> None:
    """Keep the user's own words with a run, even a live one."""
    if len(note) > MOST_NOTE_CHARACTERS:
        raise UsageError(f"A run's note may have up to {MOST_NOTE_CHARACTERS:,} characters.")
    run = Run(path)  # so a damaged file is never written to
    run.file.save_about(note=note)


def store_summary(run: Run) -> None:
    """It lasts until the run's status next changes."""
    run.file.save_about(summary=_figures(run))


def _figures(run: Run) -> dict[str, object]:
    setup, status, best = run.setup, run.status, run.best()
    payoff = rate = interval = None
    if score := run.score:
        payoff, rate = score.mean_payoff, score.win_rate
        interval = score.payoff_interval and list(score.payoff_interval)
    elif len(run.champions) and (trial := run.champions[-1])["cases"]:
        payoff = float(trial["payoff"] / trial["cases"])
        rate = float(trial["wins"] / trial["cases"]) if setup.has_wins else None
    elif run.plays_a_mix:
        payoff = run.online_payoff
    what = bare_name(setup.world), setup.world_version, setup.learner, setup.seed
    so_far = status.episodes, status.finished, len(best.rules) if best else 0
    return asdict(RunSummary(*what, *so_far, payoff, interval, rate, 0.0))
