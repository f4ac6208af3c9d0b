"""The credit schemes, compared on one fixed plan (Fairley 3.4)."""

from saga.engine.experiments.agreement import exceeds, ratio, shown
from saga.engine.experiments.experiment import Claim, Experiment, Plot
from saga.engine.experiments.published import example
from saga.engine.experiments.rule_runs import Runs

BRIGADES = ("BBA", "ABBA1", "ABBA2", "adaptive")
EPOCHAL = ("SEA", "BA", "PSPV")
HYBRIDS = ("BA-ABBA1", "PSPV-ABBA1", "BA-PSPV-ABBA1")


def _runs(credit: str, draw_pay: float = 0.0) -> Runs:
    return Runs(
        "ttp2",
        learner="scs1",
        seeds=[example("ttp2-rivals")],
        options={"draw_pay": draw_pay},
        parameters={
            "credit": credit.lower(),
            "auction": "stochastic",
            "conflict": "stochastic",
            "trial_gap": 0,
        },
        episodes=300,
    )


def _beats(scheme: str, other: str) -> Claim:
    return Claim(f"Wins of {scheme} against {other}", "more", exceeds(scheme, other, "wins"))


def _times(scheme: str, other: str, published: str, low: float, high: float) -> Claim:
    what = f"Wins of {scheme} against {other}"
    return Claim(what, published, ratio(scheme, other, "wins", low, high))


_PAID_DRAWS = {f"{scheme}, a draw pays 5": _runs(scheme, 5.0) for scheme in ("BBA", "ABBA1")}
EXPERIMENTS = (
    Experiment(
        "credit-schemes",
        "Ten credit schemes on one plan",
        "Fairley 3.4; Figures 3.11 to 3.13",
        "scs1 plays 300 episodes of ttp2 with the example ttp2-rivals (Table 3.2), drawing its "
        "actions by their bids. A win pays 10 and a draw nothing.",
        {scheme: _runs(scheme) for scheme in (*BRIGADES, *EPOCHAL, *HYBRIDS)} | _PAID_DRAWS,
        [
            *(_times(scheme, "BBA", "about 3 times", 2, 4) for scheme in ("ABBA1", "ABBA2")),
            _times("ABBA2", "ABBA1", "as many", 2 / 3, 3 / 2),
            *(_beats(scheme, "BBA") for scheme in EPOCHAL),
            *(_beats("ABBA1", scheme) for scheme in EPOCHAL),
            _beats("PSPV", "SEA"),
            _beats("SEA", "BA"),
            *(_beats(scheme, "PSPV") for scheme in HYBRIDS),
            *(_times(scheme, "ABBA1", "comparable", 2 / 3, 3 / 2) for scheme in HYBRIDS),
            *(Claim(f"Wins of {c}", "", shown(c, "wins")) for c in ("adaptive", *_PAID_DRAWS)),
        ],
        [
            Plot(f"Share of games won: {title}", {each: (each, "win_curve") for each in schemes})
            for title, schemes in (
                ("brigades", BRIGADES),
                ("epochal", EPOCHAL),
                ("hybrids", HYBRIDS),
            )
        ],
        "Table 3.1 pays 5 for a draw. Here that keeps alive the rules that lower the gun, which "
        "Tables 3.13 to 3.16 all show at 0.00, and ABBA1 then does no better than BBA. So we take "
        "it that a draw paid nothing, and the verdicts rest on that.\n\n"
        "ABBA2 differs. It gives most of each payment to the most general rule that earned it, and "
        "so favours the two rules that always fire over after_raise, which acts together with "
        "them. Table 3.15 has 79% of all strength in that specific rule, which the formula of "
        "3.4.1 cannot give, and which is the opposite of what ABBA2 does in Table 3.12.",
    ),
)
