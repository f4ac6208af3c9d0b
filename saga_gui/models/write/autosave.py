"""Keeping the editor's text safe from crashes, and from other programs that write its file."""

import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from saga.engine.common.errors import FileError
from saga.engine.common.files import read_styled, read_text, write_text
from saga_gui.models.changes import Change, Signal
from saga_gui.models.notices import Notices
from saga_gui.models.project.folders import stamp
from saga_gui.models.write.document import Document

DRAFT_SECONDS = 1.0  # of typing that a crash can cost


class Drafts:
    """A draft is the file's path on one line, then the text. A live window locks its own."""

    def __init__(self, folder: Path, document: Document, notices: Notices) -> None:
        self._folder, self._document, self._notices = folder, document, notices
        self._own = folder / f"{secrets.token_hex(8)}.draft"
        self._lock = _lock_of(self._own)
        self._kept: str | None = None
        self._due, self._has_failed = 0.0, False

    def keep(self) -> None:
        """Write down unsaved text, or drop the draft of text that has since been saved."""
        document = self._document
        wanted = document.text if document.modified else None
        if wanted == self._kept or (wanted is not None and time.monotonic() < self._due):
            return
        self._kept, self._due = wanted, time.monotonic() + DRAFT_SECONDS
        if wanted is None:
            self.close()
            return
        try:
            self._write()
        except FileError as error:
            if not self._has_failed:  # or a full disk would be announced as often as one types
                self._has_failed = True
                raise FileError(f"{error}\nUntil you save, a crash would lose your text.") from None

    def _write(self) -> None:
        document = self._document
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            raise FileError(f"{self._folder}: cannot keep drafts: {error.strerror}.") from None
        write_text(self._own, f"{document.path or document.name}\n{document.text}")
        self._has_failed = False

    def close(self) -> None:
        if self._lock.is_locked:
            self._lock.release(force=True)
            _remove(self._own)

    def offer(self) -> None:
        """Offer the newest text that a window left behind when it died."""
        for draft in sorted(self._folder.glob("*.draft"), key=stamp, reverse=True):
            with suppress(Timeout, OSError, FileError), _lock_of(draft):
                where, _, text = read_text(draft).partition("\n")
                self._notices.post(
                    "draft",
                    f"The window closed last time with unsaved text in {Path(where).name}.",
                    {
                        "Restore it": partial(self._restore, draft, Path(where), text),
                        "Discard it": partial(self._discard, draft),
                    },
                )
                return

    def _restore(self, draft: Path, path: Path, text: str) -> None:
        document = self._document
        if document.modified:
            self.offer()
            raise FileError(f"Save {document.name} first, since the text would take its place.")
        if path.is_absolute() and path.is_file():
            document.open(path)
            document.edit(text)
        else:
            document.start(path.name, text, unsaved=True)
        self._write()
        self._kept = text
        self._discard(draft)

    def _discard(self, draft: Path) -> None:
        _remove(draft)
        self.offer()


def _lock_of(draft: Path) -> FileLock:
    return FileLock(draft.with_suffix(".lock"), blocking=False)


def _remove(draft: Path) -> None:
    for path in (draft, draft.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()


class FileWatch:
    """Notices that another program has changed the open file."""

    def __init__(
        self, document: Document, notices: Notices, changed: Signal[Change], said: Signal[str]
    ) -> None:
        self._document, self._notices, self._changed, self._said = document, notices, changed, said
        changed.connect(self._hear)

    @property
    def in_conflict(self) -> bool:
        """Whether saving would overwrite changes that the user has not decided about."""
        self.look()
        return "file" in self._notices.open

    def look(self) -> None:
        document, path = self._document, self._document.path
        if path is None or (now := stamp(path)) == document.stamp:
            return
        document.stamp, untouched = now, not document.modified
        try:
            theirs, style = read_styled(path)
        except FileError:
            document.saved = None
            self._said.emit(f"{path.name} can no longer be read. Save writes it again.")
            self._changed.emit(Change.TEXT)
            return
        if theirs == document.saved:
            return
        document.saved, document.style = theirs, style
        if untouched or theirs == document.text:
            self._load(theirs)
        else:
            text = f"Another program has changed {path.name}, and so have you."
            load = partial(self._load, theirs)
            self._notices.post("file", text, {"Load theirs": load, "Keep mine": lambda: None})

    def _load(self, theirs: str) -> None:
        self._document.edit(theirs)
        self._changed.emit(Change.TEXT)
        self._said.emit(f"Another program changed {self._document.name}. Undo brings yours back.")

    def _hear(self, change: Change) -> None:
        if change & Change.DOCUMENT or (change & Change.TEXT and not self._document.modified):
            self._notices.withdraw("file")
