"""Putting names into quotes, and taking them out again."""

import json
import math
import re
from datetime import datetime, timedelta
from functools import lru_cache

from saga.grammar.lexer import BLANKS, KEYWORDS, MINUSES

_LONGEST_SHOWN = 60
_RESERVED = {"if", "then", "and", "not", "or", "else", "is", "in", "missing", "true", "false"}
_PLAIN_WORDS = re.compile(r"\w+(?: \w+)*")
_PLAIN_VALUE = re.compile(r"(?!.*//)[-+.:/\w]+")
_PLAIN_MINUS = str.maketrans(dict.fromkeys(MINUSES, "-"))
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_BLANK_RUN = re.compile(f"[{BLANKS}]+")


def quote(text: str) -> str:
    """Put text in double quotes, with an escape for whatever cannot be seen."""
    spelled = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in spelled)


def unquote(spelled: str) -> str:
    """Undo `quote`. Raises ValueError for an escape that stands for no character."""
    if not spelled.startswith('"'):
        return spelled[1:-1]  # curly quotes know no escapes
    text: str = json.loads(spelled, strict=False)
    text.encode()  # refuses half a surrogate pair, which could never be printed or saved
    return text


def plain(typed: str) -> str:
    """Replace a typesetter's dashes and spaces by the keyboard's."""
    if typed.isidentifier() or typed.isdigit():
        return typed
    return _BLANK_RUN.sub(" ", typed).translate(_PLAIN_MINUS)


@lru_cache(maxsize=4096)  # finding that a name is none is slow
def as_number(text: str) -> float | None:
    """Read a number, which may be infinite. NaN is none."""
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) else number + 0.0  # adding 0.0 turns -0.0 into 0.0


def as_date(text: str) -> float | None:
    """Read 2024-06-30 or 2024-06-30T14:05:09 as days since 1970."""
    try:
        return (datetime.fromisoformat(text) - _EPOCH) / _DAY if _DATE.fullmatch(text) else None
    except ValueError:
        return None


def as_constant(text: str) -> float | None:
    """Read a number or a date."""
    return number if (number := as_number(text)) is not None else as_date(text)


def spell_date(days: float) -> str | None:
    """Undo `as_date`, if the days are a whole number of seconds within the calendar."""
    try:
        text = (_EPOCH + timedelta(seconds=round(days * _DAY.total_seconds()))).isoformat()
    except (OverflowError, ValueError):
        return None
    text = text.removesuffix(":00").removesuffix("T00:00")
    return text if as_date(text) == days else None


@lru_cache(maxsize=4096)  # a plan spells the same few names in every rule
def spell_name(name: str) -> str:
    """Spell a label, a tag or a term of a tuple, in quotes only if it needs them."""
    is_plain = _PLAIN_WORDS.fullmatch(name) and name.split()[0].casefold() not in KEYWORDS
    return name if is_plain else quote(name)


@lru_cache(maxsize=4096)
def spell_word(name: str) -> str:
    """Spell a name in a formula or the plain spelling, where more words have a meaning."""
    words = name.casefold().split()
    is_plain = _PLAIN_WORDS.fullmatch(name) and _RESERVED.isdisjoint(words)
    return name if is_plain and not name[0].isdigit() and as_number(name) is None else quote(name)


def spell_plain_value(value: str) -> str:
    """Spell what follows `is` or `=`, where a whole number can be the name of a value."""
    return value if value.isascii() and value.isdigit() else spell_word(value)


def spell_value(value: str) -> str:
    """Spell a world's name, or either side of a `key=value`, in quotes only if it needs them."""
    # A colon before IF or at the end would make the words before it a label.
    is_plain = _PLAIN_VALUE.fullmatch(value) and not re.search(r"(?i):(if\b|$)", value)
    return value if is_plain else quote(value)


def shown(text: str) -> str:
    """Quote a user's text for a message: on one line, and short."""
    return quote(text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}...")
