"""Mistakes that a user can mend. Each carries its whole message and its exit code."""

from typing import ClassVar


class SagaError(Exception):
    """The root of every error that is shown without a traceback."""

    exit_code: ClassVar[int] = 1


class FileError(SagaError):
    """A file cannot be read or written, or holds a mistake."""


class UsageError(SagaError):
    """A wrong call: an unknown world, learner, option or parameter, or a value out of range."""

    exit_code = 2
