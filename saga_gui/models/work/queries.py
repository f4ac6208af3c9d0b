"""Questions that a worker answers while the user goes on. On each topic only the latest counts."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from saga_gui.models.changes import Change, Signal
from saga_gui.models.work.worker import CLOSING_SECONDS, Job, Order, Report, Worker, failure_text

NOTICE_SECONDS = 0.5  # quicker work comes and goes without a word
Value = TypeVar("Value")


class Question(NamedTuple):
    job: Callable[..., object]  # takes the arguments, and then a Line
    arguments: tuple[Any, ...]
    then: Callable[[Any], object] | None = None


@dataclass
class Answer(Generic[Value]):
    """While it is `pending`, the value and its arguments are those of an earlier question."""

    value: Value | None = None
    arguments: tuple[Any, ...] = ()
    failure: str = ""
    pending: bool = False
    error: Exception | None = None  # behind the failure


class QueryQueue:
    """A topic is the work in a few words, such as "Replaying", which the status bar shows."""

    def __init__(
        self, changed: Signal[Change], failed: Signal[str], placed: Callable[[Job], Job]
    ) -> None:
        self._changed, self._failed, self._placed = changed, failed, placed
        self.worker: Worker | None = None
        self._latest: dict[str, Question] = {}
        self._answers: dict[str, Answer[Any]] = {}
        self._waiting: dict[str, Question] = {}
        self._current: tuple[str, Question] | None = None
        self._began = 0.0
        self.doing = ""  # the topic in hand, once it has taken long enough to mention
        self.share, self.compiling = 0.0, False

    @property
    def busy(self) -> bool:
        return self._current is not None

    @property
    def unfinished(self) -> list[str]:
        """The topics of the jobs that were requested, such as exports, and are not yet done."""
        jobs = [*filter(None, [self._current]), *self._waiting.items()]
        return [topic for topic, question in jobs if question.then]

    def ask(self, topic: str, job: Callable[..., Value], *arguments: Any) -> Answer[Value]:
        """Give what is known. If the question is new, Change.ANSWER will say when to ask again."""
        answer, question = self._answers.setdefault(topic, Answer()), Question(job, arguments)
        if question != self._latest.get(topic):
            answer.pending, answer.failure = True, ""
            self._queue(topic, question)
        self._latest[topic] = question  # equal, but quicker to compare with the next
        return answer

    def known(self, topic: str, job: Callable[..., Value], *arguments: Any) -> Value | None:
        """Give the answer to a question only if somebody has asked it already."""
        if Question(job, arguments) != self._latest.get(topic):
            return None
        answer = self.ask(topic, job, *arguments)
        return None if answer.pending else answer.value

    def request(
        self, topic: str, then: Callable[[Any], object], job: Callable[..., object], *arguments: Any
    ) -> None:
        """Have a job done once. `then` gets its result; a failure is told to the user.

        A later job on the topic takes its place, so one that writes a file names it in the topic.
        """
        self._queue(topic, Question(job, arguments, then))

    def retry(self) -> None:
        """Let the questions that failed, or were stopped, be asked again."""
        for topic, answer in self._answers.items():
            if answer.failure:
                self._latest.pop(topic, None)
        self._changed.emit(Change.ANSWER)

    def forget(self, path: Path) -> None:
        """Let the questions about a file be asked again, since another may have taken its name."""
        for topic, question in list(self._latest.items()):
            if any(isinstance(each, Path) and each == path for each in question.arguments):
                del self._latest[topic]

    def poll(self) -> None:
        if not (self.worker and self._current):
            return
        before = self.doing, self.share, self.compiling
        for report, detail in self.worker.reports():
            if report is Report.SHARE:
                self.share, self.compiling = detail, self.compiling and not detail
            elif report is Report.COMPILING:
                self.compiling = True
            elif self._current:
                self._settle(report, detail)
        if self._current and time.monotonic() > self._began + NOTICE_SECONDS:
            self.doing = self._current[0]
        if (self.doing, self.share, self.compiling) != before:
            self._changed.emit(Change.ACTIVITY)

    def stop(self) -> None:
        """Drop all the work. The worker is killed, since a world that hangs hears no order."""
        for topic in self._answers:
            if self._answers[topic].pending:
                self._answers[topic] = Answer(failure=f"{topic} was stopped.")
        self.close()
        self._changed.emit(Change.ANSWER | Change.ACTIVITY)

    def close(self) -> None:
        if self.worker:
            self.worker.end(0.0 if self._current else CLOSING_SECONDS)
        self.worker, self._current, self._waiting, self.doing = None, None, {}, ""

    def _queue(self, topic: str, question: Question) -> None:
        self._waiting[topic] = question
        if self.worker and self._current and self._current[0] == topic:
            self.worker.send(Order.STOP)
        self._take_next()

    def _take_next(self) -> None:
        if self._current or not self._waiting:
            return
        topic = next(iter(self._waiting))
        question = self._waiting.pop(topic)
        if self.worker is None or not self.worker.process.is_alive():
            self.worker = Worker()
        self.worker.send(self._placed(partial(question.job, *question.arguments)))
        self._current, self._began = (topic, question), time.monotonic()

    def _settle(self, report: Report, detail: Any) -> None:
        assert self._current
        topic, question = self._current
        overtaken = topic in self._waiting
        self._current, self.doing, self.share, self.compiling = None, "", 0.0, False
        self._take_next()
        if overtaken:
            return
        if question.then is None:
            self._answers[topic] = (
                Answer(detail, question.arguments)
                if report is Report.DONE
                else Answer(failure=failure_text(detail), error=detail)
            )
            self._changed.emit(Change.ANSWER)
        elif report is Report.DONE:
            question.then(detail)
        else:
            self._failed.emit(failure_text(detail))
