"""The search's tuning choices, each with its meaning and range. `saga-plus` takes any of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from saga.engine.common.settings import Setting, Value
from saga.engine.records import Record, new_record


def _switch(meaning: str) -> Any:
    return Setting("", True, meaning, fine=True)


def _number(default: float, meaning: str, low: float = 0, high: float = 1) -> Any:
    return Setting("", default, meaning, low, high, fine=True)


def _weight(default: int, change: str) -> Any:
    return _number(default, f"Among ordinary aimed changes, the weight of {change}.", 0, 1000)


class SearchParameters(Record):
    archive: bool = _switch("Also breed from plans that got somewhere new.")
    rivals: bool = _switch("When the search is stuck, grow a rival from the start.")
    tabular_model: bool = _switch("Where states are few, learn a table of them and distil it.")

    # The kinds of change. Each of the first four, in turn, may take an ordinary change's place.
    p_tune_bound: float = _number(0.2, "With real sensors, the chance of nudging any bound.")
    p_threshold_rule: float = _number(
        1.0, "With real sensors, the chance of a new rule of one threshold, far from the goal."
    )
    p_analogy: float = _number(0.25, "The chance of copying rules to another situation.")
    p_hold_back: float = _number(
        0.1, "The chance of making a rule act later. It is four times this in a seed."
    )
    weight_new_rule: int = _weight(40, "a new rule")
    weight_coupling: int = _weight(6, "coupling two moves by a message")
    weight_action: int = _weight(12, "changing an action")
    weight_nudge: int = _weight(8, "nudging a bound")
    weight_widen: int = _weight(6, "widening a rule to match a move")
    weight_narrow: int = _weight(6, "narrowing a rule to miss a move")
    weight_drop_condition: int = _weight(6, "dropping a condition")
    weight_delete: int = _weight(7, "dropping a rule")
    weight_reorder: int = _weight(4, "moving a rule")
    weight_message: int = _weight(3, "changing a message")
    weight_repair: int = _weight(2, "undoing a rule's changes")
    p_another_change: float = _number(0.2, "The chance of a child's second change, and its third.")
    p_shorten: float = _number(
        0.6, "With real sensors, the chance that a solved plan's child first loses a rule."
    )
    p_compare_sensors: float = _number(0.12, "The chance that a condition compares two sensors.")
    p_mirror: float = _number(0.8, "The chance that a threshold rule is mirrored about zero.")
    p_early_move: float = _number(0.2, "The chance of aiming at one of an episode's first moves.")

    # Parents.
    offspring: int = _number(6, "The children of each parent.", 1, 1000)
    stuck_children: int = _number(
        100, "Children without a gain, after which the search is half stuck.", 1, 1e6
    )
    p_seed_parent: float = _number(0.5, "The chance that the seed is a young search's parent.")
    p_archive_parent: float = _number(0.85, "The chance of a parent from the archive, when stuck.")
    p_elite_parent: float = _number(0.3, "The chance that such a parent is the archive's best.")
    archive_patience: int = _number(
        600, "Children that get nowhere new, after which the archive starts again.", 1, 1e9
    )
    archive_lifetime: int = _number(4000, "Children after which it does so anyway.", 1, 1e9)

    # Screening.
    bar_share: float = _number(
        0.1, "What a new rule must gain at first, as a share of the way to the goal."
    )
    screening_share: float = _number(
        0.1, "The longest screening of a child, as a share of the search so far.", 0.001, 10
    )
    least_proof: float = _number(1.5, "The least gain that wins it, in standard errors.", 0, 100)
    most_proof: float = _number(5.0, "The gain that always does, likewise.", 0, 100)
    tolerated_flukes: float = _number(
        6.0, "The larger, the more slowly the proof grows with each child screened.", 0.001, 1e6
    )
    rare_faults: float = _number(
        0.1, "Where this share of cases or fewer fail, mending some and losing none wins too."
    )

    # When to do what.
    leader_patience: float = _number(0.04, "The share of patience after which a rival is grown.")
    shrink_patience: float = _number(0.1, "The share of patience for shortening a solved plan.")
    content_patience: float = _number(0.05, "The share left once a world's threshold is met.")
    simplify_gap: float = _number(
        4.0, "How many times longer the search grows between passes of simplifying.", 1, 1e6
    )

    # The tabular model.
    table_start: float = _number(
        0.02, "The share of patience after which the table is begun. Thrice this on a grid."
    )
    table_growth: float = _number(
        1.5, "How many times longer the search grows in a round of filling it.", 1.01, 100
    )
    table_discount: float = _number(0.995, "What a reward keeps there for each move ahead.")
    curiosity_discount: float = _number(0.95, "What an untried action's pull keeps, likewise.")
    p_greedy: float = _number(0.75, "On a grid, the share of best moves in every other episode.")
    table_price: float = _number(0.02, "The price of a rule from it, as a share of rule_price.")
    grid_price: float = _number(0.25, "The same, where it is a grid over real sensors.")

    # Co-evolution.
    era_patience: float = _number(
        0.02, "Where both sides learn, the share of patience for one turn.", 1e-6
    )
    persistence: float = _number(
        4.0, "How many times longer challengers search after an era without a gain.", 1, 10
    )
    quiet_eras: int = _number(3, "Such eras in a row that end the run.", 1, 10)


SEARCH_PARAMETERS = tuple(
    replace(setting, name=name)
    for name, setting in vars(SearchParameters).items()
    if isinstance(setting, Setting)
)


def search_parameters(values: Mapping[str, Value]) -> SearchParameters:
    parameters = new_record(SearchParameters)
    for setting in SEARCH_PARAMETERS:
        parameters[setting.name] = values[setting.name]
    return parameters
