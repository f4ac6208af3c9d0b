"""Finding names for the binder, and collecting what it finds wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

from saga.engine.common.names import fold, nearest, spellings, suggestion
from saga.grammar import Problem
from saga.grammar.limits import MOST_PROBLEMS
from saga.grammar.problems import too_many_errors
from saga.grammar.spelling import shown, spell_name
from saga.grammar.tree import Span, Statement

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# Finding the nearest name is slow, so a file full of wrong names gets only so much of it.
_MOST_COMPARISONS = 5_000
_LONGEST_COMPARED = 80


class Mistake(Exception):
    """A part of a statement has no meaning. `instead` is text that would mend it."""

    def __init__(self, span: Span, message: str, instead: str | None = None) -> None:
        self.span, self.message, self.instead = span, message, instead


class TooManyMistakes(Exception):
    """Checking further would take long and help nobody."""


class Report:
    """A file's problems so far."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)

    def add(
        self, statement: Statement, span: Span, message: str, instead: str | None = None
    ) -> None:
        """Note an error."""
        if len(self.problems) == MOST_PROBLEMS:
            self.problems.append(too_many_errors(statement.line))
        if len(self.problems) > MOST_PROBLEMS:
            raise TooManyMistakes
        self.problems.append(statement.error(span, message, instead))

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
            self.add(statement, mistake.span, mistake.message, mistake.instead)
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
            hint, meant = self._hint(typed)
            raise Mistake(span, f"{self._lack} {shown(typed)}. {hint}", meant and spell_name(meant))
        if len(found) > 1:
            choice = " or ".join(map(shown, found[:2]))
            raise Mistake(span, f"{shown(typed)} could be {choice}. Spell it exactly.")
        return found[0]

    def _hint(self, typed: str) -> tuple[str, str | None]:
        if self._comparisons > _MOST_COMPARISONS or len(typed) > _LONGEST_COMPARED:
            return "Check its spelling.", None
        self._comparisons += len(self._names)
        meant = nearest(typed, self._names)
        return suggestion(typed, [meant] if meant else self._names), meant
