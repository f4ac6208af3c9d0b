"""In a world of two players, who opposes the editor's plan."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from saga.engine import Plan, Run, SagaError, UsageError
from saga.engine.api import BUILT_IN, LEARNER, World, co_evolves, opened, plan_for
from saga.engine.common.sides import SIDE, A, other_side
from saga_gui.models.changes import Change, Signal
from saga_gui.models.evolve.launch import Launch
from saga_gui.models.write.documents import Documents

ITSELF = "itself"  # a mix meets opponents drawn from its own rules


class Chosen(NamedTuple):
    title: str
    plan: Plan
    path: Path | None = None  # of the file that it came from


class Players:
    """A choice of plan holds only while the editor names the world for which it was made."""

    def __init__(self, changed: Signal[Change], documents: Documents, launch: Launch) -> None:
        self._changed, self._documents, self._launch = changed, documents, launch
        self._opponent: Chosen | str | None = None  # None until the user has chosen
        self._seed: Chosen | None = None
        self._to_restore: dict[str, str] = {}
        changed.connect(self._hear)

    @property
    def world(self) -> World | None:
        """The editor's world, if it has two players."""
        world = self._documents.plan.checked.world
        return world if world and world.seats > 1 else None

    @property
    def side(self) -> str:
        return self.world.side if self.world else A

    @property
    def can_meet_itself(self) -> bool:
        world, is_mix = self.world, self._launch.learner.plays_a_mix
        return bool(world and is_mix and world.opponent_option not in world.changed_options)

    @property
    def opponent(self) -> Chosen | str:
        """A fixed plan, LEARNER, ITSELF or BUILT_IN."""
        chosen, world, learner = self._opponent, self.world, self._launch.learner
        if isinstance(chosen, Chosen) and self._fits(chosen):
            return chosen
        if self.can_meet_itself and chosen != BUILT_IN:
            return ITSELF
        if world is None or chosen == BUILT_IN or not learner.co_evolve:
            return BUILT_IN
        return LEARNER if chosen == LEARNER or co_evolves(world, learner, None, {}) else BUILT_IN

    @property
    def fixed(self) -> Plan | None:
        return opponent.plan if isinstance(opponent := self.opponent, Chosen) else None

    @property
    def seed(self) -> Chosen | None:
        """What an opponent that learns starts from."""
        seed = self._seed
        return seed if seed and self.opponent == LEARNER and self._fits(seed) else None

    def choose(self, opponent: Chosen | str | None) -> None:
        self._opponent = opponent
        self._changed.emit(Change.LAUNCH | Change.PLAYERS)

    def choose_seed(self, seed: Chosen | None) -> None:
        self._seed = seed
        self._changed.emit(Change.LAUNCH)

    def read(self, source: Path | Run) -> Chosen:
        """Take a file's plan, or a run's best for the other side, without running any code."""
        if self.world is None:
            raise UsageError("The editor's world has one player.")
        plan = plan_for(opened(source, other_side(self.side)), self.world)
        title = f"the best of {source.path.stem}" if isinstance(source, Run) else source.name
        return Chosen(title, plan, source.path if isinstance(source, Run) else source)

    def described(self) -> dict[str, str]:
        """Give each choice as its word or its file, for `restore`."""
        choices = {"opponent": self._opponent, "seed": self._seed}
        words = {k: v.path if isinstance(v, Chosen) else v for k, v in choices.items()}
        return self._to_restore or {key: str(word) for key, word in words.items() if word}

    def restore(self, described: dict[str, str]) -> None:
        self._to_restore = {key: str(word) for key, word in described.items()}
        self._hear(Change.CHECK)

    def _hear(self, change: Change) -> None:
        """A plan can be read only once its world is known."""
        if change & Change.CHECK and self._to_restore and self.world:
            left, self._to_restore = self._to_restore, {}
            with suppress(SagaError):
                word = left.get("opponent")
                is_file = word and word not in (LEARNER, ITSELF, BUILT_IN)
                self.choose(self.read(Path(str(word))) if is_file else word)
                self.choose_seed(self.read(Path(left["seed"])) if "seed" in left else None)

    def adopt(self, run: Run) -> None:
        if rival := run.rival:
            self._seed = Chosen("the run's seed", rival.seeds[0]) if rival.seeds else None
            self.choose(LEARNER)
        elif (fixed := run.opponent()) and fixed.rules:
            self.choose(Chosen("the run's opponent", fixed))
        else:
            is_alone = run.setup.seats == 1 or (run.plays_a_mix and fixed is None)
            self.choose(None if is_alone else BUILT_IN)

    def joined_to(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Add the other side to the arguments of `learn`."""
        if self.world is None or self.opponent == ITSELF:
            return settings
        if self.opponent != LEARNER:
            return settings | {"opponent": self.fixed or BUILT_IN}
        # Each seed goes to the side that it names, unless the options name one for all.
        options = {key: value for key, value in settings["options"].items() if key != SIDE.name}
        key, own = ("seeds_b", []) if self.side == A else ("seeds", settings["seeds"])
        theirs = [replace(self.seed.plan, options=options)] if self.seed else []
        return settings | {"opponent": LEARNER, "options": options, key: own + theirs}

    def _fits(self, chosen: Chosen) -> bool:
        return self.world is not None and chosen.plan.world == self.world.name
