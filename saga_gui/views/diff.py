"""Two plans as one page, with what went and what came marked."""

from dataclasses import replace
from html import escape

from saga.engine import Plan
from saga.engine.analysis.diff import RuleChange, plan_diff
from saga.engine.api import DEFAULT_STRENGTH, Schema, respelled, rule_text
from saga_gui.models.naming import renumbered
from saga_gui.views.widgets import code_html, merged_diff_html, quiet_html

MOST_ROWS = 200


def plan_diff_html(before: Plan, after: Plan, schema: Schema) -> str:
    # Under other numbers, or in two spellings, every rule would look changed.
    before, after = renumbered(before, ""), renumbered(after, "")
    if any(rule.spelling for rule in (*before.rules, *after.rules)):
        before, after = respelled(before, "plain"), respelled(after, "plain")
    diff = plan_diff(before, after, schema)
    if not diff:
        return quiet_html("The two plans are the same.")

    def text(plan: Plan, place: int | None) -> str:
        if place is None:
            return ""
        rule = plan.rules[place]
        bids = "bid" in (before.select, after.select)
        strength = float(f"{rule.strength:.6g}") if bids else DEFAULT_STRENGTH
        return rule_text(replace(rule, strength=strength), schema, plan.tags)

    def entry(change: RuleChange) -> tuple[str, str]:
        old, new = text(before, change.before), text(after, change.after)
        words = [change.kind] * (change.kind != "same") + ["moved"] * change.moved
        html = code_html(escape(new)) if change.kind == "same" else merged_diff_html(old, new)
        return ", ".join(words), html

    long = len(diff.rules) > MOST_ROWS
    listed = [each for each in diff.rules if not long or each.kind != "same" or each.moved]
    rows = [
        (
            "changed" if old and new else "removed" if old else "added",
            merged_diff_html(old or "", new or ""),
        )
        for old, new in diff.settings
    ]
    rows += map(entry, listed[:MOST_ROWS])
    if left_out := len(listed[MOST_ROWS:]):
        rows.append(("", quiet_html(f"{left_out:,} more. `saga diff` lists them all.")))
    cells = (f"<tr><td valign=middle>{quiet_html(a)}&nbsp;</td><td>{b}</td></tr>" for a, b in rows)
    return f"<table cellspacing=2>{''.join(cells)}</table>"
