"""A table's options."""

from collections.abc import Mapping

from saga.engine.catalogue.tables.dates import ORDERS
from saga.engine.common.names import fold
from saga.engine.common.settings import Setting, Value
from saga.engine.worlds.world import critic

AUTO = "auto"

OPTIONS = (
    Setting("target", "", "The column to predict; by default the last that is not ignored."),
    Setting("ignore", "", "Columns to leave out, with commas between them."),
    Setting("text", "", "Columns to read as categories, whatever they look like."),
    Setting("numbers", "", "Columns to read as numbers, even if they look like identifiers."),
    Setting("weights", "", 'How much a row of each class counts: balanced, or "bad:5, good:1".'),
    Setting("costs", "", 'What each kind of mistake costs, if not 1: "bad as good:5".'),
    Setting("holdout", 0.25, "The share of rows kept back to test a learned plan.", 0, 0.9),
    Setting("split", 1, "Chooses which rows those are.", 0, 2**32 - 1),
    Setting("header", True, "Whether a row names the columns."),
    Setting("sheet", "", "The sheet of a workbook; by default the first."),
    Setting("decimal", AUTO, "The decimal mark.", choices=(AUTO, "point", "comma")),
    Setting("dates", AUTO, "Whether 01/02/2024 starts with the day.", choices=(AUTO, *ORDERS)),
    Setting(
        "spelling",
        AUTO,
        "Whether a cell must spell a rule's value exactly, or may differ in case and spaces.",
        choices=(AUTO, "loose", "exact"),
    ),
    Setting("encoding", "utf-8", "The encoding of a file that is not UTF-8, such as cp1252."),
    critic(),
)
_OF_ONE_FILE = ("holdout", "split", "sheet", "target")


def carried_over(stated: Mapping[str, Value]) -> dict[str, Value]:
    """Give the options of a plan's own table that hold for any other that it is used on."""
    own = {fold(key): value for key, value in stated.items() if fold(key) not in _OF_ONE_FILE}
    return {"spelling": "loose"} | own
