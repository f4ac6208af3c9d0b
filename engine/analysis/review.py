"""Whether a text is right: its errors, then warnings from its rules alone and from a trial."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from saga.engine.analysis.smells import Smell, smells
from saga.engine.analysis.survey import Survey
from saga.engine.analysis.wording import state_text
from saga.engine.analysis.writing import add_rule, rule_for
from saga.engine.catalogue import Trust
from saga.engine.common.plurals import counted, listed
from saga.engine.export.rules import condition_text
from saga.engine.rules.loading import Checked, check_text
from saga.engine.rules.plan import Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.worlds.world import World
from saga.grammar import Problem, parse
from saga.grammar.edits import add_flag, insert_line, remove_statement
from saga.grammar.lexer import LINE_END
from saga.grammar.limits import MOST_PROBLEMS
from saga.grammar.parser import collector_paused
from saga.grammar.problems import Fix
from saga.grammar.spelling import shown
from saga.grammar.tree import RuleNode, Statement

MOST_NAMED, MOST_GAPS = 3, 5


@collector_paused()
def review(
    text: str, world: World | None = None, folder: Path = Path(), trust: Trust = False
) -> Checked:
    """Check a text as `check_text` does and, if it has no error, add warnings. It plays nothing."""
    checked = check_text(text, world, folder=folder, trust=trust)
    if checked.plan is None or checked.world is None:
        return checked
    page = _Page(text, checked.plan, checked.world.schema)
    warnings, unsure = list[Problem](), []
    for smell in smells(checked.plan, checked.world.schema):
        if smell.kind == "unsure":
            unsure.append(smell)
        elif len(warnings) < MOST_PROBLEMS:
            warnings.append(page.smell(smell))
        else:
            message = f"Checking stops here, after {MOST_PROBLEMS:,} warnings. Mend those first."
            warnings.append(page.warning(smell.rule, message))
            break
    if unsure:
        others = f" and {len(unsure) - 1:,} later ones" * (len(unsure) > 1)
        message = f"The search for rules that together hide this one{others} took too long"
        warnings.append(page.warning(unsure[0].rule, f"{message}, and gave up."))
    return replace(checked, problems=sorted([*checked.problems, *warnings]))


def trial_warnings(text: str, trial: Survey) -> list[Problem]:
    """Warn of the rules that never fired in a survey of a text's plan, and of uncovered states.

    A rule that `review` has a warning for gets no second one.
    """
    schema, score = trial.decoder.schema, trial.score
    known = {smell.rule for smell in smells(trial.plan, schema) if smell.kind != "unsure"}
    idle = list(islice((r for r in trial.never_fired if r not in known), MOST_PROBLEMS))
    page = _Page(_only(idle, trial.plan, text), trial.plan, schema)
    played = counted(score.episodes, "episode")
    warnings = [
        page.warning(rule, f"{page.name(rule)} never fired in {played}.", *page.ways_out(rule))
        for rule in idle
    ]
    last = len(LINE_END.split(text.rstrip()))
    for gap in trial.gaps[:MOST_GAPS]:
        state = f"{state_text(gap.situation.sensors)} and message {gap.situation.messages[0]}"
        message = f"No rule matches with {state}, as on move {gap.move + 1} of case {gap.case}."
        rule = rule_for(gap.situation, {}, trial.plan, schema)
        fix = Fix("Start a rule for this state", (add_rule(text, rule, trial.plan, schema),))
        warnings.append(Problem(last, 1, last, 2, "warning", message, (fix,)))
    if len(trial.gaps) > MOST_GAPS:
        more = f"{len(trial.gaps) - MOST_GAPS:,} rarer states were noted"
        message = f"No rule matched on {score.uncovered_moves:,} moves in {played}; {more}."
        warnings.append(Problem(last, 1, last, 2, "warning", message))
    return warnings


def _only(rules: list[int], plan: Plan, text: str) -> str:
    """Blank out all but some rules, since parsing is most of the work."""
    lines = LINE_END.split(text)
    starts, kept = [(rule.line or 1) - 1 for rule in plan.rules] + [len(lines)], [""] * len(lines)
    for rule in rules:
        own = slice(starts[rule], starts[rule + 1])
        kept[own] = lines[own]
    return "\n".join(kept)


class _Page:
    """A plan together with its text."""

    def __init__(self, text: str, plan: Plan, schema: Schema) -> None:
        self._text, self._plan, self._schema = text, plan, schema
        at = {statement.line: statement for statement in parse(text).statements}
        self._statements = {n: at[r.line] for n, r in enumerate(plan.rules) if r.line in at}

    def name(self, rule: int) -> str:
        label = self._plan.rules[rule].label
        return shown(label) if label else "This rule"

    def warning(self, rule: int, message: str, *fixes: Fix) -> Problem:
        statement = self._statements[rule]
        assert isinstance(statement.node, RuleNode)
        return statement.problem(statement.node.span, message, "warning", fixes)

    def ways_out(self, rule: int) -> Iterator[Fix]:
        yield Fix("Switch this rule off", (add_flag(self._statements[rule], "off"),))
        yield Fix("Delete this rule", (remove_statement(self._statements[rule]),))

    def smell(self, smell: Smell) -> Problem:
        name, fixes = self.name(smell.rule), list(self.ways_out(smell.rule))
        written = [condition_text(c, self._schema, self._plan.tags) for c in smell.conditions]
        tuples = listed(written, most=MOST_NAMED)
        others = listed([_mention(self._plan.rules[n]) for n in smell.others], most=MOST_NAMED)
        if smell.kind == "never":
            sensor = self._schema.sensor.get(smell.conditions[0].sensor)
            domain = f" ({sensor.domain})" if sensor else ""
            subject = f"no value of {smell.conditions[0].sensor}{domain}"
            message = f"{name} can never match: {subject} fits {tuples}."
        elif smell.kind == "deaf":
            message = f"{name} can never match: no rule posts a message that fits {tuples}."
        elif smell.kind == "duplicate":
            message = f"{name} is a duplicate of {others}."
        else:
            who = f"{others} matches" if len(smell.others) == 1 else f"one of {others} matches"
            message = f"{name} can never fire: {who} whenever it does."
            fixes.insert(0, self._raise(self._statements[smell.rule], smell.others[0]))
        return self.warning(smell.rule, message, *fixes)

    def _raise(self, statement: Statement, above: int) -> Fix:
        copy = insert_line(self._text, self._statements[above].line, "\n".join(statement.lines))
        title = f"Move it above {_mention(self._plan.rules[above])}"
        return Fix(title, (copy, remove_statement(statement)))


def _mention(rule: Rule) -> str:
    return (
        f"{shown(rule.label)} (line {rule.line})" if rule.label else f"the rule on line {rule.line}"
    )
