"""Checking the editor's text, in a form that can come from another process."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from saga.engine import Plan, UsageError
from saga.engine.analysis.review import review
from saga.engine.api import DescribedWorld, World, check_text
from saga.grammar import FormatError, Problem, format_text, parse
from saga_gui.models.project.trust import is_permitted
from saga_gui.models.work.worker import Line

_FACTS = ("summary", "default_move", "option_table", "has_wins", "cases")
_FACTS_OF_TWO = ("seats", "opponent_option")


@dataclass(frozen=True)
class CheckedText:
    """What a text comes to. Its world is only described: the window never plays one."""

    text: str | None = None
    plan: Plan | None = None
    world: World | None = None
    problems: list[Problem] = field(default_factory=list)
    last_lines: dict[int, int] = field(default_factory=dict)  # of each statement, by its first
    untrusted: str | None = None  # a world that would have run code without consent
    files: tuple[Path, ...] = ()  # the user's, that the world loaded


def check_plan_text(
    text: str, folder: Path, trusted: Collection[str], line: Line | None = None
) -> CheckedText:
    """Find a text's errors and, in a worker, where there is time to search, its warnings."""
    refused = []

    def trust(name: str) -> bool:
        refused.extend([name] * (not is_permitted(name, trusted)))
        return not refused

    checked = (review if line else check_text)(text, folder=folder, trust=trust)
    problems = checked.problems
    if refused:
        message = "This world is a program. It is not run until you trust it."
        problems = [replace(p, message=message) if "--trust" in p.message else p for p in problems]
    last_lines = {each.line: each.end_line for each in parse(text).statements}
    world = checked.world and _described(checked.world)
    files = tuple(checked.world.files()) if checked.world else ()
    untrusted = next(iter(refused), None)
    return CheckedText(text, checked.plan, world, problems, last_lines, untrusted, files)


def formatted(text: str) -> str:
    try:
        return format_text(text)
    except FormatError as error:
        first = error.problems[0]
        raise UsageError(f"Mend line {first.line} first: {first.message}") from None


def _described(world: World) -> World:
    described = DescribedWorld(world.name, world.changed_options, world.schema)
    vars(described).update({fact: getattr(world, fact) for fact in _FACTS + _FACTS_OF_TWO})
    return described
