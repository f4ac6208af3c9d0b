"""`saga explain`: the debugger's questions, answered as text. Moves and rules count from 1."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from saga.engine import UsageError
from saga.engine.api import announcing, is_run_file, side_in
from saga.engine.common.names import suggestion
from saga.engine.common.progress import Bar, say_compiling
from saga_gui.cli.command import (
    Command,
    add_opponent,
    add_seed,
    add_settings,
    add_world_override,
    whole_number,
)
from saga_gui.cli.explain import episodes, history, plans, results
from saga_gui.cli.explain.subject import Subject
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.output import results_to

_PLAYED = "world options opponent"
_TRACED = f"{_PLAYED} case episode forced"


class Question(NamedTuple):
    answer: Callable[[Subject], None]
    words: str  # what follows it; in brackets if it may be left out
    meaning: str
    flags: str


QUESTIONS = {
    "summary": Question(
        plans.summary, "", "how a plan does, and its faults", f"{_PLAYED} episodes raw"
    ),
    "episode": Question(episodes.episode, "[RULE]", "an episode's moves", f"{_TRACED} at action"),
    "why": Question(
        episodes.why_not, "[RULE]", "why rules fired or not", f"{_TRACED} move sensors raw"
    ),
    "find": Question(episodes.find, "WHAT", "the next episode in which", f"{_PLAYED} after"),
    "map": Question(plans.policy, "X [Y]", "who acts over two sensors", f"{_TRACED} episodes move"),
    "worth": Question(
        plans.worths, "[RULE...]", "what rules and guards are worth", f"{_PLAYED} episodes by"
    ),
    "worst": Question(results.worst, "", "the cases that paid least", f"{_PLAYED} episodes"),
    "mistakes": Question(results.mistakes, "", "a case's costliest moves", f"{_PLAYED} case"),
    "param": Question(results.param, "NAME", "the score against a param", f"{_PLAYED} episodes"),
    "strength": Question(history.strength, "[RULE]", "why strengths moved", "world episode"),
    "family": Question(history.family, "RULE", "a rule's descent", "raw"),
    "seeds": Question(history.seeds, "", "what became of the seed rules", ""),
    "operators": Question(history.operators, "", "how often each ran and helped", ""),
}
_SPELLED = {"options": "-w", "forced": "--force", "sensors": "--set"}


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a rule file or a run")
    forms = (
        f"{name} {each.words}".strip() + f" ({each.meaning})" for name, each in QUESTIONS.items()
    )
    parser.add_argument("words", nargs="*", metavar="QUESTION", help="; ".join(forms))
    numbers = {
        "case": "play this case of `saga eval`, from 0 (default: 0)",
        "episode": "relive this episode of a run, from 1, with the learner at work",
        "move": "the move to ask about (default: 1)",
        "after": "find: start after this case or episode",
        "episodes": "how many cases to play",
    }
    for name, meaning in numbers.items():
        parser.add_argument(f"--{name}", type=whole_number, metavar="N", help=meaning)
    add_settings(parser, "--set", "sensors", "why: decide again with SENSOR=VALUE")
    parser.add_argument(
        "--force",
        dest="forced",
        action="append",
        metavar="MOVE:ACTION[=VALUE]",
        help="take this action on that move instead; repeatable",
    )
    parser.add_argument("--at", metavar="X,Y", help="episode: only the moves made at this spot")
    parser.add_argument("--action", metavar="NAME", help="episode: only the moves with this action")
    parser.add_argument("--raw", action="store_true", help="show bit rules and messages as bits")
    parser.add_argument("--by", choices=("group", "tag", "action"), help="worth: weigh groups")
    add_world_override(parser)
    add_seed(parser, "the same random seed gives the same cases")
    add_opponent(parser, "a run's own, or else built-in")


def _explain(given: Namespace) -> int:
    name, *given.words = given.words or ["summary"]
    if name not in QUESTIONS:
        raise UsageError(f'There is no question "{name}". {suggestion(name, QUESTIONS)}')
    question, slots = QUESTIONS[name], QUESTIONS[name].words.split()
    too_many = len(given.words) > len(slots) and "..." not in question.words
    if too_many or len(given.words) < sum("[" not in slot for slot in slots):
        raise UsageError(f"Write it as: saga explain FILE {name} {question.words}".strip())
    given.side = side_in(dict(given.options))
    if given.side and is_run_file(given.file):  # it picks a history, and changes no world
        given.options = [pair for pair in given.options if not side_in(dict([pair]))]
    every_flag = {flag for each in QUESTIONS.values() for flag in each.flags.split()}
    for flag in sorted(every_flag - set(question.flags.split())):
        if (value := getattr(given, flag)) is not False and value not in (None, []):
            raise UsageError(f'{_SPELLED.get(flag, f"--{flag}")} has no meaning for "{name}".')
    answer = StringIO()
    with (
        on_interrupt(leave),
        announcing(say_compiling),
        closing(Bar()) as bar,
        results_to(answer),
    ):
        question.answer(Subject(given, bar))
    print(answer.getvalue(), end="")  # only now that the bar is gone
    return 0


EXPLAIN = Command(
    _arguments,
    _explain,
    (
        "saga explain plan.rules",
        "saga explain plan.rules episode --case 3 --force 6:backward",
        "saga explain plan.rules why retreat --move 6 --set dist_to_target=12",
        "saga explain plan.rules map direction dist_to_mine",
        "saga explain first.saga find REPAIR",
        "saga explain first.saga strength --episode 2500",
        "saga explain first.saga family 12",
    ),
)
