"""The syntax tree: what a rule file says, before any world gives it a meaning."""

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


class Term(NamedTuple):
    """A name, number or pattern, with quotes and escapes undone."""

    text: str
    span: Span
    quoted: bool = False
    offset: str = ""  # the "-1" of `range - 1`

    @property
    def whole(self) -> str:
        """The term as a single name, for places where a hyphen cannot mean a subtraction."""
        return self.text + self.offset


class TupleNode(NamedTuple):
    """A condition, an action or a message."""

    terms: tuple[Term, ...]
    span: Span
    negated: bool = False


class Pair(NamedTuple):
    """A `key=value`. Only an annotation may lack the value."""

    key: Term
    value: Term | None


class RuleNode(NamedTuple):
    """A rule. Its message, if it has one, is among `actions` as a tuple of one term."""

    label: Term | None
    conditions: tuple[TupleNode, ...]
    actions: tuple[TupleNode, ...]
    annotations: tuple[Pair, ...]
    span: Span  # of its label, or else of its IF


class SettingsNode(NamedTuple):
    """A `world` or `select` line."""

    keyword: str
    name: Term
    settings: tuple[tuple[Term, Term], ...]


class TagNode(NamedTuple):
    """A `tag` line."""

    name: Term
    pattern: Term


class SeenNode(NamedTuple):
    """A `seen` line."""

    range: TupleNode


class Broken(NamedTuple):
    """A statement with a syntax error."""

    keyword: str  # the type of its first token, in lower case
    span: Span
    message: str
    instead: str | None = None  # what would mend the span


Node = RuleNode | SettingsNode | TagNode | SeenNode | Broken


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
