"""A text in a tab of the editor, and the file that it came from."""

from pathlib import Path

from saga.engine import FileError
from saga.engine.common.files import TextStyle, read_styled, write_text
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.folders import Stamp, stamp


class TextFile:
    """`place` is its file or, until it is first saved, the one that it would have."""

    def __init__(self, changed: Signal[Change], place: Path, text: str = "") -> None:
        self._changed, self.place, self.text = changed, place, text
        self.path: Path | None = None
        self.saved: str | None = text  # the text in its file, as far as we know
        self.theirs: str | None = None  # what another program wrote while we had edits
        self.style, self._stamp = TextStyle(), Stamp()

    @property
    def name(self) -> str:
        return self.place.name

    @property
    def folder(self) -> Path:
        """Where the paths in the text start from."""
        return self.place.parent

    @property
    def modified(self) -> bool:
        return self.text != self.saved

    @property
    def disposable(self) -> bool:
        """Whether the text is ours, an example or the like, and the user has not touched it."""
        return self.path is None and not self.modified

    def read(self) -> None:
        self._stamp, (self.text, self.style) = stamp(self.place), read_styled(self.place, "text")
        self.saved, self.path = self.text, self.place

    def save(self, path: Path) -> None:
        text = self._as_saved_in(path.parent)
        write_text(path, text, self.style)
        self.path = self.place = whole_path(path)
        self.saved = self.text = text
        self._stamp, self.theirs = stamp(path), None
        self._changed.emit(Change.TEXT | Change.FILES)

    def edit(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._changed.emit(Change.TEXT)

    def look(self) -> str:
        """Notice what another program has done to the file, and give any news of it."""
        if self.path is None or (now := stamp(self.path)) == self._stamp:
            return ""
        self._stamp, untouched, news = now, not self.modified, ""
        try:
            theirs, self.style = read_styled(self.path)
        except FileError:
            self.saved, news = None, f"{self.name} can no longer be read. Save writes it again."
        else:
            if theirs == self.saved:
                return ""
            self.saved = self.theirs = theirs
            if untouched or theirs == self.text:
                self.settle(theirs)
                news = f"Another program changed {self.name}. Undo brings yours back."
        self._changed.emit(Change.TEXT)
        return news

    def settle(self, text: str) -> None:
        """End a conflict with another program, with their text or ours."""
        self.text, self.theirs = text, None
        self._changed.emit(Change.TEXT)

    def _as_saved_in(self, folder: Path) -> str:
        return self.text


def whole_path(path: Path) -> Path:
    """Spell a path as worlds' names do, so that one file is never open under two."""
    return path.parent.resolve() / path.name
