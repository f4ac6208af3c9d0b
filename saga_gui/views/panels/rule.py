"""The selected rule: what it says, where it came from, and its versions."""

from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from saga.engine.analysis.family import lineage
from saga.engine.export import rule_text
from saga.engine.runs.events import OPERATORS
from saga.engine.runs.reader import Run
from saga_gui.models.changes import SHOWN_PLAN, Change
from saga_gui.models.lineage import subject
from saga_gui.models.tables import rule_body
from saga_gui.models.wording import counted, plan_name, thinned_after
from saga_gui.views import theme
from saga_gui.views.panel import Panel
from saga_gui.views.widgets import code_html, merged_diff_html, page, quiet_html, show_html

MOST_VERSIONS = 25


class RulePanel(Panel):
    name, area = "Rule", "right"
    follows = SHOWN_PLAN | Change.RULES | Change.EVENT | Change.LINE | Change.CHECK
    hint = "Click a rule, in the editor or in a plan, to see where it came from."

    def build(self) -> QWidget:
        self.page = page()
        self.page.anchorClicked.connect(self._follow)
        return self.page

    def draw(self, changed: Change) -> bool:
        run, identity = self.browser.run, self.browser.selection.rule
        html = self._written()
        if run and identity is not None:
            html += "<hr><p>In the open run:</p>" * bool(html) + self._learned(run, identity)
        elif html:
            html += f"<p>{quiet_html('Press Run (F5) to see what learning makes of it.')}</p>"
        show_html(self.page, html)
        if changed & Change.RULES:
            self.page.verticalScrollBar().setValue(0)
        return bool(html)

    def _written(self) -> str:
        checked, line = self.bench.document.checked, self.browser.selection.line
        if checked.plan and checked.world and line:
            for rule in checked.plan.rules:
                if rule.line == line:
                    text = escape(rule_text(rule, checked.world.schema, checked.plan.tags))
                    return f"<b>Line {line}</b>{code_html(text)}"
        return ""

    def _learned(self, run: Run, identity: int) -> str:
        version, state = subject(self.browser, identity)
        if version is None:
            return ""
        rule = state.rule if state else run.rule(version)
        html = f"<b>{escape(run.name(identity))}</b>{code_html(escape(rule_body(run, rule)))}"
        if state and (shown := self.browser.shown):
            fired = f"had fired {counted(state.fires, 'time')} in learning"
            html += f"<p>At episode {shown.episode:,} it had strength {rule.strength:.4g}, "
            html += f"and {fired}.</p>"
        else:
            where = plan_name(self.browser.selection.plan)
            html += f"<p>{where} does not hold it at this episode.</p>"
        versions = lineage(run, version)
        html += "<p><b>History</b>, newest first</p>"
        html += "".join(_step(run, each, identity) for each in versions[:MOST_VERSIONS])
        if len(versions) > MOST_VERSIONS:
            left_out = len(versions) - MOST_VERSIONS - 1
            html += f"<p>{quiet_html(counted(left_out, 'more step'))}</p>" * bool(left_out)
            html += _step(run, versions[-1], identity)
        if (thinned := thinned_after(run)) and run.events[version].episode > thinned:
            html += f"<p>{quiet_html(f'History is thinned after episode {thinned:,}.')}</p>"
        return html

    def _follow(self, link: QUrl) -> None:
        self.browser.select_event(int(link.fragment()))


def _step(run: Run, version: int, identity: int) -> str:
    row = run.events[version]
    operator, colour = OPERATORS[row.operator], theme.ink("keyword").name()
    facts = f"episode {row.episode:,}"
    if row.identity != identity:
        facts = f"ancestor {run.name(int(row.identity))}, {facts}"
    elif operator.effect == "birth":
        facts = f"born, {facts}"
    if row.changes > 1:
        facts += f", the last of {row.changes:,} changes"
    link = f"<a href='#{version}' style='color: {colour}'>{operator.name}</a>"
    html = f"<p style='margin: 8px 0 0 0'>{link} {quiet_html(facts)}</p>"
    after = rule_body(run, run.rule(version))
    if row.before < 0:
        return html + code_html(escape(after))
    return html + merged_diff_html(rule_body(run, run.rule(int(row.before))), after)
