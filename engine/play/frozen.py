"""Frozen play of finished plans: their score."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from saga.engine.common.errors import UsageError
from saga.engine.common.pacing import Pace
from saga.engine.dice import EVALUATION, check_seed
from saga.engine.jit import announcing, compiled, prepared
from saga.engine.play.episode import play_frozen
from saga.engine.play.game import Game, new_game, with_compiled_world
from saga.engine.play.seating import check_seating
from saga.engine.play.tally import Score, Tally, add_episode, summarise, sums_of
from saga.engine.records import new_record
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.measures import measure_plan
from saga.engine.rules.plan import Plan
from saga.engine.rules.program import NO_ROOM
from saga.engine.worlds.world import World

DEFAULT_EPISODES = 1000


def default_episodes(world: World) -> int:
    """Each row of a table is played once."""
    return world.cases if world.cases and world.held_out is not None else DEFAULT_EPISODES


def distinct(world: World, episodes: int) -> tuple[int, int]:
    """Say how many of some episodes must be played, and how many each of those stands for."""
    return (1, episodes) if world.cases == 1 else (episodes, 1)


def _play_until(game: Game, tally: Tally, episodes: int) -> None:
    while tally.episodes < episodes:
        play_frozen(game, EVALUATION, tally.episodes)
        add_episode(tally, game)


def set_up_game(
    plan: Plan, world: World, seed: int, opponent: Plan | None, measure: Callable[..., None]
) -> Game:
    """Seat two plans. `measure` is `measure_plan`, compiled or not."""
    check_seed(seed)
    opponent = opponent or world.opponent
    check_seating(world, plan, opponent)
    plans = [plan, opponent or Plan()]
    rooms = [len(each.rules) for each in plans]
    definitions = [Definitions.of(each) for each in plans]
    encoder = Encoder(world.schema, plan.bits, NO_ROOM.holding(*definitions))
    rules = encoder.new_rules(sum(rooms), plans)
    game = new_game(world, encoder, rules, rooms, max(each.messages for each in plans), seed)
    for seat, each in reversed(list(enumerate(plans))):  # the tables are left as the first's
        encoder.define(definitions[seat], seat)
        encoder.write_seen([each])
        encoder.write_plan(rules, game.plans[seat], each)
        measure(rules, game.tables, game.plans[seat])
        game.seats[seat].plan = seat
    return game


def score(
    plan: Plan,
    world: World,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    opponent: Plan | None = None,
    on_compile: Callable[[], None] = lambda: None,
    on_progress: Callable[[int], None] = lambda episodes: None,
) -> Score:
    """Play cases 0 to `episodes` - 1, which no learner has seen, whatever its seed."""
    if episodes < 1:
        raise UsageError("A score needs at least one episode.")
    tally, pace = new_record(Tally), Pace()
    with announcing(on_compile):
        game = with_compiled_world(set_up_game(plan, world, seed, opponent, compiled(measure_plan)))
        play_until = prepared(_play_until, game, tally, 0)
    played, repeats = distinct(world, episodes)
    figures = defaultdict[str, list[float]](list)
    while tally.episodes < played:
        with pace as batch:
            end = min(int(tally.episodes) + batch, played)
            for until in range(int(tally.episodes) + 1, end + 1) if world.has_figures else [end]:
                play_until(game, tally, until)
                for name, value in world.figures(game.board.state).items():
                    figures[name].append(value)
        on_progress(int(tally.episodes) * repeats)
    sums = {name: total * repeats for name, total in sums_of(tally).items()}
    sums["alike"] = world.played_alike(played)
    means = {name: fmean(values) for name, values in figures.items()}
    return replace(summarise(sums, world.has_wins, world.cases), figures=means)
