"""Questions about a plan over many episodes."""

from itertools import groupby
from string import ascii_lowercase

from saga.engine import UsageError
from saga.engine.analysis.marks import rule_marks
from saga.engine.analysis.move_words import gap_text, hears_messages
from saga.engine.analysis.operators import exploit
from saga.engine.analysis.policy import PolicyMap, policy_map
from saga.engine.analysis.wording import rule_line, rule_name, state_text, value_text
from saga.engine.analysis.worth import Worth, guard_worth, rule_groups, worth
from saga.engine.api import default_episodes, definition_lines, guard_sentence, with_derived
from saga.engine.common.plurals import counted
from saga_gui.cli.explain.subject import Subject, named, places_of
from saga_gui.cli.scoring import print_score
from saga_gui.cli.terminal import print_columns

MOST_LISTED, GRID_CELLS, LINE_CELLS = 8, 36, 1000


def summary(subject: Subject) -> None:
    found, plan = subject.survey, subject.plan
    print_score(found.score)
    lost = "Lost cases" if subject.world.has_wins else "Cases below the mean"
    for which, cases in (lost, found.lost), ("Cases won by neither", found.undecided):
        if cases:
            more = ", ..." * (len(cases) > MOST_LISTED)
            print(f"{which}: {', '.join(map(str, cases[:MOST_LISTED]))}{more}")
    print()
    if definitions := list(definition_lines(plan, subject.schema)):
        print(*definitions, "", sep="\n")
    marks = rule_marks(plan, subject.schema)
    rows = [
        (
            rule_name(plan, place, subject.identities),
            f"{found.fires[place]:,}" if found.fires[place] else "never",
            rule_line(rule, plan, subject.schema, subject.given.raw)
            + f"  ({mark.text})" * bool(mark.text),
        )
        for place, (rule, mark) in enumerate(zip(plan.rules, marks, strict=True))
    ]
    print_columns([("rule", "fired", "text"), *rows])
    if found.gaps:
        print(f"\nNo rule matched in {counted(len(found.gaps), 'state')}. The commonest:")
        firsts = {gap.refused: gap for gap in reversed(found.gaps)}  # one a refused rule
        listed = [gap for gap in found.gaps if gap.refused is None or gap is firsts[gap.refused]]
        gaps = [
            (
                counted(gap.times, "time"),
                f"case {gap.case}, move {gap.move + 1}",
                f"{gap_text(gap, plan, subject.schema, subject.identities)}.",
            )
            for gap in listed[:MOST_LISTED]
        ]
        print_columns(gaps, "  ")
    if subject.run and (notice := exploit(subject.run)):
        print(f"\n{notice}")


def _print_worths(titles: tuple[str, str], names: list[str], found: list[Worth]) -> None:
    rows = [
        (
            name,
            f"{w.fires:,}",
            f"{w.changed:,}",
            w.payoff.text(),
            w.win_rate.text(is_share=True) if w.win_rate else "",
        )
        for name, w in zip(names, found, strict=True)
    ]
    print_columns(
        [(*titles, "episodes changed", "payoff", "win rate" * bool(found[0].win_rate)), *rows]
    )


def worths(subject: Subject) -> None:
    given, plan, identities = subject.given, subject.plan, subject.identities
    if given.by:
        sets = list(rule_groups(plan, subject.schema, given.by).items())
        chosen = {named(given.by, word, dict(sets)) for word in subject.words}
        sets = [each for each in sets if each[0] in chosen or not chosen]
    elif places := sorted({n for w in subject.words for n in places_of(w, plan, identities)}):
        sets = [(" + ".join(rule_name(plan, place, identities) for place in places), places)]
    else:
        sets = [(rule_name(plan, place, identities), [place]) for place in range(len(plan.rules))]
    if not sets:
        raise UsageError(f"{given.file} has no rule to weigh.")
    episodes = default_episodes(subject.world) if given.episodes is None else given.episodes
    how = episodes, given.seed, None, subject.progressed
    found = worth(plan, subject.world, [places for _, places in sets], *how)
    _print_worths((given.by or "rule", "fired"), [name for name, _ in sets], found)
    if plan.guards and not subject.words:
        print()
        names = [guard_sentence(guard, plan, subject.schema) for guard in plan.guards]
        _print_worths(("guard", "blocked"), names, guard_worth(plan, subject.world, *how))
    played = counted(found[0].episodes, "episode")
    print(f"Each figure is with it less without it, on the same {played}, with a 95% interval.")


def policy(subject: Subject) -> None:
    given = subject.given
    known = with_derived(subject.schema, subject.plan).sensor
    x, y, *_ = *(named("sensor", word, known) for word in subject.words), None
    if given.episode is not None:
        raise UsageError("A map is of the best plan, so it takes --case and not --episode.")
    at_a_move = any(flag is not None for flag in (given.move, given.case, given.forced))
    held = subject.move() if at_a_move else None
    found = policy_map(subject.survey, str(x), y, held, GRID_CELLS if y else LINE_CELLS)
    names = {rule: rule_name(subject.plan, rule, subject.identities) for rule in found.actions}
    if found.y:
        _print_grid(found, names)
    else:
        _print_line(found, names)
    held_still = set(subject.schema.sensor) - {x, y}
    others = {name: value for name, value in found.held.sensors.items() if name in held_still}
    others |= {"message": ",".join(found.held.messages)} if hears_messages(subject.plan) else {}
    if others:
        print(f"Held: {state_text(others)}")


def _print_line(found: PolicyMap, names: dict[int, str]) -> None:
    rows = [(found.x.sensor, "visits", "rule", "action")]
    for rule, run in groupby(range(len(found.x.values)), found.rules[0].tolist().__getitem__):
        cells = list(run)
        span = " to ".join(dict.fromkeys(value_text(found.x.values[cells[i]]) for i in (0, -1)))
        visits = f"{found.visits[0, cells].sum():,}"
        rows.append((span, visits, names.get(rule, "(no match)"), found.actions.get(rule, "")))
    print_columns(rows)


def _print_grid(found: PolicyMap, names: dict[int, str]) -> None:
    assert found.y
    letters = dict(zip(names, ascii_lowercase, strict=False)) | {-1: "."}
    sides = [value_text(value) for value in found.y.values]
    width = max(map(len, sides))
    print(found.y.sensor)
    for row in reversed(range(len(sides))):
        cells = zip(found.rules[row].tolist(), found.visits[row].tolist(), strict=True)
        line = "".join(letters.get(rule, "?") + ("*" if seen else " ") for rule, seen in cells)
        print(f"{sides[row]:>{width}} | {line}".rstrip())
    first, last = (value_text(found.x.values[end]) for end in (0, -1))
    print(f"{'':{width}}   {found.x.sensor}, from {first} to {last}\n")
    key = [(letters.get(rule, "?"), name, found.actions[rule]) for rule, name in names.items()]
    print_columns([*key, (".", "no match", ""), ("*", "visited", "")])
