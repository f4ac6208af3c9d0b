"""Finding the name that a person meant."""

from collections.abc import Collection
from difflib import get_close_matches

_MOST_LISTED = 12


def fold(name: str) -> str:
    """Reduce a name to what tells it apart: letter case, spaces and underscores do not."""
    return "".join(name.casefold().replace("_", " ").split())


def spellings(typed: str, names: Collection[str]) -> list[str]:
    """List the names that `typed` may stand for. An exact spelling wins over all others."""
    if typed in names:
        return [typed]
    folded = fold(typed)
    return [name for name in names if fold(name) == folded]


def nearest(typed: str, names: Collection[str]) -> str | None:
    """Give the name that is most like one that was not found, if any is much like it."""
    by_fold = {fold(name): name for name in names}
    return next((by_fold[found] for found in get_close_matches(fold(typed), by_fold, n=1)), None)


def suggestion(typed: str, names: Collection[str]) -> str:
    """Word a hint for a name that was not found: the nearest one, or else the choice."""
    if meant := nearest(typed, names):
        return f'Did you mean "{meant}"?'
    if not names:
        return "It has none."
    more = ", ..." if len(names) > _MOST_LISTED else "."
    return f"Choose from {', '.join(list(names)[:_MOST_LISTED])}{more}"
