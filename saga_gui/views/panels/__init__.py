"""The panels, in the order of their tabs. A new one is a file here and a line in this table."""

from pkgutil import resolve_name

from saga_gui.views.panel import Panel

_TABLE = (
    # Write
    "source:SourcePanel",
    "problems:ProblemsPanel",
    "output:OutputPanel",
    "world:WorldPanel",
    "numbers:NumbersPanel",
    # Evolve
    "headline:HeadlinePanel",
    "progress:ProgressPanel",
    "held_out:HeldOutPanel",
    "sizes:SizesPanel",
    "strengths:StrengthsPanel",
    "events:EventsPanel",
    "groups:GroupsPanel",
    "eras:ErasPanel",
    "operators:OperatorsPanel",
    "plan:PlanPanel",
    "seeds:SeedsPanel",
    # Debug
    "episodes:EpisodesPanel",
    "picture:PicturePanel",
    "moves:MovesPanel",
    "policy:PolicyPanel",
    "group_graph:GroupGraphPanel",
    "replay:ReplayPanel",
    "worth:WorthPanel",
    "decision:DecisionPanel",
    "mistakes:MistakesPanel",
    "rule:RulePanel",
    "parameters:ParametersPanel",
    # Compare
    "compare:ComparePanel",
    "side_by_side:SideBySidePanel",
    "runs:RunsPanel",
    "experiments:ExperimentsPanel",
    "simplified:SimplifiedPanel",
)
PANELS: list[type[Panel]] = [resolve_name(f"{__name__}.{line}") for line in _TABLE]
