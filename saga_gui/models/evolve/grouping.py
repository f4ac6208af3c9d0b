"""The examined plan in groups, the chosen group, and what the user does to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from saga.engine import Grouped, UsageError
from saga.engine.analysis import steering
from saga.engine.api import TEXT_GROUPINGS, Group, GroupReport, grouped_state, natural_grouping
from saga_gui.models.changes import Change, Signal
from saga_gui.models.debug.inspected import SUBJECT, InspectedPlan
from saga_gui.models.evolve.browser import Browser
from saga_gui.models.wording import plan_name
from saga_gui.models.work import questions
from saga_gui.models.work.queries import Answer
from saga_gui.models.write.documents import Documents

# What can make the groups, or the chosen one, another.
GROUPS = SUBJECT | Change.GROUP | Change.RULES | Change.LINE


class Grouping:
    def __init__(
        self,
        changed: Signal[Change],
        documents: Documents,
        browser: Browser,
        inspected: InspectedPlan,
    ) -> None:
        self._changed = changed
        self._documents, self._browser, self._inspected = documents, browser, inspected
        self._picked_way: str | None = None
        self._unplayed: Grouped | None = None  # as it goes to the worker
        self.usual_key: str | None = None  # of the group to open on
        self._key: str | None = None  # of the group last chosen
        self._grouped: Grouped | None = None
        changed.connect(self._hear)

    @property
    def is_of_editor(self) -> bool:
        return self._browser.selection.source == "editor"

    @property
    def title(self) -> str:
        return (
            self._documents.plan.name
            if self.is_of_editor
            else plan_name(self._browser.selection.plan)
        )

    @property
    def has_rules(self) -> bool:
        source = self._documents.plan.checked.plan if self.is_of_editor else self._browser.shown
        return bool(source and source.rules)

    @property
    def grouped(self) -> Grouped | None:
        """The plan in groups. Roles are joined once a `report` has seen it play."""
        if self._grouped is None and self.has_rules:
            run, state = self._browser.run, self._browser.shown
            if run and state and not self.is_of_editor:
                self._grouped = grouped_state(run, state, self._picked_way)
            elif (checked := self._documents.plan.checked).plan and checked.world:
                way = self._picked_way or natural_grouping(checked.plan)
                self._grouped = Grouped(checked.plan, checked.world.schema, way)
            self.usual_key, self._unplayed = None, self._grouped and replace(self._grouped)
        return self._grouped

    def report(self) -> Answer[GroupReport]:
        """Ask what each group does in play or, if the world may not run, in the stored traces."""
        inspected, run = self._inspected, self._browser.run
        if not self.grouped:
            raise UsageError("There are no rules to group.")
        may_play = self.is_of_editor or inspected.run_is_permitted
        source = inspected.subject() if may_play or not run else (run.path, run.side)
        answer = inspected.queries.ask(
            "Playing groups", questions.group_report, self._unplayed, source
        )
        if answer.value and not answer.pending and answer.value.grouped.roles != self.grouped.roles:
            self._grouped = replace(self.grouped, roles=answer.value.grouped.roles)
        if answer.value and not answer.pending:
            self.usual_key = next((line.group.key for line in answer.value.active), None)
        return answer

    def selected_places(self, grouped: Grouped) -> list[int]:
        return self._inspected.places(grouped.plan, grouped.identities)

    def chosen(self, grouped: Grouped) -> Group:
        """Give the group last chosen, which may be empty now, unless other rules are selected."""
        selected = [grouped.keys[place] for place in self.selected_places(grouped)]
        if selected and self._key not in selected:
            self._key = selected[0]
        key = self._key or self.usual_key or grouped.groups[0].key
        empty = Group(grouped.by, key, grouped.title(key))
        return next((group for group in grouped.groups if group.key == key), empty)

    def group_by(self, way: str) -> None:
        self._picked_way, self._grouped, self._key = way, None, None
        self._changed.emit(Change.GROUP)

    def choose(self, key: str) -> None:
        """Select a group's rules."""
        if grouped := self.grouped:
            self._key, self._picked_way = key, grouped.by
            self.select([place for place, own in enumerate(grouped.keys) if own == key])
            self._changed.emit(Change.GROUP)

    def select(self, places: list[int]) -> None:
        if places and self.grouped:
            self._inspected.select(self.grouped.plan, self.grouped.identities, places)
        else:
            self._browser.select(rules=())

    def in_hand(self) -> tuple[Grouped, Group]:
        """Give the group to act on, or raise the reason that there is none."""
        if self.is_of_editor and not self._documents.plan.is_checked:
            raise UsageError("The text has changed since it was checked. Try again.")
        if not (grouped := self.grouped):
            raise UsageError("There are no rules to group.")
        if not (group := self.chosen(grouped)).places:
            raise UsageError(f"{self.title} has no rule in {group.title}. Choose another group.")
        return grouped, group

    def switches(self) -> dict[str, bool]:
        """Say whether the chosen group is `locked`, `off` and `alone`."""
        if not (grouped := self.grouped):
            return {}
        group = self.chosen(grouped)
        rules = [grouped.plan.rules[place] for place in group.places]
        flags = {f: bool(rules) and all(getattr(r, f) for r in rules) for f in ("locked", "off")}
        return flags | {"alone": steering.is_alone(grouped.plan, group)}

    def is_in_editor(self, grouped: Grouped) -> bool:
        """Say whether the editor holds this very plan, so that its text can take an edit."""
        written = self._documents.plan.checked.plan if self._documents.plan.is_checked else None
        return written is not None and (written.world, written.rules) == (
            grouped.plan.world,
            grouped.plan.rules,
        )

    def turn(self, grouped: Grouped, group: Group, switch: str, on: bool) -> None:
        how: dict[str, Any] = {"group": group, "schema": grouped.schema, "on": on}
        if switch == "alone":
            way = group.by if group.by in TEXT_GROUPINGS else "group"
            self._edit(group, partial(steering.evolving_alone, **how), way)
        else:
            self._edit(group, partial(steering.with_flag, flag=switch, **how), group.by)

    def name(self, grouped: Grouped, group: Group, name: str) -> None:
        plan = (self.is_in_editor(grouped) and self._documents.plan.checked.plan) or grouped.plan
        edit = partial(steering.with_name, group=group, name=name, plan=plan, schema=grouped.schema)
        self._edit(group, edit, "tag" if group.by == "tag" else "group")

    def _edit(self, group: Group, change: Callable[[str], str], way: str) -> None:
        """Change the editor's text, which must hold the group's plan, in one step to undo."""

        def show() -> None:
            self._browser.select(source="editor")
            self.group_by(way)
            if plan := self._documents.plan.checked.plan:
                first = plan.rules[group.places[0]]
                self._browser.select_written(first)

        self._documents.plan.rework(change, partial(self._documents.plan.when_checked, show))

    def _hear(self, change: Change) -> None:
        if change & SUBJECT:
            self._grouped = None
        if change & (Change.RUN | Change.DOCUMENT):
            self._key = self._picked_way = None
