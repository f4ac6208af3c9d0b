"""The panels, in the order of their tabs. A new one is a file here and a line in this table."""

from pkgutil import resolve_name

from saga_gui.views.panel import Panel

_TABLE = (
    "source:SourcePanel",
    "plan:PlanPanel",
    "experiments:ExperimentsPanel",
    "replay:ReplayPanel",
    "policy:PolicyPanel",
    "group_graph:GroupGraphPanel",
    "progress:ProgressPanel",
    "strengths:StrengthsPanel",
    "events:EventsPanel",
    "groups:GroupsPanel",
    "problems:ProblemsPanel",
    "world:WorldPanel",
    "parameters:ParametersPanel",
    "runs:RunsPanel",
    "rule:RulePanel",
    "worth:WorthPanel",
    "seeds:SeedsPanel",
    "compare:ComparePanel",
    "eras:ErasPanel",
    "operators:OperatorsPanel",
    "held_out:HeldOutPanel",
    "simplified:SimplifiedPanel",
)
PANELS: list[type[Panel]] = [resolve_name(f"{__name__}.{line}") for line in _TABLE]
