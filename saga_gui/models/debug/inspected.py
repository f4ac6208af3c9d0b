"""Which plan the questions are about, and how its rules tie in with the selection."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from saga.engine import Plan, UsageError
from saga.grammar import Problem
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.debug.subject import Subject
from saga_gui.models.evolve.browser import rule_key
from saga_gui.models.naming import as_shown
from saga_gui.models.wording import plan_name, side_name
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.models.write.document import Document

if TYPE_CHECKING:
    from saga_gui.models.workbench import Workbench

# What can make it another.
SUBJECT = SHOWN_PLAN | Change.CHECK | Change.SOURCE | Change.TRUST | Change.PLAYERS | Change.AGAINST
SUBJECT |= Change.WORLD


class InspectedPlan:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._documents, self._browser = bench, bench.documents, bench.browser
        self.queries = bench.queries
        self.scores_live = True
        self._learned: Subject | None = None
        bench.changed.connect(self._hear)

    @property
    def is_editor(self) -> bool:
        return self._browser.selection.source == "editor"

    @property
    def title(self) -> str:
        return self._documents.plan.name if self.is_editor else self.run_title

    @property
    def run_title(self) -> str:
        """Name the run's shown plan."""
        run, selection = self._browser.run, self._browser.selection
        if run is None:
            return ""
        when = "" if selection.episode is None else f" at episode {selection.episode:,}"
        return f"{side_name(run)}{plan_name(selection.plan).lower()} of {run.path.stem}{when}"

    @property
    def run_is_permitted(self) -> bool:
        run = self._browser.run
        return run is not None and self._bench.trust.permits(run.setup.world)

    def require_run_world(self) -> None:
        if not self.run_is_permitted:
            raise UsageError("This needs the run's world, which is a program: Run > Trust world.")

    def written(self, document: Document | None = None) -> Subject:
        """Give the editor's plan, or raise the reason that there is none."""
        document = document or self._bench.require_plan()
        plan, world = document.checked.plan, document.checked.world
        if plan is None or world is None:
            errors = [each for each in document.checked.problems if each.severity == "error"]
            raise UsageError(errors[0].describe(document.name) if errors else "Checking the text…")
        if not self._bench.trust.permits(world.name):
            raise UsageError("This needs the world, which is a program: Run > Trust world.")
        where = world.name, world.changed_options
        revision, opponent = self._bench.worlds.revision, self._bench.players.fixed
        return Subject(document.name, plan, world.schema, *where, (), revision, opponent)

    def learned(self) -> Subject:
        """Give the run's shown plan, or raise the reason that it cannot be played."""
        run, state = self._browser.run, self._browser.shown
        if state is None and self._browser.is_reading_plan:
            raise UsageError("Reading the plan…")
        if run is None or state is None:
            raise UsageError("There is no plan at this episode. Move the slider to a later one.")
        self.require_run_world()
        if self._learned is None:
            identities = tuple(each.identity for each in state.rules)
            plan, where = as_shown(run, state), (run.setup.world, run.setup.options)
            revision, opponent = self._bench.worlds.revision, self._browser.opponent
            self._learned = Subject(
                self.run_title, plan, run.schema, *where, identities, revision, opponent
            )
        return self._learned

    def subject(self) -> Subject:
        return self.written() if self.is_editor else self.learned()

    def live_score(self) -> Answer[questions.LiveScore] | None:
        """Give the score of the editor's plan, if that is switched on and there are rules."""
        checked = self._documents.plan.checked
        if not (self.scores_live and checked.plan and checked.plan.rules):
            return None
        with suppress(UsageError):
            return self.queries.ask("Scoring", questions.live_score, self.written(), checked.text)
        return None

    def fresh_score(self) -> questions.LiveScore | None:
        answer = self.live_score()
        return None if answer is None or answer.pending else answer.value

    def problems(self) -> list[Problem]:
        """List what the check found in the editor's text, and then what its trial did."""
        trial = self.fresh_score()
        return self._documents.plan.checked.problems + (trial.warnings if trial else [])

    def places(self, plan: Plan, identities: Sequence[int]) -> list[int]:
        """Find the selected rules in a run's plan or, with no identities, in the editor's."""
        selection, run = self._browser.selection, self._browser.run
        if identities:
            chosen = set(selection.rules)
            return [place for place, identity in enumerate(identities) if identity in chosen]
        if selection.line:
            rules = self._as_written(plan).rules
            return [place for place, rule in enumerate(rules) if rule.line == selection.line]
        seeds = run.seed_rules if run else []
        keys = {rule_key(seeds[each]) for each in selection.rules if each < len(seeds)}
        return [n for n, rule in enumerate(plan.rules) if rule_key(rule) in keys] if keys else []

    def select(self, plan: Plan, identities: Sequence[int], places: Sequence[int]) -> None:
        if identities:
            self._browser.select(rules=tuple(dict.fromkeys(identities[each] for each in places)))
        elif places:
            self._browser.select_written(self._as_written(plan).rules[places[0]])

    def _as_written(self, plan: Plan) -> Plan:
        """An answer stands while only blank lines come and go, so its line numbers may be old."""
        written = self._documents.plan.checked.plan
        return written if written and len(written.rules) == len(plan.rules) else plan

    def _hear(self, change: Change) -> None:
        if change & (SHOWN_PLAN | Change.AGAINST | Change.WORLD):
            self._learned = None
