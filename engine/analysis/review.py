"""Whether a text is right: its errors, then warnings from its rules alone and from a trial."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

from saga.engine.analysis.move_words import gap_text
from saga.engine.analysis.smells import Smell, idle_guards, smell_text, smells, unused_names
from saga.engine.analysis.survey import Gap, Survey
from saga.engine.analysis.writing import add_rule, rule_for
from saga.engine.catalogue import Trust
from saga.engine.common.plurals import counted
from saga.engine.export.rules import conditions_text
from saga.engine.export.tidying import names_action
from saga.engine.rules.formulas import params_in, sensors_in
from saga.engine.rules.loading import Checked, check_text
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.rules.schema import Schema
from saga.engine.worlds.world import World
from saga.grammar import Problem, parse
from saga.grammar.edits import add_flag, insert_line, remove_statement
from saga.grammar.lexer import LINE_END
from saga.grammar.limits import MOST_PROBLEMS
from saga.grammar.parser import collector_paused
from saga.grammar.problems import Fix
from saga.grammar.spelling import shown
from saga.grammar.tree import GuardNode, LetNode, ParamNode, RuleNode, Statement

MOST_GAPS = 3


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
    warnings += islice(page.idle_definitions(), MOST_PROBLEMS)
    warnings += islice(page.guards_of_the_default(checked.world), MOST_PROBLEMS)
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
    return [*warnings, *gap_warnings(text, trial)]


def gap_warnings(text: str, trial: Survey) -> dict[Problem, Gap]:
    """Warn once of all the moves that no rule covered, and once of each rule that was refused.

    Each warning is given with the commonest of its states.
    """
    plan, schema, score = trial.plan, trial.decoder.schema, trial.score
    causes: dict[int | None, list[Gap]] = {}
    for gap in trial.gaps:
        if gap.guard is None:  # or else its author wants no action there
            causes.setdefault(gap.refused, []).append(gap)
    last, warnings = len(LINE_END.split(text.rstrip())), dict[Problem, Gap]()
    for refused, (gap, *others) in islice(causes.items(), MOST_GAPS):
        message = f"{gap_text(gap, plan, schema)}, as on move {gap.move + 1} of case {gap.case}."
        if others:
            message += f" The same goes for {counted(len(others), 'rarer state')}."
        if not warnings:
            moves, played = (
                counted(score.uncovered_moves, "move"),
                counted(score.episodes, "episode"),
            )
            message += f" The world's default was played on {moves} in {played}."
        rule = rule_for(gap.situation, {}, plan, schema)
        fix = Fix("Start a rule for this state", (add_rule(text, rule, plan, schema),))
        line = last if refused is None else plan.rules[refused].line or last
        warnings[Problem(line, 1, line, 2, "warning", message, (fix,))] = gap
    return warnings


def _only(rules: list[int], plan: Plan, text: str) -> str:
    """Blank out all but some rules, since parsing is most of the work."""
    lines = LINE_END.split(text)
    starts = sorted({(rule.line or 1) - 1 for rule in plan.rules} | {len(lines)})
    ends, kept = dict(pairwise(starts)), [""] * len(lines)
    for start in ((plan.rules[rule].line or 1) - 1 for rule in rules):
        kept[start : ends[start]] = lines[start : ends[start]]
    return "\n".join(kept)


class _Page:
    """A plan together with its text."""

    def __init__(self, text: str, plan: Plan, schema: Schema) -> None:
        self._text, self._plan, self._schema = text, plan, schema
        self._at = {statement.line: statement for statement in parse(text).statements}
        self._sharing = Counter(rule.line for rule in plan.rules)  # OR makes several of one

    def _statement(self, rule: int) -> Statement:
        return self._at[self._plan.rules[rule].line or 1]

    def name(self, rule: int) -> str:
        own = self._plan.rules[rule]
        if self._sharing[own.line] == 1:
            return shown(own.label) if own.label else "This rule"
        return f"The alternative {shown(conditions_text(own, self._schema, self._plan.tags))}"

    def warning(self, rule: int, message: str, *fixes: Fix) -> Problem:
        statement = self._statement(rule)
        assert isinstance(statement.node, RuleNode)
        return statement.problem(statement.node.span, message, "warning", fixes)

    def ways_out(self, rule: int) -> Iterator[Fix]:
        if self._sharing[self._plan.rules[rule].line] == 1:
            yield Fix("Switch this rule off", (add_flag(self._statement(rule), "off"),))
            yield Fix("Delete this rule", (remove_statement(self._statement(rule)),))

    def idle_definitions(self) -> Iterator[Problem]:
        """Warn of each let or param that nothing uses, and each guard that can never hold."""
        plan = self._plan
        unused, idle = set(unused_names(plan)), set(idle_guards(plan, self._schema))
        inner = {name for f in plan.lets.values() for name in (*sensors_in(f), *params_in(f))}
        useful = {guard.line for place, guard in enumerate(plan.guards) if place not in idle}
        for statement in self._at.values() if unused or idle else ():
            node, fix = statement.node, Fix("Delete this line", (remove_statement(statement),))
            if isinstance(node, LetNode | ParamNode) and (name := node.name.text) in unused:
                message = f"No rule or guard depends on {shown(name)}."
                fixes = () if name in inner else (fix,)  # the let that names it must go first
                yield statement.problem(node.name.span, message, "warning", fixes)
            elif isinstance(node, GuardNode) and statement.line not in useful:
                message = "This guard bans nothing: its conditions can never hold."
                yield statement.problem(node.span, message, "warning", (fix,))

    def guards_of_the_default(self, world: World) -> Iterator[Problem]:
        """Warn of each guard that bans what the world does by itself, which no guard can stop."""
        defaults = [Action(*each) for each in world.default_actions.items()]
        defaults.append(Action(world.default_move, True))  # if that is just an order's name
        guards = self._plan.guards
        banning = (g for g in guards if any(names_action(g, a, self._schema) for a in defaults))
        for line in dict.fromkeys(guard.line for guard in banning if guard.line):
            statement = self._at[line]
            assert isinstance(statement.node, GuardNode)
            message = "The world still does this whenever no rule acts. To be safe from it, add"
            advice = "a locked last rule that does something else."
            yield statement.problem(statement.node.span, f"{message} {advice}", "warning")

    def smell(self, smell: Smell) -> Problem:
        name, fixes = self.name(smell.rule), list(self.ways_out(smell.rule))
        if smell.kind == "hidden" and fixes:
            fixes.insert(0, self._raise(self._statement(smell.rule), smell.others[0]))
        text = smell_text(smell, self._plan, self._schema, lambda n: _mention(self._plan.rules[n]))
        return self.warning(smell.rule, f"{name} {text}.", *fixes)

    def _raise(self, statement: Statement, above: int) -> Fix:
        copy = insert_line(self._text, self._statement(above).line, "\n".join(statement.lines))
        title = f"Move it above {_mention(self._plan.rules[above])}"
        return Fix(title, (copy, remove_statement(statement)))


def _mention(rule: Rule) -> str:
    return (
        f"{shown(rule.label)} (line {rule.line})" if rule.label else f"the rule on line {rule.line}"
    )
