"""The texts that are open: rule files, and the Python of simulators."""

from itertools import chain, count
from pathlib import Path

from saga.engine.api import translated
from saga_gui.models.changes import Change, Signal
from saga_gui.models.notices import Notices
from saga_gui.models.project.project import Project
from saga_gui.models.work.queries import QueryQueue
from saga_gui.models.write.document import Document
from saga_gui.models.write.text_file import TextFile, whole_path

_ANOTHER_PLAN = Change.DOCUMENT | Change.TEXT | Change.CHECK


class Documents:
    """`front` is the tab in view, and `plan` the rule file that was last in view."""

    def __init__(
        self,
        changed: Signal[Change],
        checker: QueryQueue,
        trusted: set[str],
        project: Project,
        notices: Notices,
    ) -> None:
        self._changed, self._checker, self._trusted = changed, checker, trusted
        self._project, self._notices = project, notices
        self.open: list[TextFile] = []
        self.front: TextFile | None = None
        self.plan = self._nothing = self._document(Path())
        self._in_conflict: TextFile | None = None

    @property
    def plans(self) -> list[Document]:
        return [each for each in self.open if isinstance(each, Document)]

    @property
    def has_plan(self) -> bool:
        return self.plan is not self._nothing

    def find(self, path: Path) -> TextFile | None:
        return next((each for each in self.open if each.path == whole_path(path)), None)

    def start(self, name: str, text: str, unsaved: bool = False) -> Document:
        """Open rules that have no file. Their paths start from the project's folder."""
        self._drop_disposable()
        document = self._document(self._unused(name), text)
        document.saved = None if unsaved else text
        self.add(document)
        return document

    def load(self, path: Path) -> TextFile:
        """Bring a file's tab to the front, opening it if need be."""
        if found := self.find(path):
            self.show(found)
            return found
        file = self.blank(place := whole_path(path))
        file.read()
        if isinstance(file, Document):
            if translation := translated(file.text, str(path)):  # saving must not make it rules
                file = self._document(self._unused(f"{path.stem}.rules", place), translation.text)
            self._drop_disposable()
        self.add(file)
        return file

    def add(self, file: TextFile) -> None:
        self.open.append(file)
        self.show(file)

    def blank(self, place: Path) -> TextFile:
        is_python = place.suffix.lower() == ".py"
        return TextFile(self._changed, place) if is_python else self._document(place)

    def show(self, file: TextFile) -> None:
        self.front = file
        if isinstance(file, Document) and file is not self.plan:
            self._take(file)
        else:
            self._changed.emit(Change.FILES)

    def close(self, file: TextFile) -> None:
        place = self.open.index(file)
        del self.open[place]
        if file is self.front:
            self.front = self.open[min(place, len(self.open) - 1)] if self.open else None
        wanted = self.front if isinstance(self.front, Document) else self.plan
        if wanted is file or wanted is not self.plan:
            self._take(next(iter(self.plans), self._nothing) if wanted is file else wanted)
        else:
            self._changed.emit(Change.FILES)

    def close_all(self) -> None:
        self.open, self.front = [], None
        self._take(self._nothing)

    def watch(self, said: Signal[str]) -> None:
        """Take in what other programs have written, and ask about the first conflict."""
        for news in filter(None, [file.look() for file in self.open]):
            said.emit(news)
        file = next((each for each in self.open if each.theirs is not None), None)
        if file is not self._in_conflict:
            self._in_conflict = file
            self._notices.withdraw("file")
            if file:
                choices = {
                    "Load theirs": lambda: file.settle(file.theirs or ""),
                    "Keep mine": lambda: file.settle(file.text),
                }
                text = f"Another program has changed {file.name}, and so have you."
                self._notices.post("file", text, choices)

    def _take(self, document: Document) -> None:
        self.plan = document
        self._changed.emit(Change.FILES | _ANOTHER_PLAN)
        if self.has_plan:
            document.check_afresh()

    def _document(self, place: Path, text: str = "") -> Document:
        return Document(self._changed, self._checker, self._trusted, place, text)

    def _drop_disposable(self) -> None:
        self.open = [each for each in self.open if not each.disposable]

    def _unused(self, name: str, beside: Path | None = None) -> Path:
        first = (beside.parent if beside else self._project.folder) / name
        others = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
        taken = {each.place for each in self.open}
        return next(p for p in chain([first], others) if not (p in taken or p.exists()))
