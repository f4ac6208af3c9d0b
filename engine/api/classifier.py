"""saga-plus as a classifier of scikit-learn."""

import csv
import io
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from saga.engine.analysis.accuracy import some_of
from saga.engine.catalogue.tables.options import carried_over
from saga.engine.catalogue.tables.typed import categories, cell_text, is_frame
from saga.engine.catalogue.tables.world import Table, Unlabelled
from saga.engine.common.errors import SagaError
from saga.engine.common.names import fold
from saga.engine.common.settings import Value
from saga.engine.export.rules import plan_text
from saga.engine.play.answers import answers
from saga.engine.records import Array
from saga.engine.rules.mentions import mentions_in_plan
from saga.engine.rules.schema import List
from saga.engine.runs.holding_out import CLASS_SHARES
from saga.engine.runs.sessions import describe_run, learn_in_memory
from saga.engine.runs.sources import plan_for
from saga.grammar.spelling import shown


def _listed(entries: Iterable[str]) -> str:
    """Write an option's parts, which may have commas of their own."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(entries)
    return line.getvalue()


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns a short, ordered list of rules, of which the first that matches a row labels it.

    It takes arrays and data frames, with numbers, categories, dates and missing values as they are.

    `max_rules` asks for the best list of no more rules, the last "else" included. A higher
    `rule_price` than the learner's own gives a shorter list. `class_weight` is "balanced", or a
    weight for each label. `patience` scales how long it searches.

    Once fitted, `plan_` is the `Plan`, and `rules_` its text.
    """

    def __init__(
        self,
        max_rules: int | None = None,
        *,
        rule_price: float | None = None,
        class_weight: Mapping[Any, float] | str | None = None,
        patience: float = 1.0,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.max_rules = max_rules
        self.rule_price = rule_price
        self.class_weight = class_weight
        self.patience = patience
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _columns(self, rows: Any, reset: bool) -> dict[str, Any]:
        if is_frame(rows) and not isinstance(rows, Mapping):  # each column keeps its own type
            validate_data(self, rows, reset=reset, skip_check_array=True)
            columns = [rows[name] for name in rows.columns]
        else:
            checked = validate_data(self, rows, reset=reset, dtype=None, ensure_all_finite=False)
            columns = list(checked.T)
        numbered = (f"x{place}" for place in range(len(columns)))
        return dict(zip(getattr(self, "feature_names_in_", numbered), columns, strict=True))

    def _parameters(self) -> dict[str, Value]:
        given = {name: getattr(self, name) for name in ("max_rules", "rule_price", "patience")}
        return {name: value for name, value in given.items() if value is not None}

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from all the rows."""
        if y is None:
            raise ValueError("RuleClassifier requires y to be passed, but the target y is None.")
        columns, target = self._columns(X, reset=True), getattr(y, "name", None)
        labels = column_or_1d(y, warn=True)
        check_consistent_length(X, labels)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        names = [" ".join(cell_text(label).split()) for label in self.classes_]
        if "" in names or len(set(names)) < len(names):
            raise ValueError("Each label must be a value, and differ by more than its spaces.")
        target = target if isinstance(target, str) and target.strip() else "class"
        while fold(target) in map(fold, columns):
            target = f"true {target}"

        options: dict[str, Value] = {"holdout": 0, "text": _listed([target])}
        if not hasattr(self, "feature_names_in_"):  # nothing says that one might number the rows
            options["numbers"] = _listed(n for n, c in columns.items() if c.dtype.kind in "iuf")
        if self.class_weight is not None:
            weights = compute_class_weight(self.class_weight, classes=self.classes_, y=labels)
            pairs = zip(names, weights.tolist(), strict=True)
            options["weights"] = _listed(f"{name}:{weight!r}" for name, weight in pairs)
        seed = self.random_state
        if not isinstance(seed, Integral):
            seed = 1 if seed is None else check_random_state(seed).randint(2**31)
        try:
            table = Table(
                columns | {target: categories(np.array(names, object)[codes].tolist())}, options
            )
            described = describe_run(table, parameters=self._parameters(), seed=int(seed))
            run = learn_in_memory(*described)
        except SagaError as error:
            raise ValueError(str(error)) from None
        if table.left_out:
            warnings.warn(f"Left out: {', '.join(table.left_out)}.", stacklevel=2)

        style = {key: table.options[key] for key in ("decimal", "dates", "spelling")}
        kept = {key: value for key, value in style.items() if value != "auto"}
        self.plan_ = replace(run.best_plan(), options=kept)
        self.rules_ = plan_text(self.plan_, table.schema)
        self._names, order = names, [table.classes.index(name) for name in names]
        self._shares = np.array(run.latest(CLASS_SHARES)["shares"])[:, order]
        self._commonest = int(np.bincount(codes).argmax())
        lists = (each for each in table.schema.sensors if isinstance(each, List))
        self._seen = {each.name: set(map(fold, each.values)) for each in lists}
        return self

    def _answers(self, rows: Any) -> tuple[Array, Array]:
        """Give each row's place in `classes_`, and its rule's."""
        check_is_fitted(self)
        columns, how = self._columns(rows, reset=False), carried_over(self.plan_.options)
        try:
            world = Unlabelled(columns, how, mentions_in_plan(self.plan_))
            places, rules = answers(plan_for(self.plan_, world), world, range(len(world.order)))
        except SagaError as error:
            raise ValueError(str(error)) from None
        for name in self._seen.keys() & world.schema.sensor.keys():
            values = getattr(world.schema.sensor[name], "values", ())
            if unseen := [value for value in values if fold(value) not in self._seen[name]]:
                warnings.warn(f"{shown(name)} had no {some_of(unseen)} in fit.", stacklevel=3)
        # No rule may answer a row unlike any in fit. Then the commonest class does.
        own = [*map(self._names.index, world.classes), self._commonest]
        return np.array(own)[places], rules

    def predict(self, X: Any) -> Array:
        places, _ = self._answers(X)
        labels: Array = self.classes_[places]
        return labels

    def predict_proba(self, X: Any) -> Array:
        """Give how the rows in `fit` divided that the same rule answered, weighted by class."""
        places, rules = self._answers(X)
        shares, rows = self._shares[rules], np.arange(len(places))
        shares[rows, places] = shares.max(axis=1) * (1 + 1e-9)  # a tie goes to the rule's answer
        probabilities: Array = shares / shares.sum(axis=1, keepdims=True)
        return probabilities

    def apply(self, X: Any) -> Array:
        """Give the place in `plan_.rules` of the rule that answers each row, or -1."""
        return self._answers(X)[1]
