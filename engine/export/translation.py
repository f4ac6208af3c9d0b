"""A file in another format is read by wording it as a rule file, so one binder checks all."""

from dataclasses import dataclass, field, replace

from saga.grammar import Problem


@dataclass
class Translation:
    """Lines of a rule file, each with its line in the original and words that say where it is."""

    lines: list[str] = field(default_factory=list)
    places: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    def add(self, text: str, line: int = 1, where: str = "") -> None:
        for each in text.replace("\r", "\n").split("\n"):
            self.lines.append(each)
            self.places.append((line, where))

    def add_comment(self, comment: str) -> None:
        for each in comment.splitlines():
            self.add(each if each.startswith(("#", "//")) else f"# {each}")

    def relocated(self, problem: Problem) -> Problem:
        """Move a problem of the text to the original."""
        line, where = self.places[min(problem.line, len(self.places)) - 1]
        message = where + problem.message
        return replace(
            problem, line=line, column=1, end_line=line, end_column=2, message=message, fixes=()
        )
