"""The numbers that guide the thesis's operators. `learners/saga` gives their meanings."""

from saga.engine.records import Record


class Parameters(Record):
    plans: int
    max_rules: int
    initial_strength: float
    threshold: int
    p_na: float
    no_match_replaces: bool
    p_go: float
    p_coup: float
    p_cv: float
    p_uc: float
    p_ir: float
    extend_rate: float
    deletion_threshold: float
    repair_rise: float
    repair_fall: float
    plan_rate: float
    plan_period: int
    p_pc: float
    p_ep: float
    trial_cases: int
    trial_gap: int
