"""Keeping unsaved text safe from a crash."""

import secrets
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from saga.engine import FileError
from saga.engine.common.files import read_text, write_text
from saga_gui.models.changes import Signal
from saga_gui.models.notices import Notices
from saga_gui.models.project.folders import stamp
from saga_gui.models.write.documents import Documents
from saga_gui.models.write.text_file import TextFile

DRAFT_SECONDS = 1.0  # of typing that a crash can cost


class _Draft:
    """Its file's path on one line, then the text. It is locked while its window lives."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"{secrets.token_hex(8)}.draft"
        self.lock = _lock_of(self._path)
        self.text: str | None = None

    def write(self, file: TextFile) -> None:
        self.text, folder = file.text, self._path.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.lock.acquire()
        except OSError as error:
            raise FileError(f"{folder}: cannot keep drafts: {error.strerror}.") from None
        write_text(self._path, f"{file.place}\n{file.text}")

    def drop(self) -> None:
        self.lock.release(force=True)
        _remove(self._path)


class Autosave:
    def __init__(
        self, folder: Path, documents: Documents, notices: Notices, shown: Signal[str]
    ) -> None:
        self._folder, self._documents, self._notices = folder, documents, notices
        self._shown = shown
        self.drafts: dict[TextFile, _Draft] = {}
        self._due, self._has_failed = 0.0, False

    def keep(self) -> None:
        """Write down unsaved texts, and drop the drafts of those since saved or closed."""
        unsaved = [file for file in self._documents.open if file.modified]
        for file in self.drafts.keys() - unsaved:
            self.drafts.pop(file).drop()
        if time.monotonic() < self._due:
            return
        try:
            for file in unsaved:
                if file not in self.drafts or self.drafts[file].text != file.text:
                    self._due = time.monotonic() + DRAFT_SECONDS
                    self._write(file)
        except FileError as error:
            if not self._has_failed:  # or a full disk would be announced as often as one types
                self._has_failed = True
                raise FileError(f"{error}\nUntil you save, a crash would lose your text.") from None

    def close(self) -> None:
        while self.drafts:
            self.drafts.popitem()[1].drop()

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

    def _write(self, file: TextFile) -> None:
        self.drafts.setdefault(file, _Draft(self._folder)).write(file)
        self._has_failed = False

    def _restore(self, draft: Path, path: Path, text: str) -> None:
        documents = self._documents
        edited_since = (found := documents.find(path)) and found.modified
        if path.is_absolute() and path.is_file() and not edited_since:
            file = documents.load(path)
            file.edit(text)
        else:
            file = documents.blank(path.absolute())
            file.text, file.saved = text, None
            documents.add(file)
        self._shown.emit("Editor")
        self._write(file)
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
