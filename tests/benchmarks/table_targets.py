"""Measure saga-plus on tables against its targets. It needs the `benchmark` extra.

python tests/benchmarks/table_targets.py [--seeds N] [ROW ...]
python tests/benchmarks/table_targets.py --tables FILE ...

A seed chooses both the held-out rows and the learner's chance. The trees get the same rows.
With --tables, each file's last column is predicted on three stratified 70/30 splits.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from saga.engine import RuleClassifier, learn, make_world
from saga.engine.history.log import CHAMPION_PLAN

BUNDLED = ("iris", "wine", "breast_cancer", "digits")
LARGE = {"250k": 250_000, "500k": 500_000, "1m": 1_000_000}
WRONG_LABELS = 0.05


def against_the_tree(name, seeds, folder):
    data, path = getattr(datasets, f"load_{name}")(), folder / f"{name}.csv"
    header = ",".join([*data.feature_names, "class"])
    np.savetxt(path, np.c_[data.data, data.target], "%.10g", ",", header=header, comments="")
    results = []
    for seed in seeds:
        world = make_world(f"table:{path}", {"split": seed})
        run = learn(world, seed=seed, out=folder / "run.saga", force=True, traced=False)
        tested = run.plan_at(CHAMPION_PLAN, run.status.refit_at).rules
        seen, unseen = np.split(world.order, [-world.held_out])
        tree = DecisionTreeClassifier(random_state=seed).fit(data.data[seen], data.target[seen])
        theirs = tree.score(data.data[unseen], data.target[unseen]), tree.get_n_leaves()
        results.append((run.held_out.accuracy, len(tested), *theirs, run.status.learn_seconds))
    ours, rules, theirs, leaves, seconds = map(fmean, zip(*results, strict=True))
    verdict = "met" if ours >= theirs and rules <= leaves / 2 else "MISSED"
    return (
        f"{ours:.2%} with {rules:.1f} rules in {seconds:.2f} s; "
        f"tree {theirs:.2%} with {leaves:.1f} leaves: {verdict}"
    )


def pruned_tree(x, y):
    """Prune as far as cross-validation allows, within one standard error of the best."""
    alphas = DecisionTreeClassifier(random_state=0).cost_complexity_pruning_path(x, y).ccp_alphas
    tried = np.unique(np.quantile(np.unique(alphas.clip(0)), 1 - np.geomspace(1, 1e-3, 12)))
    trees = [DecisionTreeClassifier(random_state=0, ccp_alpha=alpha) for alpha in tried]
    scores = np.array([cross_val_score(tree, x, y) for tree in trees])
    means = scores.mean(axis=1)
    good = means >= means.max() - scores[means.argmax()].std() / np.sqrt(scores.shape[1])
    return trees[np.flatnonzero(good)[-1]].fit(x, y)


def accuracy_for_size(path, with_tree):
    table, figures = pd.read_csv(path, keep_default_na=False, na_values=""), []
    x, y = table.iloc[:, :-1], table.iloc[:, -1]
    for seed in range(3):
        split = train_test_split(
            x, pd.get_dummies(x), y, test_size=0.3, random_state=seed, stratify=y
        )
        seen, unseen, coded, coded_unseen, labels, truth = split
        began = time.process_time()
        ours = RuleClassifier(random_state=seed).fit(seen, labels)
        seconds = time.process_time() - began
        five = RuleClassifier(5, random_state=seed).fit(seen, labels)
        weighted = RuleClassifier(class_weight="balanced", random_state=seed).fit(seen, labels)
        small = DecisionTreeClassifier(max_leaf_nodes=5, random_state=0).fit(coded, labels)
        row = {
            "accuracy": 100 * ours.score(unseen, truth),
            "conditions": sum(len(rule.conditions) for rule in ours.plan_.rules),
            "CPU s": seconds,
            "5 rules": 100 * five.score(unseen, truth),
            "5 leaves": 100 * small.score(coded_unseen, truth),
            "weighted, balanced": 100 * balanced_accuracy_score(truth, weighted.predict(unseen)),
        }
        if with_tree:
            tree = pruned_tree(coded, labels)
            row["tree"] = 100 * tree.score(coded_unseen, truth)
            row["its conditions"] = tree.get_n_leaves() - 1
        figures.append(row)
    return pd.DataFrame(figures).mean()


def write_large(path, rows):
    """Make 14 columns of numbers, 3 of categories, 2 of truths, and a class that 6 decide."""
    chance = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"x{n}" for n in range(14)), "c0,c1,c2,b0,b1,class", sep=",", file=file)
        for _ in range(rows // 50_000):
            x = chance.normal(size=(50_000, 14)).round(4)
            c = chance.choice(list("abcdefgh"), (50_000, 3))
            b = chance.random((50_000, 2)) < 0.5
            high = (x[:, 0] > 0.5) & (x[:, 1] < 0.2) | (c[:, 0] == "a") & b[:, 0]
            label = np.select([high, x[:, 2] + x[:, 3] > 1], ["high", "middle"], "low")
            wrong = chance.random(len(label)) < WRONG_LABELS
            label[wrong] = chance.choice(["high", "middle", "low"], wrong.sum())
            cells = np.c_[np.where(chance.random(x.shape) < 0.01, "", x.astype(str)), c, b, label]
            file.writelines(",".join(row) + "\n" for row in cells.tolist())


def timed_run(path, seed):
    """Read, learn, test and refit, in a process that does nothing else."""
    began, worked = time.perf_counter(), time.process_time()
    run = learn(f"table:{path}", seed=seed, out=path.with_suffix(".saga"), force=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    seconds, cpu = time.perf_counter() - began, time.process_time() - worked
    return seconds, cpu, gigabytes, run.held_out.accuracy, len(run.best().rules)


def at_scale(name, seeds, folder):
    path = folder / "large.csv"
    write_large(path, LARGE[name])
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        results = list(pool.map(timed_run, [path] * len(seeds), seeds))
    seconds, cpu, gigabytes, accuracy, rules = zip(*results, strict=True)
    verdict = "met" if max(seconds) <= 60 and max(gigabytes) <= 2 else "MISSED"
    return (
        f"{median(seconds):.1f} s (CPU {median(cpu):.1f}, slowest {max(seconds):.1f}), "
        f"{max(gigabytes):.2f} GB, {fmean(accuracy):.2%} with {fmean(rules):.1f} rules: {verdict}"
    )


def main():
    rows = dict.fromkeys(BUNDLED, against_the_tree) | dict.fromkeys(LARGE, at_scale)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(rows)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--tables", nargs="+", type=Path, default=(), metavar="FILE")
    parser.add_argument("--no-tree", action="store_true", help="leave out the slow pruned tree")
    given = parser.parse_args()
    if unknown := set(given.rows) - set(rows):
        parser.error(f"there is no row {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        against_the_tree("iris", [1], Path(folder))  # compiles
        if given.tables:
            found = {p.name: accuracy_for_size(p, not given.no_tree) for p in given.tables}
            figures = pd.DataFrame(found).T
            print(pd.concat([figures, figures.mean().to_frame("mean").T]).round(2).to_string())
        for name in given.rows or ([] if given.tables else rows):
            result = rows[name](name, range(1, given.seeds + 1), Path(folder))
            print(f"{name:14}{result}", flush=True)


if __name__ == "__main__":
    main()
