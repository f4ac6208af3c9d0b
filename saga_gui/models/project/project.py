"""The open folder. With none open, runs are kept in the user's own folder, as a scratch project."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from saga.engine import FileError
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.listing import Listing, list_folder, with_summaries

RELIST_SECONDS = 1.0
_lister = ThreadPoolExecutor(1)


class Project:
    def __init__(self, changed: Signal[Change], home: Path) -> None:
        self._changed, self._home = changed, home.resolve()
        self.folder, self.listing = self._home, Listing()
        self._listing: Future[Listing] | None = None
        self._open_run: list[Path] = []
        self._due = 0.0

    @property
    def is_scratch(self) -> bool:
        return self.folder == self._home

    @property
    def name(self) -> str:
        return "No project" if self.is_scratch else self.folder.name or str(self.folder)

    @property
    def runs_folder(self) -> Path:
        return self.folder / "runs"

    @property
    def experiments_folder(self) -> Path:
        return self.folder / "experiments"

    @property
    def busy(self) -> bool:
        """Whether a change that we made has yet to show in the listing."""
        return not self._due

    def open(self, folder: Path | None) -> None:
        if folder and not folder.is_dir():
            raise FileError(f"{folder}: error: There is no such folder.")
        self.folder, self.listing = folder.resolve() if folder else self._home, Listing()
        self.refresh()
        self._changed.emit(Change.PROJECT | Change.LIBRARY)

    def refresh(self) -> None:
        self._listing, self._due = None, 0.0

    def include(self, run: Path | None) -> None:
        """List the open run too, wherever it is."""
        self._open_run = [run] if run else []
        self.refresh()

    def poll(self) -> None:
        """List the folder again now and then, on a side thread, since a disk may be slow."""
        if (done := self._listing) and done.done():
            self._listing, listing = None, done.result()
            if all(run.is_read for run in listing.runs):
                self._due = time.monotonic() + RELIST_SECONDS
            if listing != self.listing:
                self.listing = listing
                self._changed.emit(Change.LIBRARY)
        elif not done and time.monotonic() > self._due:
            roots = (
                [self.runs_folder, self.experiments_folder] if self.is_scratch else [self.folder]
            )
            how = roots, self._open_run, self.listing, self.busy
            self._listing = _lister.submit(_listed, *how)


def _listed(roots: list[Path], open_run: list[Path], earlier: Listing, is_urgent: bool) -> Listing:
    return with_summaries(list_folder(roots, open_run), earlier, is_urgent)
