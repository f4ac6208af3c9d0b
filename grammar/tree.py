"""The syntax tree: what a rule file says, before any world gives it a meaning."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from saga.grammar.problems import Fix, Problem, Severity, TextEdit

FLAGS = ("locked", "pinned", "off")  # the annotations that take no value


class Span(NamedTuple):
    """A stretch of a statement. Columns count from 1, and the end is exclusive.

    Rows count from 0 at the statement's first line, so a node stays valid when its rule moves.
    """

    row: int
    column: int
    end_row: int
    end_column: int

    def to(self, last: "Span") -> "Span":
        """Stretch to the end of a later span."""
        return Span(self.row, self.column, last.end_row, last.end_column)


class Token(NamedTuple):
    """A piece of a line. Its type is a terminal of rules.lark, COMMENT, or STRAY."""

    type: str
    text: str
    span: Span


class Term(NamedTuple):
    """A name, number or pattern, with quotes and escapes undone, or else a formula.

    A formula has a text too, since `half-track` may be a name and `-1` is a number.
    """

    text: str
    span: Span
    quoted: bool = False
    offset: str = ""  # the "-1" of `range - 1`
    operator: str = ""  # a sign, a function, or "(" for brackets
    operands: tuple["Term", ...] = ()
    depth: int = 0

    @property
    def whole(self) -> str:
        """The term as a single name, for places where a hyphen cannot mean a subtraction."""
        return self.text + self.offset

    @property
    def leaves(self) -> list["Term"]:
        """The names and numbers that it is made of."""
        return [leaf for each in self.operands for leaf in each.leaves] or [self]


class TupleNode(NamedTuple):
    """A condition, an action or a message."""

    terms: tuple[Term, ...]
    span: Span
    negated: bool = False


class PlainNode(NamedTuple):
    """A condition or an action in the plain spelling: its terms, and the signs between them.

    A bare name has no sign. After "in", all the other terms are the values.
    """

    terms: tuple[Term, ...]
    span: Span
    negated: bool = False
    signs: tuple[str, ...] = ()  # comparisons, with "=" for "==", or else "is" or "in"


class Junction(NamedTuple):
    """Conditions joined by OR, or in brackets by AND."""

    parts: tuple["Test", ...]
    span: Span
    negated: bool = False
    either: bool = False

    @property
    def terms(self) -> tuple[Term, ...]:
        return tuple(term for part in self.parts for term in part.terms)


Simple = TupleNode | PlainNode
Test = Simple | Junction


def simple_tests(tests: Iterable[Test]) -> Iterator[Simple]:
    """Yield the conditions as written, whatever joins them."""
    for test in tests:
        if isinstance(test, Junction):
            yield from simple_tests(test.parts)
        else:
            yield test


class Pair(NamedTuple):
    """A `key=value`. Only an annotation may lack the value."""

    key: Term
    value: Term | None


class RuleNode(NamedTuple):
    """A rule, or several if it has an OR. Its message, if it has one, is among `actions`."""

    label: Term | None
    conditions: tuple[Test, ...]
    actions: tuple[Simple, ...]
    annotations: tuple[Pair, ...]
    span: Span  # of its label, or else of its IF or ELSE
    otherwise: bool = False  # it starts with ELSE


class GuardNode(NamedTuple):
    """A `never` line."""

    action: Simple
    conditions: tuple[Test, ...]
    span: Span  # of its keyword


class LetNode(NamedTuple):
    """A `let` line."""

    name: Term
    formula: Term


class ParamNode(NamedTuple):
    """A `param` line."""

    name: Term
    value: Term
    range: tuple[Term, Term] | None


class SettingsNode(NamedTuple):
    """A `world` or `select` line."""

    keyword: str
    name: Term
    settings: tuple[tuple[Term, Term], ...]


class TagNode(NamedTuple):
    """A `tag` line."""

    name: Term
    pattern: Term | None


class SeenNode(NamedTuple):
    """A `seen` line."""

    range: TupleNode


class Broken(NamedTuple):
    """A statement with a syntax error."""

    keyword: str  # the type of its first token, in lower case
    span: Span
    message: str
    instead: str | None = None  # what would mend the span


Node = RuleNode | GuardNode | LetNode | ParamNode | SettingsNode | TagNode | SeenNode | Broken


class Statement(NamedTuple):
    """A rule, a directive or, with no `node`, a line that holds only a comment."""

    line: int
    lines: tuple[str, ...]  # its text
    node: Node | None
    comments: tuple[str, ...]  # those before its last line
    remark: str | None  # the comment on its last line

    @property
    def end_line(self) -> int:
        """The number of its last line."""
        return self.line + len(self.lines) - 1

    def edit(self, span: Span, text: str) -> TextEdit:
        """Replace a stretch of this statement."""
        first, last = self.line + span.row, self.line + span.end_row
        return TextEdit(first, span.column, last, span.end_column, text)

    def problem(
        self, span: Span, message: str, severity: Severity = "error", fixes: tuple[Fix, ...] = ()
    ) -> Problem:
        """Place a message in the file."""
        return Problem(*self.edit(span, "")[:4], severity, message, fixes)

    def error(self, span: Span, message: str, instead: str | None = None) -> Problem:
        """Place an error, with a fix if it is known what should stand there `instead`."""
        if instead is None:
            return self.problem(span, message)
        fix = Fix(f"Change to {instead}" if instead else "Remove it", (self.edit(span, instead),))
        return self.problem(span, message, fixes=(fix,))


class SyntaxTree(NamedTuple):
    """A file's statements in order, and its syntax errors."""

    statements: tuple[Statement, ...]
    problems: tuple[Problem, ...]
    complete: bool = True  # False if the file passed a limit before its end
