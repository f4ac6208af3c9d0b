"""Each project as it was left: its tabs, its run, its settings and the panel in front."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saga.engine import FileError, SagaError

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

MOST_RECENT, MOST_KEPT = 10, 50
KEEP_SECONDS = 3.0


class Session:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._state = bench, bench.state
        self._kept: object = None
        self._due = time.monotonic() + KEEP_SECONDS

    @property
    def last_project(self) -> Path | None:
        last = self._state.get("last", "")
        return Path(last) if last and Path(last).is_dir() else None

    @property
    def recent(self) -> list[Path]:
        """The folders and files lately opened that are still there, the latest first."""
        return [
            path for each in self._state.get("recent", []) if (path := Path(str(each))).exists()
        ]

    def remember(self, *paths: Path) -> None:
        recent = dict.fromkeys(map(str, [*(path.absolute() for path in paths), *self.recent]))
        with suppress(FileError):
            self._state.put("recent", list(recent)[:MOST_RECENT])

    def poll(self) -> None:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + KEEP_SECONDS
            self.keep()

    def keep(self) -> None:
        """Write it down if it has changed. No work is lost if that fails, so it fails quietly."""
        project, now = self._bench.project, self._described()
        if (key := str(project.folder), now) != self._kept:
            self._kept, others = (key, now), self._state.get("projects", {})
            others.pop(key, None)
            with suppress(FileError):
                self._state.put("projects", dict(list(others.items())[-MOST_KEPT:]) | {key: now})
                self._state.put("last", "" if project.is_scratch else key)

    def restore(self) -> None:
        """Bring back what can be. A file may have gone, or another version have written this."""
        bench = self._bench
        left = self._state.get("projects", {}).get(str(bench.project.folder), {})
        with suppress(SagaError, AttributeError, LookupError, TypeError, ValueError):
            self._reopen(left)
            bench.launch.restore(left["launch"])
            bench.players.restore(left["players"])
            bench.show(str(left["panel"]))
            source = "plan" if left["on_run"] and bench.browser.run else "editor"
            bench.browser.select(source=source, case=max(int(left["case"]), 0))

    def _reopen(self, left: Any) -> None:
        documents, files = self._bench.documents, {}
        for number, (place, text) in enumerate(left["files"]):
            with suppress(SagaError):
                files[number] = (
                    documents.load(Path(place))
                    if text is None
                    else documents.start(Path(place).name, str(text))
                )
        for number in left["plan"], left["front"]:
            if files.get(number) in documents.open:
                documents.show(files[number])
        with suppress(SagaError):
            self._bench.browser.open(Path(left["run"]) if left["run"] else None)

    def _described(self) -> dict[str, Any]:
        bench, documents = self._bench, self._bench.documents
        kept = [each for each in documents.open if each.path or each.disposable]
        return {
            "files": [(str(each.place), None if each.path else each.text) for each in kept],
            "plan": kept.index(documents.plan) if documents.plan in kept else None,
            "front": kept.index(documents.front) if documents.front in kept else None,
            "run": str(bench.browser.run.path) if bench.browser.run else "",
            "on_run": bench.browser.selection.source != "editor",
            "case": bench.browser.selection.case,
            "panel": bench.panel,
            "launch": bench.launch.described(),
            "players": bench.players.described(),
        }
