"""A run in a few sentences: what changed from the seed, and whether more time is likely to help."""

from collections import Counter

import numpy as np

from saga.engine.analysis.family import seed_fates
from saga.engine.common.plurals import counted, listed
from saga.engine.common.sides import other_side
from saga.engine.runs.reader import Run

LATELY = 0.25  # the last share of a run, in which a gain suggests that more are to come
FEWEST_EPISODES = 100  # from which anything can be said of the future
MOST_NAMED = 3


def is_still_the_seed(run: Run) -> bool:
    best = run.best()
    if not (best and run.seeds) or best.plan.param_values != run.seeds[0].param_values:
        return False
    return [each.says for each in best.plan.rules] == [each.says for each in run.seed_rules]


def changes_text(run: Run) -> str:
    """Say how the best plan differs from the seed."""
    if (best := run.best()) is None:
        return ""
    size = counted(len(best.rules), "rule")
    if not run.seed_rules:
        return f"It learned {size} from nothing."
    names: dict[str, list[str]] = {"kept": [], "changed": [], "dropped": []}
    for fate in seed_fates(run, best):
        names.get(fate.outcome, names["dropped"]).append(run.name(fate.identity))
    in_part = [name for name in names["dropped"] if name in names["kept"] + names["changed"]]
    names["changed"] += in_part  # of the alternatives of an OR, some are left
    names["dropped"] = [name for name in names["dropped"] if name not in in_part]
    seed_params, params = run.seeds[0].param_values, best.plan.param_values
    tuned = [name for name, value in seed_params.items() if params.get(name, value) != value]
    added = sum(each.identity >= len(run.seed_rules) for each in best.rules)
    deeds = [
        f"{verb} {listed(list(Counter(which)), most=MOST_NAMED)}"
        for verb, which in (
            ("tuned", tuned),
            ("changed", names["changed"]),
            ("dropped", names["dropped"]),
        )
        if which
    ]
    deeds += [f"added {counted(added, 'rule')}"] * bool(added)
    order = [each.identity for each in best.rules]
    if not deeds and best.plan.select == "first" and order != sorted(order):
        deeds = ["put its rules in another order"]
    if not deeds:
        return "The best plan is still the seed: nothing has been shown to be better."
    return f"From the seed, it {'; '.join(deeds[:-1])}{'; and ' * (len(deeds) > 1)}{deeds[-1]}."


def outlook_text(run: Run) -> str:
    """Say whether going on is likely to pay, judging by when the best plan last gained."""
    status, top, score = run.status, run.setup.top_payoff, run.score
    if len(run.sides) > 1:
        return _duel_text(run)
    if score and top is not None and score.mean_payoff >= top:
        return "No plan can score more."
    if status.ending == "confirmed":
        return "It made no fault in its last test, so more time would not help."
    if status.ending:
        return "Progress had stalled, so more time is unlikely to help. Another seed may."
    if not len(run.champions) or status.episodes < FEWEST_EPISODES:
        return "It is too early to say whether more time would help."
    last = _last_gain(run)
    if last > (1 - LATELY) * status.episodes:
        return f"It was still gaining at episode {last:,}, so more time is likely to help."
    if not last:
        return "A longer run may yet find something."
    idle = 1 - last / status.episodes
    return f"It gained nothing in the last {idle:.0%} of the run, so more time may not help."


def _last_gain(run: Run) -> int:
    """Give the last episode at which the best plan gained, and did not only get shorter.

    Two trials' means are of different cases, so evidence from shared cases counts first.
    """
    rows = run.champions
    means = np.where(rows["cases"] > 0, rows["payoff"] / np.maximum(rows["cases"], 1), np.nan)
    risen = ~(np.diff(means) <= 0)  # over a plan never measured, too
    for episode, has_risen in zip(rows["episode"][:0:-1].tolist(), risen[::-1], strict=True):
        said = " ".join(run.reasons(np.flatnonzero(run.events["episode"] == episode)))
        if "The plan gained" in said if "shared case" in said else has_risen:
            return int(episode)
    return 0


def _duel_text(run: Run) -> str:
    """Judge by the wins of each side in the last stretch of learning."""
    shares = []
    for side in run.side, other_side(run.side):
        rows = run.of_side(side).progress
        late = rows[rows["episode"] > (1 - LATELY) * rows["episode"].max(initial=0)]
        shares.append(late["wins"].sum() / max(late["episodes"].sum(), 1))
    own, other = shares
    if not (run.setup.has_wins and run.status.episodes):
        return ""
    if own + other < 0.5:
        return f"The duel is a standoff: of late, {1 - own - other:.0%} of the games had no winner."
    wins = f"of late, {run.side.upper()} won {own:.0%} of the games"
    lead = "The sides are level" if abs(own - other) < 0.1 else "One side is ahead"
    return f"{lead}: {wins} and {other_side(run.side).upper()} {other:.0%}."
