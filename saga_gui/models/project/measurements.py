"""The scores that the window has measured for runs, kept from one opening to the next."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from saga.engine import FileError, Score
from saga.engine.analysis.worth import Gain
from saga.engine.api import Setup
from saga_gui.models.project.state import UserState
from saga_gui.models.work.questions import Renewal

MOST_KEPT, MOST_CURVES_KEPT = 200, 30  # runs


class Measurements:
    """A run is known by its file, its length and what decides it, since a name can be reused."""

    def __init__(self, state: UserState) -> None:
        self._state, self._kept = state, state.get("measured", {})
        self._curves = state.get("curves", {})

    def get(self, path: Path, setup: Setup, episodes: int) -> Renewal | None:
        with suppress(LookupError, TypeError):
            found_at, best, seed, gain = self._kept[_key(path, setup, episodes)]
            return Renewal(
                found_at,
                _read(Score, best),
                seed and _read(Score, seed),
                gain and _read(Gain, gain),
            )
        return None

    def keep(self, path: Path, setup: Setup, episodes: int, found: Renewal) -> None:
        parts = (each and asdict(each) for each in (found.best, found.seed, found.gain))
        self._kept[_key(path, setup, episodes)] = [found.found_at, *parts]
        self._kept = self._stored("measured", self._kept, MOST_KEPT)

    def curve(self, path: Path, setup: Setup, episodes: int) -> dict[int, Score]:
        """Give the scores of a run's best plans, by the episodes of their finding."""
        with suppress(LookupError, TypeError, ValueError):
            return {
                at: _read(Score, each) for at, each in self._curves[_key(path, setup, episodes)]
            }
        return {}

    def keep_curve(self, path: Path, setup: Setup, episodes: int, found: dict[int, Score]) -> None:
        self._curves[_key(path, setup, episodes)] = [(at, asdict(s)) for at, s in found.items()]
        self._curves = self._stored("curves", self._curves, MOST_CURVES_KEPT)

    def _stored(self, name: str, entries: dict[str, Any], most: int) -> dict[str, Any]:
        latest = dict(list(entries.items())[-most:])
        with suppress(FileError):
            self._state.put(name, latest)
        return latest


def _key(path: Path, setup: Setup, episodes: int) -> str:
    return f"{path} {episodes} {setup.learner} {setup.seed} {setup.world_version} {setup.options}"


def _read(kind: Any, fields: dict[str, Any]) -> Any:
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in dict(fields).items()})
