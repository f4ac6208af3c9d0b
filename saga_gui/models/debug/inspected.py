"""Which plan the questions are about, and how its rules tie in with the selection."""

from collections.abc import Sequence

from saga.engine.common.errors import UsageError
from saga.engine.rules.plan import Plan
from saga.grammar import Problem
from saga_gui.models.changes import SHOWN_PLAN, Change, Signal
from saga_gui.models.debug.subject import Subject, named
from saga_gui.models.evolve.browser import Browser, rule_key
from saga_gui.models.evolve.players import Players
from saga_gui.models.wording import plan_name, side_name
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer, QueryQueue
from saga_gui.models.write.checking import is_permitted
from saga_gui.models.write.document import Document

# What can make it another.
SUBJECT = SHOWN_PLAN | Change.CHECK | Change.SOURCE | Change.TRUST | Change.PLAYERS | Change.AGAINST


class InspectedPlan:
    def __init__(
        self,
        changed: Signal[Change],
        document: Document,
        browser: Browser,
        queries: QueryQueue,
        trusted: set[str],
        players: Players,
    ) -> None:
        self._document, self._browser, self._trusted = document, browser, trusted
        self.queries, self._players = queries, players
        self.scores_live = True
        self._learned: Subject | None = None
        changed.connect(self._hear)

    @property
    def run_is_permitted(self) -> bool:
        run = self._browser.run
        return run is not None and is_permitted(run.setup.world, self._trusted)

    def require_run_world(self) -> None:
        if not self.run_is_permitted:
            raise UsageError("This needs the run's world, which is a program: Run > Trust world.")

    def written(self) -> Subject:
        """Give the editor's plan, or raise the reason that there is none."""
        document = self._document
        plan, world = document.checked.plan, document.checked.world
        if plan is None or world is None:
            problems = document.checked.problems
            raise UsageError("Mend the editor's text first." if problems else "Checking the text…")
        where = world.name, world.changed_options
        stamp, opponent = document.world_stamp, self._players.fixed
        return Subject(document.name, plan, world.schema, *where, (), stamp, opponent)

    def learned(self) -> Subject:
        """Give the run's shown plan, or raise the reason that it cannot be played."""
        run, state = self._browser.run, self._browser.shown
        if state is None and self._browser.is_reading_plan:
            raise UsageError("Reading the plan…")
        if run is None or state is None:
            raise UsageError("There is no plan at this episode. Move the slider to a later one.")
        self.require_run_world()
        if self._learned is None:
            title = side_name(run) + plan_name(self._browser.selection.plan).lower()
            identities = tuple(each.identity for each in state.rules)
            plan, where = named(state.plan, identities, run), (run.setup.world, run.setup.options)
            self._learned = Subject(
                title, plan, run.schema, *where, identities, opponent=self._browser.opponent
            )
        return self._learned

    def subject(self) -> Subject:
        return self.written() if self._browser.selection.source == "editor" else self.learned()

    def live_score(self) -> Answer[questions.LiveScore] | None:
        """Give the live score of the editor's plan, if it is on and there are rules to score."""
        plan, text = self._document.checked.plan, self._document.checked.text
        if not (self.scores_live and plan and plan.rules):
            return None
        return self.queries.ask("Scoring", questions.live_score, self.written(), text)

    def fresh_score(self) -> questions.LiveScore | None:
        answer = self.live_score()
        return None if answer is None or answer.pending else answer.value

    def problems(self) -> list[Problem]:
        """List what the check found in the editor's text, and then what its trial did."""
        trial = self.fresh_score()
        return self._document.checked.problems + (trial.warnings if trial else [])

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
        written = self._document.checked.plan
        return written if written and len(written.rules) == len(plan.rules) else plan

    def _hear(self, change: Change) -> None:
        if change & (SHOWN_PLAN | Change.AGAINST):
            self._learned = None
