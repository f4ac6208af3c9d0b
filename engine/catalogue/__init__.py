"""Worlds by name: the built-in ones, a user's FILE.py[:NAME], and families with a prefix."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path

from saga.engine.catalogue.gym import GYM
from saga.engine.catalogue.tables.reading import SUFFIXES
from saga.engine.catalogue.tables.typed import FRAME, is_frame
from saga.engine.catalogue.tables.world import TABLES, Table
from saga.engine.catalogue.user_world import WorldClass, from_class, from_file
from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.names import fold, spellings, suggestion
from saga.engine.common.settings import Value
from saga.engine.rules.mentions import Mention
from saga.engine.worlds.naming import PYTHON_FILE, Family, Name
from saga.engine.worlds.user_modules import naming_from
from saga.engine.worlds.world import World
from saga.grammar.spelling import quote

_BUILT_IN = (  # modules, each of which lists its own WORLDS
    "tanks.games",
    "cp1",
    "collision",
    "hide_and_seek",
    "hawk_dove",
    "draughts.encoded",
    "draughts.symbolic",
    "multiplexer",
)
WORLDS: dict[str, type[World]] = {
    world.name: world for each in _BUILT_IN for world in import_module(f".{each}", __name__).WORLDS
}
FAMILIES: dict[str, Family] = {"table": TABLES, "gym": GYM}

# Consent to run code that a file names: yes, no, or a function to ask with the world's name.
Trust = bool | Callable[[str], bool]


class Untrusted(FileError):
    """A file names code, and the user has not agreed to run it."""


def _family(name: str) -> tuple[str, Family | None, str]:
    prefix, colon, rest = name.partition(":")
    return prefix.lower() + colon, FAMILIES.get(prefix.lower()) if colon else None, rest


def parts(name: str) -> Name:
    """Cut a world's name round its path."""
    prefix, family, rest = _family(name)
    if family:
        return Name(prefix, rest) if family.is_path else Name(prefix + rest)
    file = PYTHON_FILE.fullmatch(name)
    return Name("", file["path"], file["ending"] or "") if file else Name(name)


def runs_code(name: str) -> bool:
    """Say whether building a world would run code that is not ours."""
    _, family, rest = _family(name)
    return family.runs_code(rest) if family else bool(parts(name).path)


def same_world(one: str, other: str) -> bool:
    """Say whether two names, both read from this folder, mean one world."""
    first, second = (parts(parts(name).read_in(Path())) for name in (one, other))
    endings = {fold(first.ending), fold(second.ending)} - {""}
    return (fold(first.start), first.path) == (fold(second.start), second.path) and len(endings) < 2


def make_world(
    name: str | WorldClass,
    options: Mapping[str, Value] | None = None,
    mentions: Iterable[Mention] = (),
) -> World:
    """Build a world from its name, or what a script has, and options. To name code is to consent.

    `mentions` are the tuples of the plans that it is for, which say how to read a table.
    """
    if is_frame(name):
        return Table(name, options, mentions)
    if not isinstance(name, str):
        return from_class(name, options or {})
    whole = parts(name).read_in(Path())
    _, family, rest = _family(whole)
    if family:
        return family.build(rest, options or {}, mentions)
    if parts(whole).path:
        return from_file(parts(whole), options or {})
    found = spellings(name, WORLDS)
    if not found:
        raise UsageError(f'There is no world "{name}". {_hint(name)}')
    return WORLDS[found[0]](options)


def _hint(name: str) -> str:
    if name == FRAME:
        return "The plan was learned from a data frame. Give that, or --world table:FILE.csv."
    if name.lower().endswith(SUFFIXES):
        return f'Did you mean "table:{name}"?'
    if re.search(r"-v\d+$", name):
        return f'Did you mean "gym:{name}"?'
    if os.path.isfile(f"{name}.py"):  # noqa: PTH113 - Path raises for a name that is too long
        return f'Did you mean "{name}.py"?'
    return suggestion(name, WORLDS)


def named_world(
    name: str,
    options: Mapping[str, Value],
    folder: Path,
    trust: Trust,
    mentions: Iterable[Mention] = (),
) -> World:
    """Build a world that a file in `folder` names, running code only with the user's consent."""
    whole = parts(name).read_in(folder)
    if runs_code(whole) and not (trust(whole) if callable(trust) else trust):
        raise Untrusted(
            f"The world {quote(parts(whole).written_in(Path()))} is a program, which could do "
            "anything on this computer. If you trust it, add --trust (in Python, trust=True)."
        )
    with naming_from(folder):
        return make_world(whole, options, mentions)
