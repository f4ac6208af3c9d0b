"""RuleClassifier as scikit-learn's users expect it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from saga.engine import RuleClassifier


@parametrize_with_checks([RuleClassifier(patience=0.02)])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_it_is_cross_validated_in_a_pipeline_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = make_pipeline(StandardScaler(), RuleClassifier(max_rules=3))
    assert cross_val_score(model, *load_iris(return_X_y=True), cv=3).mean() > 0.9
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("labels", [(False, True), (10, 2), ("NA", "a, b"), (1.0, 2.0), ("a", "A")])
def test_a_frame_of_mixed_columns_gives_labels_of_their_own_type(labels):
    frame = pd.DataFrame({"deck": ["top", "low", None] * 20, "cars": [*range(30)] * 2})
    y = pd.Series(np.array(labels)[((frame.deck == "top") & (frame.cars > 9)).astype(int)])
    model = pickle.loads(pickle.dumps(RuleClassifier().fit(frame, y)))
    assert model.predict(frame).tolist() == y.tolist()
    assert model.predict(frame).dtype == np.asarray(y).dtype
    assert len(model.plan_.rules) == 2
    assert "(deck, top)" in model.rules_
    with pytest.warns(UserWarning, match='"deck" had no "aft"'):
        model.predict(pd.DataFrame({"deck": ["aft"], "cars": [1]}))


def test_class_weights_move_the_answer_and_its_probability():
    x, y = np.repeat([[0], [1]], 100, 0), np.repeat([0, 0, 1], [100, 70, 30])
    assert RuleClassifier().fit(x, y).predict([[1]]) == 0
    weighted = RuleClassifier(class_weight={1: 7}).fit(x, y)
    assert weighted.predict([[0], [1]]).tolist() == [0, 1]
    assert weighted.predict_proba([[1]])[0, 1] == pytest.approx(210 / 280, abs=0.01)
