"""What is said beside every accuracy on a table."""

from saga.engine.common.numbers import percent_text
from saga.engine.play.confusion import Confusion
from saga.grammar.spelling import shown

_MOST_NAMED = 5


def some_of(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(map(shown, names[:_MOST_NAMED])) + f" and {more:,} more" * (more > 0)


def baseline_text(confusion: Confusion) -> str:
    share = percent_text(confusion.commonest_accuracy)
    return f"always answering {shown(confusion.commonest)} gets {share}"


def accuracy_rows(confusion: Confusion) -> list[tuple[str, str]]:
    """Give titles and sentences, for a summary that has just given the accuracy."""
    balanced = percent_text(confusion.balanced_accuracy)
    rows = [
        ("Commonest answer", baseline_text(confusion)),
        ("Balanced accuracy", f"{balanced}, the mean over the classes"),
    ]
    if never := confusion.never_predicted:
        rows.append(("Never predicted", f"{some_of(never)}. See -w weights=balanced."))
    return rows
