"""Living part of a run again, exactly, from the checkpoint before it."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from saga.engine.catalogue import Trust
from saga.engine.common.errors import UsageError
from saga.engine.common.pacing import Pace
from saga.engine.history.rows import columns
from saga.engine.jit import announcing
from saga.engine.learners.learner import Learning
from saga.engine.play.game import Game
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.definitions import Definitions
from saga.engine.runs.breakpoints import Breakpoint, advance_to_break
from saga.engine.runs.reader import PlanState, RuleState, Run
from saga.engine.runs.recorder import drained
from saga.engine.runs.restoring import after_edits, departing, revived
from saga.engine.runs.sources import Where

Progress = Callable[[float], None]  # hears the share done; raising from it abandons the work

_COMPARED = "episode", "plan", "wins", "moves"
_DIFFERS = (
    "this run plays differently now (its world may not repeat itself, or this may be another kind "
    "of processor)"
)


class Rerun:
    """A run's learner, taken back to an episode or to some time before it.

    `plain` is the same learner over the same arrays, but runs as plain Python.
    """

    def __init__(
        self, run: Run, episode: int, world: Where | None, on_progress: Progress, trust: Trust
    ) -> None:
        self._run, self._on_progress = run, on_progress
        learning, self._world = revived(run.file, episode, world, trust)
        self.world, self._edits = self._world.for_side(run.side), run.file.edits()
        self._edited_at = {edit.episode for edit in self._edits}
        self._take_up(learning)

    def _take_up(self, learning: Learning) -> None:
        self.learning, self.plain = learning, copy(learning)
        with announcing(lambda: self._on_progress(0.0)):
            learning.compile()
        if learning.episodes not in self._edited_at:  # or another is about to take its place
            learning.advance(learning.episodes)  # a new learner lays out its plans

    def prepare(self) -> None:
        """Get ready for the next episode: make the edit that came before it, and clear the log."""
        self._drain()  # first, since a side that is not edited takes its state over, but no log
        if self.learning.episodes in self._edited_at:
            self._edited_at.remove(self.learning.episodes)
            setup = self._run.file.setup()
            self._take_up(after_edits(self.learning, setup, self._world, self._edits))
            self._drain()

    def _drain(self) -> None:
        """Clear the log. Play that departs from the file's own must not pass for it."""
        self.learning.take_attachments()
        stored = self._run.of_side(self._run.sides[0]).streams.progress
        for row in columns(drained(self.learning)["progress"][-1:], *_COMPARED):
            if row not in columns(stored[stored["episode"] == row[0]], *_COMPARED):
                raise departing(self._run.file, _DIFFERS)

    def finished(self) -> Learning:
        """Play on to the run's end, and give the learner as the run left it, not yet compiled."""
        self.advance(self._run.status.episodes)
        self._drain()
        for side, workspace in zip(self._run.sides, self.learning.workspaces, strict=True):
            own, counters = self._run.of_side(side), workspace.log.counters
            if (counters.moves, counters.versions) != (own.status.moves, len(own.events)):
                raise departing(own.file, _DIFFERS)
        return self.plain

    @property
    def game(self) -> Game:
        """The game that holds the plans of the run's side."""
        return self.plain.workspaces[self._run.sides.index(self._run.side)].game

    def advance(self, episode: int, breakpoints: Sequence[Breakpoint] = ()) -> Breakpoint | None:
        """Play on until `episode` is over, or one that meets a breakpoint."""
        start, pace = self.learning.episodes, Pace()
        while self.learning.episodes < episode:
            self.prepare()
            now = self.learning.episodes
            with pace as batch:
                end = min(now + batch, episode, *(edit for edit in self._edited_at if edit > now))
                if met := advance_to_break(self.learning, end, breakpoints, self.world.seats):
                    return met
            if self.learning.episodes == now and self.learning.workspace.log.counters.ending:
                raise departing(self._run.file, _DIFFERS)
            self._on_progress((self.learning.episodes - start) / (episode - start))
        return None


def held_plan(
    run: Run, game: Game, held: PlanHead, episode: int, own: Definitions | None = None
) -> PlanState:
    """Read one of a learner's plans out of its arrays."""
    heads = game.rules.heads[held.first :][: held.count]
    decoder, states = run.epochs.of_plan(episode, int(heads["version"].max(initial=0))), []
    decoder = decoder if own is None else Decoder(run.schema, decoder.bits, own)
    for slot, head in enumerate(heads, held.first):
        origin = head["origin"]
        rule = run.annotated(decoder.rule_at(game.rules, slot), origin)
        rule = replace(rule, strength=float(head["strength"]))
        states.append(
            RuleState(rule, int(origin["identity"]), int(head["version"]), int(head["fires"]))
        )
    whole = run.as_plan([state.rule for state in states], held.ordered, held.messages, decoder)
    if held.ordered and run.plans == 1:
        whole = run.with_written_strengths(whole, states, episode)
    return PlanState(episode, whole, tuple(states))


def resimulate(
    run: Run,
    plan: int,
    episode: int,
    world: Where | None = None,
    on_progress: Progress = lambda share: None,
    trust: Trust = False,
) -> PlanState:
    """Give a plan exactly as it was after an episode, where the history is too thin to say."""
    if not (0 <= plan < run.plans and 0 <= episode <= run.status.episodes):
        raise UsageError(f"{run.path} has no plan {plan + 1} at episode {episode:,}.")
    rerun = Rerun(run, episode, world, on_progress, trust)
    rerun.advance(episode)
    if episode < run.status.episodes:
        rerun.prepare()  # the history, too, shows an edit at the episode that it followed
    return held_plan(run, rerun.game, rerun.game.plans[plan], episode)
