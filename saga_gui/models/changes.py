"""How models tell views that something changed."""

from collections.abc import Callable
from enum import Flag, auto
from typing import Generic, TypeVar

News = TypeVar("News")


class Change(Flag):
    """What is no longer as it was drawn."""

    PROJECT = auto()  # another folder is open
    FILES = auto()  # the editor's tabs, or the one in front
    DOCUMENT = auto()  # another rule file is the editor's plan
    WORLD = auto()  # a file of a world in view was edited
    SCORES = auto()  # of the files and runs in the tree
    OUTPUT = auto()  # a world has printed
    COMPARED = auto()  # the plans picked to compare, or the case
    TEXT = auto()  # it was edited or saved
    CHECK = auto()  # its plan, world and problems
    LAUNCH = auto()  # the settings of the next run
    ACTIVITY = auto()  # what the worker is doing
    LIBRARY = auto()  # what the project's folder holds
    RUN = auto()  # another run is open
    HISTORY = auto()  # the open run grew
    THEME = auto()
    ANSWER = auto()  # a queue has answered a question
    WHAT_IF = auto()  # a sensor is supposed otherwise, or a move forced
    NOTICE = auto()
    BREAKS = auto()
    GROUP = auto()  # rules are grouped otherwise, or another group is chosen
    TRUST = auto()  # the user has agreed to run some code
    EXPERIMENT_FORM = auto()  # the settings of the next experiment
    EXPERIMENT = auto()  # the open one, or how far it is
    PLAYERS = auto()  # who opposes the editor's plan
    # One for each field of the selection.
    PLAN = auto()
    RULES = auto()
    EPISODE = auto()
    MOVE = auto()
    EVENT = auto()
    LINE = auto()
    SOURCE = auto()
    CASE = auto()
    AGAINST = auto()


NOTHING = Change(0)
EVERYTHING = ~NOTHING
SHOWN_PLAN = Change.HISTORY | Change.PLAN | Change.EPISODE


class Signal(Generic[News]):
    """Calls its listeners, in the order in which they came."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[News], object]] = []

    def connect(self, listener: Callable[[News], object]) -> None:
        self._listeners.append(listener)

    def emit(self, news: News) -> None:
        for listener in self._listeners:
            listener(news)
