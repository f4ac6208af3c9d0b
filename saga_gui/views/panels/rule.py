"""The selected rule: what it says, why it fired or did not, and its family tree."""

from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from saga.engine import Run
from saga.engine.analysis.family import lineage
from saga.engine.analysis.ledger import ledger
from saga.engine.analysis.why import why
from saga.engine.analysis.wording import signed_text
from saga.engine.api import OPERATORS, effects, rule_text
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga_gui.models.changes import Change
from saga_gui.models.debug.replayer import REPLAY
from saga_gui.models.evolve.lineage import subject
from saga_gui.models.tables import rule_body
from saga_gui.models.wording import plan_name, thinned_after
from saga_gui.models.work.questions import Replay
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import (
    code_html,
    link_html,
    merged_diff_html,
    page,
    quiet_html,
    show_html,
)

MOST_VERSIONS = 25


class RulePanel(Panel):
    name, areas, menu = "Rule", ("rule", "move"), ""
    follows = REPLAY | Change.RULES | Change.EVENT | Change.LINE | Change.MOVE
    on_demand = True
    hint = "Click a rule, in the editor or in a plan, to see why it fires and where it came from."

    def build(self) -> QWidget:
        self.page = page("Rule")
        self.page.anchorClicked.connect(self._follow)
        self.commands.add(
            "Examine",
            "Why did its strength &move?",
            lambda: self.browser.select(source="history"),
            when=lambda: self.browser.selection.rules and self.bench.inspected.run_is_permitted,
        ).setStatusTip("Replay the run's selected episode, with the selected rule's accounts.")
        return self.page

    def is_offered(self) -> bool:
        selection = self.browser.selection
        return bool(selection.rules or (selection.line and self.bench.inspected.is_editor))

    def put_away(self) -> None:
        self.browser.select(rules=())

    def draw(self, changed: Change) -> bool:
        run, identity = self.browser.run, self.browser.selection.rule
        html, history = self._written(), ""
        if run and identity is not None and not (html and self.bench.inspected.is_editor):
            heading, history = self._learned(run, identity)
            html = html or heading
        if html:
            html += self._on_this_move() + self._questions() + history
        show_html(self.page, html)
        if changed & Change.RULES:
            self.page.verticalScrollBar().setValue(0)
        return bool(html)

    def _written(self) -> str:
        document, line = self.bench.document, self.browser.selection.line
        plan, world = document.checked.plan, document.checked.world
        if not (plan and world and (rule := document.rule_at(line or 0))):
            return ""
        return f"<b>Line {line}</b>{code_html(escape(rule_text(rule, world.schema, plan.tags)))}"

    def _on_this_move(self) -> str:
        replayer = self.bench.replayer
        replay = replayer.replay
        if not (replay and (move := replayer.move(replay))) or move.seat:
            return ""
        places = self.bench.inspected.places(move.plan, move.identities)
        number = min(replayer.number(replay) + 1, len(replay.episode.moves))
        verdict = why(move, places[0], replay.schema).text if places else "It is not in this plan."
        html = f"<p><b>On move {number:,}</b> {escape(verdict)}</p>"
        return html + self._account(replay) if replayer.source == "history" else html

    def _account(self, replay: Replay) -> str:
        heading = f"<b>In episode {max(self.browser.episode, 1):,}</b>"
        for account in ledger(replay.episode):
            if account.identity == self.browser.selection.rule:
                before, after = map(number_text, (account.before, account.after))
                change = f"its strength went from {before} to {after}:"
                rows = "".join(
                    f"<tr><td>{cause}&nbsp;&nbsp;</td>"
                    f"<td align=right>{signed_text(amount)}</td></tr>"
                    for cause, amount in account.totals.items()
                )
                return f"<p style='margin-bottom: 0'>{heading} {change}</p><table>{rows}</table>"
        return f"<p>{heading} its strength did not move.</p>"

    def _questions(self) -> str:
        links = {"What is it worth?": "Worth"}
        if self.bench.replayer.replay is None:
            links = {"Why did it fire, or not?": "Timeline"} | links
        strength = "Why did its strength move?"
        if self.commands.actions[strength].isEnabled() and self.bench.replayer.source != "history":
            links[strength] = strength
        return f"<p>{'<br>'.join(link_html(*link) for link in links.items())}</p>"

    def _learned(self, run: Run, identity: int) -> tuple[str, str]:
        version, state = subject(self.browser, identity)
        if version is None:
            return "", ""
        rule = state.rule if state else run.rule(version)
        heading = f"<b>{escape(run.name(identity))}</b>{code_html(escape(rule_body(run, rule)))}"
        if state and (shown := self.browser.shown):
            fired = f"had fired {counted(state.fires, 'time')} in learning"
            # A lone best plan goes on firing after it is found, and its figures follow.
            is_lone = run.plans == 1 and shown.plan.select == "first"
            when = "When last noted," if is_lone else f"At episode {shown.episode:,}"
            html = f"<p>{when} it had strength {number_text(rule.strength)}, and {fired}.</p>"
        else:
            where = plan_name(self.browser.selection.plan)
            html = f"<p>{where} does not hold it at this episode.</p>"
        versions = lineage(run, version)
        html += f"<p><b>Family tree</b>, newest first ({link_html('curve', 'Strengths')})</p>"
        html += "".join(_step(run, each, identity) for each in versions[:MOST_VERSIONS])
        if len(versions) > MOST_VERSIONS:
            left_out = len(versions) - MOST_VERSIONS - 1
            more = link_html(counted(left_out, "more step"), str(versions[MOST_VERSIONS]))
            html += f"<p>{more}</p>" * bool(left_out) + _step(run, versions[-1], identity)
        if (thinned := thinned_after(run)) and run.events[version].episode > thinned:
            html += f"<p>{quiet_html(f'History is thinned after episode {thinned:,}.')}</p>"
        return heading, html

    def _follow(self, link: QUrl) -> None:
        """A link names an event by its number, or else a command."""
        target = link.fragment(QUrl.ComponentFormattingOption.FullyDecoded)
        if target.isdigit():
            self.browser.select_event(int(target))
        else:
            self.commands.actions[target].trigger()


def _step(run: Run, version: int, identity: int) -> str:
    row = run.events[version]
    operator = OPERATORS[row.operator]
    facts = f"episode {row.episode:,}"
    if row.identity != identity:
        facts = f"ancestor {run.name(int(row.identity))}, {facts}"
    elif effects(row) == "birth":
        facts = f"born, {facts}"
    if row.changes > 1:
        facts += f", the last of {row.changes:,} changes"
    name = operator.name.replace("_", " ").capitalize()
    html = f"{link_html(name, str(version))} {quiet_html(facts)}"
    if row.mate >= 0:
        html += f", with {link_html(run.name(int(run.events[row.mate].identity)), str(row.mate))}"
    html = f"<p style='margin: 8px 0 0 0'>{html}<br>{escape(run.why(version))}</p>"
    after = rule_body(run, run.rule(version))
    if row.before < 0:
        return html + code_html(escape(after))
    return html + merged_diff_html(rule_body(run, run.rule(int(row.before))), after)
