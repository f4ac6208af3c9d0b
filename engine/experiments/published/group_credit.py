"""Whether the group credit of Sanchis et al. helps SAGA, which neither source tries."""

from saga.engine.experiments.agreement import exceeds, unjudged
from saga.engine.experiments.experiment import Claim, Experiment
from saga.engine.experiments.published.saga_runs import saga_runs

EPISODES, SHARE = 10_000, 0.3
WORLDS = ("clp1", "collision-1", "draughts-symbolic")

EXPERIMENTS = (
    Experiment(
        "tags-saga",
        "Group credit in SAGA",
        "Sanchis 3",
        f"SAGA learns for {EPISODES:,} episodes, with group_share={SHARE} and with none.",
        {
            f"{world}, {name}": saga_runs(world, EPISODES, group_share=share)
            for world in WORLDS
            for name, share in (("alone", 0.0), ("in groups", SHARE))
        },
        [
            Claim(
                f"Mean payoff on {world}, in groups against alone",
                "",
                unjudged(exceeds(f"{world}, in groups", f"{world}, alone", "online_payoff")),
            )
            for world in WORLDS
        ],
        note="It helps on clp1 and harms on draughts-symbolic. The thesis has none, so it is "
        "off by default.",
    ),
)
