"""Questions about one episode, and finding the one to ask about."""

from dataclasses import replace

from saga.engine import UsageError
from saga.engine.analysis.move_words import (
    action_text,
    actors,
    by_rank,
    ending_text,
    heard,
    hears_messages,
    sensor_rows,
)
from saga.engine.analysis.moves import moves_at, moves_by, moves_with
from saga.engine.analysis.reliving import find_episode
from saga.engine.analysis.survey import CASES_SEARCHED, next_case
from saga.engine.analysis.why import what_if, why
from saga.engine.analysis.wording import (
    chosen_text,
    state_text,
    true_class_text,
    value_text,
)
from saga.engine.analysis.writing import typed_reading
from saga.engine.api import Argument, Breakpoint, Episode, Operator, identities_named, with_derived
from saga.engine.common.names import spellings
from saga.grammar.spelling import as_number
from saga_gui.cli.explain.subject import Subject, named, places_of
from saga_gui.cli.terminal import print_columns

_WHEN = {
    "lost": Breakpoint("loss"),
    "won": Breakpoint("win"),
    "first-win": Breakpoint("first-win"),
    "no-match": Breakpoint("no-match"),
}


def episode(subject: Subject) -> None:
    played, rows, last = subject.episode, [], dict[str, Argument | None]()
    plans = [move.plan for move in (*played.moves[:2], *played.moves[-1:])]
    has_messages = any(hears_messages(plan) and not plan.wired for plan in plans)
    for number in _wanted(subject, played):
        move = played.moves[number]
        identities = subject.identities_in(move)
        shown = {name: move.sensors[name] for name in (*subject.schema.sensor, *move.plan.lets)}
        news = {name: v for name, v in shown.items() if (name, v) not in last.items()}
        last = dict(move.sensors)
        rows.append(
            (
                str(number + 1),
                "(opponent) " * bool(move.seat) + actors(move, identities),
                action_text(move, subject.schema, identities),
                value_text(move.reward),
                *[",".join(move.messages)] * has_messages,
                state_text(news),
            )
        )
    titles = "move", "rule", "action", "reward", *["heard"] * has_messages, "sensors that changed"
    print_columns([titles, *rows])
    has_wins = subject.run.setup.has_wins if subject.run else subject.world.has_wins
    print(ending_text(played, has_wins))
    if played.figures:
        print(state_text(played.figures))
    if truth := true_class_text(played):
        print(truth)


def _wanted(subject: Subject, played: Episode) -> list[int]:
    given, wanted = subject.given, set(range(len(played.moves)))
    if given.at is not None:
        x, y = (as_number(part) for part in given.at.partition(",")[::2])
        if x is None or y is None:
            raise UsageError(f'Write --at as in 8,5, not "{given.at}".')
        if played.picture is None:
            raise UsageError("This world has no picture, so it has no spots.")
        wanted &= set(moves_at(played, (x, y)))
    if given.action is not None:
        wanted &= set(moves_with(played, named("action", given.action, subject.schema.action)))
    if subject.words and played.moves:
        last = next((move for move in reversed(played.moves) if not move.seat), played.moves[0])
        places = places_of(subject.words[0], last.plan, subject.identities_in(last))
        rules = [last.identities[place] for place in places] if last.identities else places
        wanted &= {number for rule in rules for number in moves_by(played, rule)}
    return sorted(wanted)


def why_not(subject: Subject) -> None:
    schema, move = subject.schema, subject.move()
    move = replace(move, identities=subject.identities_in(move))
    known = with_derived(schema, move.plan).sensor
    if names := {named("sensor", name, known): text for name, text in subject.given.sensors}:
        changes = {name: typed_reading(known[name], text) for name, text in names.items()}
        move = what_if(move, schema, changes)
    places = [n for word in subject.words for n in places_of(word, move.plan, move.identities)]
    rows = [("player", "the opponent")] * move.seat
    rows += sensor_rows(move, schema)
    messages = heard(move, subject.episode, schema, move.identities, subject.given.raw)
    for each in messages if hears_messages(move.plan) else ():
        heading = f"cycle {each.cycle} hears" if move.later else "message"
        rows.append((heading, f"{each.message}, from {each.source}"))
    rows.append(("action", chosen_text(move.actions, schema) + " (forced)" * move.forced))
    print_columns(rows)
    print()
    for place in places or by_rank(move):
        print(why(move, place, schema).text)


def find(subject: Subject) -> None:
    given, (word,) = subject.given, subject.words
    if run := subject.run:
        if given.options or given.opponent:
            raise UsageError("A run's episodes are played as they were: without -w or --opponent.")
        if word in _WHEN:
            points = [_WHEN[word]]
        elif word.isupper() and (operators := spellings(word, Operator.__members__)):
            points = [Breakpoint("operator", Operator[operators[0]])]
        else:
            points = [Breakpoint("fires", identity) for identity in identities_named(run, word)]
        after = given.after or 0
        found = find_episode(run, points, after, given.world, subject.progressed, given.trust)
        print(f"Episode {found}." if found else f"None, up to episode {run.status.episodes:,}.")
        return
    places = () if word in _WHEN else places_of(word, subject.plan, ())
    points = [Breakpoint("fires", place) for place in places] or [_WHEN[word]]
    after = -1 if given.after is None else given.after
    how = given.seed, None, subject.progressed
    cases = (next_case(subject.plan, subject.world, point, after, *how) for point in points)
    case = min((each for each in cases if each is not None), default=None)
    last = min(after + CASES_SEARCHED, (subject.world.cases or after + CASES_SEARCHED + 1) - 1)
    print(f"None, up to case {last:,}." if case is None else f"Case {case}.")
