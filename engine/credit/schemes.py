"""The credit schemes by name, and the parameters that they share."""

from saga.engine.common.settings import Setting, probability
from saga.engine.credit import bucket_brigade, epochal, profit_sharing

SCHEMES = (
    bucket_brigade.BBA,
    bucket_brigade.ABBA1,
    bucket_brigade.ABBA2,
    bucket_brigade.ADAPTIVE,
    epochal.SEA,
    epochal.BA,
    profit_sharing.PSPV,
    epochal.BA_ABBA1,
    profit_sharing.PSPV_ABBA1,
    profit_sharing.BA_PSPV_ABBA1,
    profit_sharing.PSPV_ADAPTIVE,
)
NAMES = tuple(scheme.name for scheme in SCHEMES)

# The defaults are those of thesis 6.2.
RATES = (
    probability("bid_coefficient", 0.1, "A bid is this times strength times specificity."),
    probability("bid_tax", 0.1, "The share of its bid that an acting rule also loses."),
    probability("life_tax", 0.01, "The share of its strength that every rule loses each cycle."),
    probability("psp_rate", 0.1, "How far an episode's payoff moves the rules that it used."),
    probability("trace_rate", 0.1, "How fast backward averaging forgets that a rule acted."),
    probability("group_share", 0.0, "The share of each payment that goes to all of a tag's rules."),
)
CREDIT_PARAMETERS = (
    Setting("credit", "pspv-adaptive", "How payoff is credited to rules.", choices=NAMES),
    Setting(
        "brigade",
        "implicit",
        "Whom a rule pays: all that acted last (implicit), or those whose messages it matched.",
        choices=("implicit", "explicit"),
    ),
    *RATES,
)
