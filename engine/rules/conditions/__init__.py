"""What can be done to a condition, whatever its type. Each type's module says how.

Those that return a bool say whether they changed the condition.
"""

from collections.abc import Callable
from typing import Any

from saga.engine.jit import kernel
from saga.engine.records import Record
from saga.engine.rules.arrays import BOOLEAN, CYCLIC, LINEAR, LIST, MISSING, TREE
from saga.engine.rules.conditions import boolean, interval, listed, missing, pattern, tree
from saga.engine.rules.conditions.term import Term


def _by_type(name: str) -> Callable[..., Any]:
    modules = (interval, boolean, tree, listed, pattern)
    for_interval, for_boolean, for_tree, for_list, for_pattern = (getattr(m, name) for m in modules)
    for_missing = getattr(missing, name)

    def dispatch(term: Term, *arguments: Any) -> Any:
        kind = term.condition.kind
        if kind in (LINEAR, CYCLIC):
            return for_interval(term, *arguments)
        if kind == BOOLEAN:
            return for_boolean(term, *arguments)
        if kind == TREE:
            return for_tree(term, *arguments)
        if kind == LIST:
            return for_list(term, *arguments)
        if kind == MISSING:
            return for_missing(term, *arguments)
        return for_pattern(term, *arguments)

    dispatch.__name__ = dispatch.__qualname__ = name  # numba names the compiled symbol after it
    return kernel(dispatch)


def _of_one_type(name: str) -> Callable[..., Any]:
    """Two conditions on one sensor differ in type if just one says `is missing`."""
    by_type = _by_type(name)

    def dispatch(term: Term, other: Term, *arguments: Any) -> Any:
        return term.condition.kind == other.condition.kind and by_type(term, other, *arguments)

    dispatch.__name__ = dispatch.__qualname__ = f"{name}_alike"
    return kernel(dispatch)


# From 0 to 1, as in thesis 5.4.2 (c). This alone takes NOT into account.
specificity: Callable[[Term], float] = _by_type("specificity")
holds_everything: Callable[[Term], bool] = _by_type("holds_everything")

# Fill in a blank condition: at random, or to hold just one reading.
randomise: Callable[[Term, Record], None] = _by_type("randomise")
pinpoint: Callable[[Term, Record], None] = _by_type("pinpoint")

# Widen to hold a reading that it does not (NO_MATCH); narrow to shut out one that it does (5.5).
admit: Callable[[Term, Record], bool] = _by_type("admit")
exclude: Callable[[Term, Record, Record], bool] = _by_type("exclude")

# Widen blindly (EXTEND_BOUNDS).
extend: Callable[[Term, float, Record], bool] = _by_type("extend")

# Widen or narrow by another condition that holds the same reading (Tables 5.3 and 5.4).
close_towards: Callable[[Term, Term, Record, Record], bool] = _of_one_type("close_towards")
open_from: Callable[[Term, Term, Record, Record], bool] = _of_one_type("open_from")


# Fill in a blank condition that holds one reading and not another.
separate: Callable[[Term, Record, Record, Record], bool] = _by_type("separate")

# Widen to hold all that another condition does; narrow to hold only what both do. These say
# whether one condition can say that.
join: Callable[[Term, Term], bool] = _of_one_type("join")
meet: Callable[[Term, Term], bool] = _of_one_type("meet")
