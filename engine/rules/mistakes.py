"""Finding names for the binder, and collecting what it finds wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from saga.engine.names import fold, spellings, suggestion
from saga.grammar import Problem
from saga.grammar.limits import MOST_PROBLEMS
from saga.grammar.problems import too_many_errors
from saga.grammar.spelling import shown
from saga.grammar.tree import Span, Statement

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# Finding the nearest name is slow, so a file full of wrong names gets only so much of it.
_MOST_COMPARISONS = 5_000
_LONGEST_COMPARED = 80


class Mistake(Exception):
    """A part of a statement has no meaning."""

    def __init__(self, span: Span, message: str) -> None:
        self.span, self.message = span, message


class TooManyMistakes(Exception):
    """Checking further would take long and help nobody."""


class Report:
    """A file's problems so far."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)

    def add(self, statement: Statement, span: Span, message: str) -> None:
        """Note an error."""
        if len(self.problems) == MOST_PROBLEMS:
            self.problems.append(too_many_errors(statement.line))
        if len(self.problems) > MOST_PROBLEMS:
            raise TooManyMistakes
        self.problems.append(statement.problem(span, message))

    def attempt(
        self,
        statement: Statement,
        bind: Callable[_Arguments, _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result | None:
        """Bind one part of a statement. A mistake is noted, so that the rest is still checked."""
        try:
            return bind(*args, **kwargs)
        except Mistake as mistake:
            self.add(statement, mistake.span, mistake.message)
            return None


class Names:
    """Names to look up in constant time. `lack` starts the error: 'clp1 has no sensor'."""

    def __init__(self, names: Iterable[str], lack: str) -> None:
        self._names, self._lack = dict.fromkeys(names), lack
        self._comparisons = 0
        self._by_fold: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            self._by_fold[fold(name)].append(name)

    def __contains__(self, typed: str) -> bool:
        return typed in self._names or fold(typed) in self._by_fold

    def find(self, typed: str, span: Span) -> str:
        """Give the one name that `typed` stands for."""
        if typed in self._names:
            return typed
        found = spellings(typed, self._by_fold.get(fold(typed), ()))
        if not found:
            raise Mistake(span, f"{self._lack} {shown(typed)}. {self._hint(typed)}")
        if len(found) > 1:
            choice = " or ".join(map(shown, found[:2]))
            raise Mistake(span, f"{shown(typed)} could be {choice}. Spell it exactly.")
        return found[0]

    def _hint(self, typed: str) -> str:
        if self._comparisons > _MOST_COMPARISONS or len(typed) > _LONGEST_COMPARED:
            return "Check its spelling."
        self._comparisons += len(self._names)
        return suggestion(typed, self._names)
