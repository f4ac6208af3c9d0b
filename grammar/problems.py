"""What is wrong with a rule file, and where."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from saga.grammar.limits import MOST_PROBLEMS

Severity = Literal["error", "warning"]


class TextEdit(NamedTuple):
    """New text for a stretch. Places count from 1; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Fix(NamedTuple):
    """A way to mend a problem: words for a menu, and what `edits.apply_edits` takes."""

    title: str
    edits: tuple[TextEdit, ...]


@dataclass(frozen=True, order=True)
class Problem:
    """A stretch of text and what to do about it. Places count from 1; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int
    severity: Severity
    message: str
    fixes: tuple[Fix, ...] = field(default=(), compare=False)

    def describe(self, file_name: str) -> str:
        """Word the problem as compilers do, so that editors can jump to it."""
        return f"{file_name}:{self.line}:{self.column}: {self.severity}: {self.message}"


def error_on_line(line: int, message: str) -> Problem:
    """Make an error that belongs to no particular word."""
    return Problem(line, 1, line, 2, "error", message)


def too_many_errors(line: int) -> Problem:
    """Make the error that ends a check early."""
    message = f"Checking stops here, after {MOST_PROBLEMS:,} errors. Mend those first."
    return error_on_line(line, message)
