"""Opening folders, files, examples and worlds. Each gets a tab of its own, and replaces nothing."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from saga.engine import FileError, Run, UsageError
from saga.engine.api import SUFFIXES, is_run_file, parts, same_world, summary_of
from saga.engine.common.files import read_text
from saga.engine.common.settings import Value
from saga.engine.experiments.store import STORE
from saga.resources import examples
from saga_gui.models.project.examples import example_for
from saga_gui.models.project.folders import made, write_world
from saga_gui.models.project.listing import is_simulator, list_folder
from saga_gui.models.write.text_file import whole_path
from saga_gui.models.write.world_line import blank_text, stated

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

UNTITLED = "untitled.rules"
MOST_READ = 50  # rule files, in looking for one that names a world
_EXPORTED_PLAN = b"label,if,then,"


class Opener:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._documents, self._project = bench, bench.documents, bench.project

    def begin(self, path: Path | None) -> None:
        """Open what the command line names, or else all as it was left."""
        if path is None or path.is_dir():
            self.project(path or self._bench.session.last_project)
            return
        if path.suffix.lower() == ".py":  # to name code on the command line is to consent
            self._bench.trust.give(str(whole_path(path)))
        self.open_in_its_folder(path)

    def would_move_to(self, path: Path) -> bool:
        """Say whether a file's folder can become the project, with nothing closed for it."""
        bench = self._bench
        is_idle = not (bench.runner.busy or bench.experiments.runner.busy)
        is_empty = self._project.is_scratch and all(f.disposable for f in self._documents.open)
        is_ours = whole_path(path).is_relative_to(self._project.runs_folder)
        return is_idle and is_empty and path.is_file() and not is_ours

    def open_in_its_folder(self, file: Path) -> None:
        """Open a file in its project. That of a run may be the one that holds `runs`."""
        folder, is_run = file.parent.resolve(), is_run_file(file)
        if is_run:  # first, so that a bad file changes nothing
            summary_of(file)
        elif not _is_table(file):
            read_text(file)
        self.project(folder.parent if is_run and folder.name == "runs" else folder, pick=False)
        self.open(file)

    def open(self, path: Path) -> None:
        """Open whatever a path holds. A folder closes every tab, so ask about edits first."""
        bench = self._bench
        if (path / STORE).is_file():
            bench.experiments.open(path.absolute())
            bench.show("Experiments")
        elif path.is_dir():
            self.project(path)
        elif is_run_file(path):
            self._run(path)
        elif _is_table(path):
            self.world(f"table:{whole_path(path)}")
        else:
            if path.suffix.lower() == ".py" and is_simulator(path):
                self._plan_for(str(whole_path(path)))
            self._documents.load(path)
            bench.show("Editor")
        if not whole_path(path).is_relative_to(self._project.folder):
            bench.session.remember(path)

    def pick(self, path: Path) -> None:
        """Turn to a row of the tree. In Debug, a plan or a run is then debugged in its place."""
        bench, was = self._bench, self._bench.workspace
        text = next((each for each in self._documents.open if each.place == path), None)
        if text and (text.path is None or not is_simulator(path)):
            self._documents.show(text)
            bench.show("Editor")
        elif bench.browser.is_open(path):
            bench.browser.select(source="plan")
            bench.show("Evolve")
        else:
            self.open(path)
        if was == "Debug" and path.suffix in (".rules", ".saga"):
            bench.show(was)

    def project(self, folder: Path | None, pick: bool = True) -> None:
        """Turn to a folder, or to none. In one that is new to us, `pick` opens a plan."""
        bench, documents = self._bench, self._documents
        if bench.runner.busy or bench.experiments.runner.busy:
            raise UsageError("A run is under way. Stop it first (F8).")
        if documents.open or bench.browser.run:
            bench.session.keep()
        self._project.open(folder)
        documents.close_all()
        bench.browser.open(None)
        bench.experiments.open(None)
        bench.show("Start" if self._project.is_scratch else "Editor")
        bench.session.restore()
        if not self._project.is_scratch:
            bench.session.remember(self._project.folder)
            if pick and not (documents.open or bench.browser.run):
                self._first_files()

    def example(self, name: str) -> None:
        self._documents.start(f"{name}.rules", examples()[name])
        self._bench.show("Editor")

    def example_world(self, example: str) -> None:
        """Open the user's own copy of one of the Python examples, as a project."""
        path = self._bench.home.resolve() / "examples" / example / f"{example}.py"
        if path.exists():
            self.project(path.parent)
        else:
            self.new_world(path, example)

    def new_world(self, path: Path, example: str) -> None:
        """Write a simulator and its seed. Outside the project, its folder becomes the next."""
        path, project = whole_path(path), self._project
        is_fresh = not (path.parent.is_dir() and any(path.parent.iterdir()))
        seed = write_world(made(path.parent) / path.name, example)
        if is_fresh:  # it holds nothing but what the user will write
            self._bench.trust.keep(path.parent)
        if project.is_scratch or not path.is_relative_to(project.folder):
            self.project(path.parent, pick=False)
        self._bench.trust.give(str(path))
        for each in seed, path:
            self._documents.load(each)
        project.refresh()
        self._bench.show("Editor")

    def new_plan(self) -> None:
        """Start a rule file for the editor's world or, with none, offer the worlds."""
        name, run = self._bench.document.world_name, self._bench.browser.run
        if name:
            self._blank(name, stated(self._bench.document.text).options)
        elif run:
            self._blank(run.setup.world, run.setup.options)
        self._bench.show("Editor" if name or run else "Start")

    def world(self, name: str) -> None:
        """Turn to a world that the user has picked, with a plan for it."""
        self._bench.trust.give(name)
        if example := example_for(name):
            self.example(example)
        else:
            self._plan_for(name)
            self._bench.show("Editor")

    def _run(self, path: Path) -> None:
        """A run brings its seed and settings, unless the editor holds a plan of the user's."""
        bench = self._bench
        run = Run(path.absolute())
        bench.browser.take(run)
        if self._bench.document.disposable:
            bench.adopt_setup()
        bench.show("Held-out rows" if run.held_out else "Evolve")

    def _first_files(self) -> None:
        listing = list_folder([self._project.folder])
        with suppress(FileError):
            for path in listing.simulators[:1]:
                self._documents.load(path)
                self._plan_for(str(path))
            for path in () if self._documents.open else listing.plans[:1]:
                self._documents.load(path)

    def _plan_for(self, world: str) -> None:
        """Make the editor's plan one for a world: an open one, one beside it, or a new one."""
        documents, file = self._documents, Path(parts(world).path)
        for document in documents.plan, *documents.plans:
            if document.world_name and same_world(document.world_name, world):
                documents.show(document)
                return
        beside = sorted(file.parent.glob("*.rules")) if file.name else []
        for path in sorted(beside, key=lambda each: each.stem != file.stem)[:MOST_READ]:
            with suppress(FileError):
                name = stated(read_text(path)).name
                if name and same_world(parts(name).read_in(path.parent), world):
                    documents.load(path)
                    return
        self._blank(world, {})

    def _blank(self, world: str, options: Mapping[str, Value]) -> None:
        spelled = parts(world).written_in(self._project.folder)
        self._documents.start(UNTITLED, blank_text(spelled, options))


def _is_table(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES:
        return False
    with suppress(OSError), path.open("rb") as file:
        header = file.readline(200).lower().translate(bytes.maketrans(b";\t", b",,"), b'" ')
        return _EXPORTED_PLAN not in header
    return False
