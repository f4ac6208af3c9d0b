"""The thesis's tank games."""

from collections.abc import Mapping

from saga.engine.catalogue.tanks import critics, enemies, field
from saga.engine.catalogue.tanks.field import OURS, THEIRS
from saga.engine.catalogue.tanks.play import GAP, OWN_RANGE
from saga.engine.catalogue.tanks.world import TankGame
from saga.engine.common.settings import Setting, Value
from saga.engine.worlds.world import CODING, critic

_OUTCOME = critic("outcome", meaning="outcome pays for a win or a draw, as set below;")
_SENSE_RANGE = Setting("sense_range", False, "Whether rules can read the gun's range.")


def _moves(default: int) -> Setting:
    return Setting("moves", default, "Moves of each tank before the game is drawn.", 1, 10_000)


def _pays(win: float, draw: float, ending: str = "", whom: str = "") -> tuple[Setting, Setting]:
    return (
        Setting(f"win_pay{ending}", win, f"What a win pays{whom}.", 0, 1e6),
        Setting(f"draw_pay{ending}", draw, f"What a draw pays{whom}.", 0, 1e6),
    )


def _enemy(default: str, meaning: str) -> Setting:
    choices = "it waits, fires, gives a random order, or aims and then fires."
    return Setting("enemy", default, f"{meaning}: {choices}", choices=enemies.ENEMIES[:-1])


class Ttp1(TankGame):
    """Test Problem 1 (3.3.2)."""

    name = "ttp1"
    summary = "Two tanks: find the range, which is 1 to 3 squares out, unsighted and under fire."
    option_table = (_OUTCOME, *_pays(10.0, 5.0), _moves(60), _enemy("fire", "Its play"), CODING)

    def settings(self) -> dict[int, Value]:
        return {
            field.LEAST_GAP: 10,
            field.MOST_GAP: 20,
            field.RANGE_FROM_GAP: True,
            field.RANGE_ERROR: 3,
            field.MOST_MOVES: self.options["moves"],
            field.ENEMY: enemies.ENEMIES.index(str(self.options["enemy"])),
            field.WIN_PAY: self.options["win_pay"],
            field.DRAW_PAY: self.options["draw_pay"],
        }


class Ttp2(Ttp1):
    """Test Problem 2 (3.3.2)."""

    name = "ttp2"
    summary = "Two tanks: the gun falls two squares short, and there are five moves to hit."
    option_table = (_OUTCOME, *_pays(10.0, 5.0), _moves(5), _enemy("fire", "Its play"), CODING)

    def settings(self) -> dict[int, Value]:
        return super().settings() | {field.RANGE_ERROR: 0, field.START_RANGE: -2}


class Sp1(TankGame):
    """Sequential Problem 1 (4.4.3)."""

    name = "sp1"
    summary = "Two tanks: drive forward, raise the gun and fire, in that order, sensing no change."
    option_table = (
        critic("sequence", meaning="sequence pays 2.5, 5 or 10 for 1, 2 or 3 right first moves;"),
        CODING,
    )

    def settings(self) -> dict[int, Value]:
        return {
            field.LEAST_GAP: 15,
            field.MOST_GAP: 15,
            field.START_RANGE: 13,
            field.MOST_MOVES: len(critics.RIGHT_SEQUENCE),
            field.CRITIC: critics.SEQUENCE,
            field.WIN_PAY: critics.SEQUENCE_PAYS[-1],
        }


_BEHIND_A_RIVER: dict[int, Value] = {
    field.LEAST_GAP: 15,
    field.MOST_GAP: 15,
    field.START_RANGE: 11,
    field.LEAST_RANGE: 9,
    field.MOST_RANGE: 13,
    field.RIVER: 3,
}


def _gap_and_range(options: Mapping[str, Value], most_gap: int) -> dict[int, tuple[int, int]]:
    return {GAP: (11, most_gap)} | ({OWN_RANGE: (9, 13)} if options["sense_range"] else {})


