"""From the text of a rule file to a plan, or to everything that is wrong with it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from saga.engine.catalogue import Trust
from saga.engine.common.errors import FileError, SagaError
from saga.engine.common.files import read_text
from saga.engine.export import translated
from saga.engine.export.translation import Translation
from saga.engine.rules.loading.binding import bind
from saga.engine.rules.loading.directives import bind_world, lines_of
from saga.engine.rules.loading.mistakes import Reference, Report, TooManyMistakes
from saga.engine.rules.mentions import mentions_in_text
from saga.engine.rules.plan import Plan
from saga.engine.worlds.world import World
from saga.grammar import Problem, parse
from saga.grammar.parser import collector_paused
from saga.grammar.problems import error_on_line
from saga.grammar.tree import Statement


class RuleErrors(FileError):
    """A rule file has errors. The message gives each on a line."""

    def __init__(self, name: str, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(problem.describe(name) for problem in problems))
        self.name, self.problems = name, list(problems)

    def __reduce__(self) -> tuple[type["RuleErrors"], tuple[str, list[Problem]]]:
        return type(self), (self.name, self.problems)  # so that it can leave a worker process


@dataclass(frozen=True)
class Checked:
    """What a text comes to. There is a plan unless one of the problems is an error."""

    plan: Plan | None
    world: World | None
    problems: list[Problem]


def _suited(world: World, statements: Sequence[Statement], report: Report) -> World | None:
    try:
        return world.suited_to(mentions_in_text(statements))
    except SagaError as error:
        report.problems.append(error_on_line(1, str(error).replace(": error: ", ": ", 1)))
        return None


@collector_paused()
def check_text(
    text: str,
    world: World | None = None,
    *,
    folder: Path = Path(),
    trust: Trust = False,
    references: list[Reference] | None = None,
) -> Checked:
    """Find every problem of a text. A given world overrides the one that the text names.

    Paths in the text start from `folder`, and code that it names runs only with `trust`.
    Each name that is found is added to any `references`.
    """
    tree = parse(text)
    if not tree.complete:
        return Checked(None, world, list(tree.problems))
    report, plan = Report(tree.problems, references), None
    with suppress(TooManyMistakes):
        world = world or bind_world(tree.statements, report, folder, trust)
        world = world and _suited(world, tree.statements, report)
        plan = bind(tree.statements, world, report)
    failed = any(problem.severity == "error" for problem in report.problems)
    return Checked(None if failed else plan, world, sorted(report.problems))


def read_plan(
    text: str,
    world: World | None = None,
    name: str = "<text>",
    *,
    folder: Path = Path(),
    trust: Trust = False,
) -> tuple[Plan, World]:
    """Give a text's plan and world, or raise RuleErrors, which calls the text `name`."""
    checked = check_text(text, world, folder=folder, trust=trust)
    if checked.plan is None or checked.world is None:
        raise RuleErrors(name, checked.problems)
    return checked.plan, checked.world


@dataclass(frozen=True)
class PlanFile:
    """A plan's file, read only once since it may be a pipe. `text` is a rule file's."""

    name: str
    text: str
    folder: Path = Path()
    translation: Translation | None = None  # if the file is JSON or CSV

    @classmethod
    def open(cls, path: str | Path) -> "PlanFile":
        text = read_text(path)
        translation = translated(text, str(path))
        return cls(
            str(path), translation.text if translation else text, Path(path).parent, translation
        )

    def check(self, world: World | None = None, trust: Trust = False) -> Checked:
        checked = check_text(self.text, world, folder=self.folder, trust=trust)
        return replace(checked, problems=self.relocated(checked.problems))

    def read(self, world: World | None = None, trust: Trust = False) -> tuple[Plan, World]:
        try:
            return read_plan(self.text, world, self.name, folder=self.folder, trust=trust)
        except RuleErrors as error:
            raise RuleErrors(self.name, self.relocated(error.problems)) from None

    def relocated(self, problems: list[Problem]) -> list[Problem]:
        return list(map(self.translation.relocated, problems)) if self.translation else problems


def load_plan(
    path: str | Path, world: World | None = None, *, trust: Trust = False
) -> tuple[Plan, World]:
    """Give the plan and world of a rule, JSON or CSV file, or raise FileError."""
    return PlanFile.open(path).read(world, trust)


def stated_world(text: str) -> tuple[str | None, dict[str, str]]:
    """Give the name and the options on a text's `world` line, unchecked."""
    for _, node in lines_of(parse(text).statements, "world"):
        return node.name.text, {key.text: value.text for key, value in node.settings}
    return None, {}
