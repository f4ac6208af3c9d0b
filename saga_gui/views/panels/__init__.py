"""The panels, in the order of their tabs. A new one is a file here and a line in PANELS."""

from saga_gui.views.panel import Panel
from saga_gui.views.panels.compare import ComparePanel
from saga_gui.views.panels.eras import ErasPanel
from saga_gui.views.panels.events import EventsPanel
from saga_gui.views.panels.experiments import ExperimentsPanel
from saga_gui.views.panels.group_graph import GroupGraphPanel
from saga_gui.views.panels.groups import GroupsPanel
from saga_gui.views.panels.held_out import HeldOutPanel
from saga_gui.views.panels.operators import OperatorsPanel
from saga_gui.views.panels.parameters import ParametersPanel
from saga_gui.views.panels.plan import PlanPanel
from saga_gui.views.panels.policy import PolicyPanel
from saga_gui.views.panels.problems import ProblemsPanel
from saga_gui.views.panels.progress import ProgressPanel
from saga_gui.views.panels.replay import ReplayPanel
from saga_gui.views.panels.rule import RulePanel
from saga_gui.views.panels.runs import RunsPanel
from saga_gui.views.panels.seeds import SeedsPanel
from saga_gui.views.panels.simplified import SimplifiedPanel
from saga_gui.views.panels.source import SourcePanel
from saga_gui.views.panels.strengths import StrengthsPanel
from saga_gui.views.panels.world import WorldPanel
from saga_gui.views.panels.worth import WorthPanel

PANELS: tuple[type[Panel], ...] = (
    SourcePanel,
    PlanPanel,
    ExperimentsPanel,
    ReplayPanel,
    PolicyPanel,
    GroupGraphPanel,
    ProgressPanel,
    StrengthsPanel,
    EventsPanel,
    GroupsPanel,
    ProblemsPanel,
    WorldPanel,
    ParametersPanel,
    RunsPanel,
    RulePanel,
    WorthPanel,
    SeedsPanel,
    ComparePanel,
    ErasPanel,
    OperatorsPanel,
    HeldOutPanel,
    SimplifiedPanel,
)