class Clp1(TankGame):
    """Combined Learning Problem 1 (4.4.4)."""

    name = "clp1"
    summary = "Two tanks: close in, raise the gun, and hit a dodging enemy twice in nine moves."
    option_table = (
        critic(
            "subgoals",
            "simple",
            meaning="subgoals scores every move; simple pays 20 for a win and 10 for a draw;",
        ),
        Setting("win_bonus", 50.0, "Points that the subgoals critic adds for a win.", -8, 1e6),
        _SENSE_RANGE,
        CODING,
    )

    def settings(self) -> dict[int, Value]:
        # A perfect game is five good moves and two hits.
        perfect = 5 + 2 * critics.HIT_POINTS + float(self.options["win_bonus"])
        is_simple = self.options["critic"] == "simple"
        return _BEHIND_A_RIVER | {
            field.START_SHELLS: 2,
            field.HITS_TO_WIN: 2,
            field.MOST_MOVES: 9,
            field.ENEMY: enemies.DODGES,
            field.CRITIC: critics.OUTCOME if is_simple else critics.SUBGOALS,
            field.WIN_BONUS: self.options["win_bonus"],
            field.WIN_PAY: 20 if is_simple else critics.PAYOFF_PER_POINT * perfect,
            field.DRAW_PAY: 10,
        }

    def gauges(self) -> dict[int, tuple[int, int]]:
        return _gap_and_range(self.options, 16)


class TanksSimple(TankGame):
    """The game of the operator study (6.3.1)."""

    name = "tanks-simple"
    summary = "Two tanks: close from about 20 squares and hit with 1 to 3 shells, sighted or blind."
    orders = (field.FORWARD, field.FIRE, field.INC_ELEV)
    option_table = (
        _OUTCOME,
        *_pays(10.0, 5.0),
        _moves(10),
        Setting("sighted", True, "Whether rules can read the gap as well as the gun's range."),
        Setting("enemy_runs_out", False, "Whether the enemy has only as many shells as we do."),
        Setting("wide_domains", False, "Whether both sensors run from 0 to 100. Play is the same."),
        CODING,
    )

    def settings(self) -> dict[int, Value]:
        return {
            field.LEAST_GAP: 19,
            field.MOST_GAP: 21,
            field.START_RANGE: 15,
            field.MOST_RANGE: 18,
            field.START_SHELLS: -18,
            field.SHELLS_FROM_GAP: True,
            field.ENDLESS_ENEMY_SHELLS: not self.options["enemy_runs_out"],
            field.MOST_MOVES: self.options["moves"],
            field.ENEMY: enemies.FIRES,
            field.WIN_PAY: self.options["win_pay"],
            field.DRAW_PAY: self.options["draw_pay"],
        }

    def gauges(self) -> dict[int, tuple[int, int]]:
        nearest = max(19 - int(self.options["moves"]), 1) if self.options["enemy_runs_out"] else 15
        gap, reach = [(0, 100)] * 2 if self.options["wide_domains"] else [(nearest, 21), (15, 18)]
        return ({GAP: gap} if self.options["sighted"] else {}) | {OWN_RANGE: reach}


class TanksDuel(TankGame):
    """The game of the experiments in co-evolution (6.4.6, 6.4.7)."""

    name = "tanks-duel"
    summary = "Two tanks, two players: each is behind a river, and the first to hit wins."
    seats = 2
    opponent_option = "enemy"
    option_table = (
        _OUTCOME,
        *_pays(200.0, 20.0, "_a", " side A, which moves first"),
        *_pays(200.0, 20.0, "_b", " side B"),
        Setting("shells", 5, "Shells of each tank.", 1, 10_000),
        Setting("hits", 1, "Hits that destroy a tank.", 1, 10_000),
        _moves(9),
        _enemy("wait", "What the other side does when no rule chooses its move"),
        _SENSE_RANGE,
        CODING,
    )

    def settings(self) -> dict[int, Value]:
        return _BEHIND_A_RIVER | {
            field.START_SHELLS: self.options["shells"],
            field.HITS_TO_WIN: self.options["hits"],
            field.MOST_MOVES: self.options["moves"],
            field.ENEMY: enemies.ENEMIES.index(str(self.options["enemy"])),
            field.WIN_PAY + OURS: self.options["win_pay_a"],
            field.WIN_PAY + THEIRS: self.options["win_pay_b"],
            field.DRAW_PAY + OURS: self.options["draw_pay_a"],
            field.DRAW_PAY + THEIRS: self.options["draw_pay_b"],
        }

    def gauges(self) -> dict[int, tuple[int, int]]:
        return _gap_and_range(self.options, 15)


WORLDS = (Clp1, Ttp1, Ttp2, Sp1, TanksSimple, TanksDuel)
