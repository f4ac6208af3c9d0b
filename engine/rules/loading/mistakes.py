"""Finding names for the binder, and collecting what it finds wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, ParamSpec, TypeVar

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


class Reference(NamedTuple):
    """A place where a name stands. Its `kind` is "name" (sensor, let, param), "action" or "tag"."""

    kind: str
    name: str
    statement: Statement
    span: Span


Note = Callable[[str, Span], None]


class Report:
    """A file's problems so far and, if they are wanted, its references."""

    def __init__(
        self, problems: Iterable[Problem], references: list[Reference] | None = None
    ) -> None:
        self.problems, self.references = list(problems), references
        self._statement = Statement(0, (), None, (), None)  # that is being bound

    def noting(self, kind: str) -> Note | None:
        """Give what a `Names` is to call for each name that it finds."""
        if (found := self.references) is None:
            return None
        return lambda name, span: found.append(Reference(kind, name, self._statement, span))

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
        self._statement = statement
        try:
            return bind(*args, **kwargs)
        except Mistake as mistake:
            self.add(statement, mistake.span, mistake.message, mistake.instead)
            return None


class Names:
    """Names to look up in constant time. `lack` starts the error: 'clp1 has no sensor'."""

    def __init__(self, names: Iterable[str], lack: str, note: Note | None = None) -> None:
        self._names, self._lack, self._note = dict.fromkeys(names), lack, note
        self._comparisons = 0
        self._by_fold: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            self._by_fold[fold(name)].append(name)

    def __contains__(self, typed: str) -> bool:
        return typed in self._names or fold(typed) in self._by_fold

    def find(self, typed: str, span: Span) -> str:
        """Give the one name that `typed` stands for."""
        name = typed if typed in self._names else self._respelled(typed, span)
        if self._note:
            self._note(name, span)
        return name

    def _respelled(self, typed: str, span: Span) -> str:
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
