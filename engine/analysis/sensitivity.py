"""A plan's score against one of its params, with the rest held."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.episodes import in_steps, play_cases
from saga.engine.analysis.survey import SURVEY_EPISODES, Progress
from saga.engine.analysis.worth import Gain, gain_of
from saga.engine.common.errors import UsageError
from saga.engine.common.names import suggestion
from saga.engine.play.tally import Score
from saga.engine.rounding import shortened
from saga.engine.rules.plan import Param, Plan
from saga.engine.worlds.world import World

POINTS = 11


class ParamScore(NamedTuple):
    value: float
    score: Score
    gain: Gain  # over the param's present value, on the same cases


def values_to_try(param: Param) -> list[float]:
    """Spread values over a param's range or, where it has no end, round its value."""
    reach = abs(param.value) or 1.0
    low, high = param.range or (-np.inf, np.inf)
    low = low if np.isfinite(low) else param.value - reach
    high = high if np.isfinite(high) else param.value + reach
    spread = (min(max(shortened(v, 6), low), high) for v in np.linspace(low, high, POINTS))
    return sorted({*map(float, spread), param.value})


def score_by_param(
    plan: Plan,
    world: World,
    name: str,
    values: Sequence[float] | None = None,
    episodes: int = SURVEY_EPISODES,
    seed: int = 1,
    on_progress: Progress = lambda share: None,
) -> list[ParamScore]:
    if name not in plan.params:
        raise UsageError(f'The plan has no param "{name}". {suggestion(name, plan.params)}'.strip())
    present = plan.params[name].value
    values = values_to_try(plan.params[name]) if values is None else values
    distinct = list(dict.fromkeys([present, *values]))
    played = {
        value: play_cases(
            plan.with_params({name: value}),
            world,
            episodes,
            seed,
            in_steps(on_progress, step, len(distinct)),
        )
        for step, value in enumerate(distinct)
    }
    now = played[present].payoffs
    exact = len(now) == world.cases
    return [ParamScore(v, played[v].score, gain_of(played[v].payoffs - now, exact)) for v in values]
