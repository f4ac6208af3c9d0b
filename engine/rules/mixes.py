"""Plans that were played as a mix, drawn from their strengths, which frozen play cannot repeat."""

from dataclasses import replace

from saga.engine.rules.plan import Plan

_SENTENCES = (
    "This plan was learned as a mix, each matching rule played in proportion to its strength.",
    "Frozen play and exports always take the highest bidder, so judge it by its on-line payoff.",
)
MIXING_LEARNERS = {"hdcs"}  # no trials: the one plan is the best, and is judged on-line
MIX_NOTE = " ".join(_SENTENCES)
_COMMENTS = tuple(f"# {sentence}" for sentence in _SENTENCES)


def is_mix(plan: Plan) -> bool:
    return _COMMENTS[0] in plan.header


def as_mix(plan: Plan) -> Plan:
    """Head a plan with the note, as a comment that goes wherever the plan does."""
    return plan if is_mix(plan) else replace(plan, header=(*plan.header, *_COMMENTS))
