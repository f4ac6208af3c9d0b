"""A classifier system laid open, on a world with the messages of thesis 3.3.3."""

import numpy as np

from saga.engine import read_plan
from saga.engine.common.settings import settle
from saga.engine.learners.classifier.cycle import learn_until
from saga.engine.learners.classifier.presets import SCS_EA
from saga.engine.learners.classifier.state import new_classifier
from saga.engine.learners.learner import Learning
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.schema import Pattern, Schema
from support.runs import events_in
from support.worlds import Scripted

LEGAL = ("000", "001", "010", "011", "101", "110")
NO_OPERATORS = {"no_match": False, "threshold": 0, "trial_gap": 0} | dict.fromkeys(
    ["tight_coupling", "loose_coupling", "triggered_crossover", "end_of_episode_crossover"], False
)
NO_OPERATORS["clonal_mutation"] = False


class Tanks(Scripted):
    def __init__(self, *sensed, **ending):
        schema = Schema([Pattern("enemy", 4)], [Pattern("action", 3, may_be_impossible=True)])
        super().__init__(schema, [{"enemy": bits} for bits in sensed or ["0010"]], **ending)

    def possible(self, seat, name, value):
        return value in LEGAL


def text_of(short):
    """Spell out "0#10 #011 0101 [locked]": the two conditions, the message, and annotations."""
    sensed, heard, message, *notes = short.split()
    conditions = f"(enemy, {sensed}) (Internal, {heard})"
    return f"IF {conditions} THEN (action, {message[1:]}) ({message}) {' '.join(notes)}"


class Open:
    """scs-ea, begun from rules in that short form, with only the operators that are switched on."""

    def __init__(self, *rules, world=None, seed=1, **parameters):
        self.world = world or Tanks()
        select = "select bid messages=6 resolve=total specificity=whole\n"
        plan = read_plan(select + "\n".join(map(text_of, rules)), self.world)[0]
        values = settle(SCS_EA.parameters, NO_OPERATORS | parameters, "scs-ea", "parameter")
        self.system = new_classifier(self.world, plan, values, seed)
        self.learning = Learning(learn_until, self.system)
        self.learning.advance(0)
        self.game, self.dice = self.system.workspace.game, self.system.workspace.operator_state.dice
        self.heads, self.start = self.game.rules.heads, self.rules()

    def rules(self):
        decoder, short = Decoder(self.world.schema, 4), []
        for slot in range(self.game.plans[0].count):
            rule = decoder.rule_at(self.game.rules, slot)
            tests = {condition.sensor: condition.arguments[0] for condition in rule.conditions}
            message = rule.message or "0000"
            assert message[1:] == rule.actions[0].value
            short.append(f"{tests.get('enemy', '####')} {tests.get('Internal', '####')} {message}")
        return short

    def strengths(self):
        return self.heads["strength"][: self.game.plans[0].count].tolist()

    def events(self):
        return events_in(self.system.workspace)

    def outcomes(self, operate, count=60):
        """Yield the rules gained and lost by `operate(system)`, with other dice each time."""
        saved = self.learning.save()
        for number in range(count):
            self.learning.restore(saved)
            self.dice.state, self.game.play_state.seed = np.uint64(number), number
            operate(self.system)
            after = self.rules()
            assert len(set(after)) == len(after)
            yield set(after) - set(self.start), set(self.start) - set(after)

    def children(self, operate, count=60):
        return set().union(*(gained for gained, _ in self.outcomes(operate, count)))


def play(system):
    learn_until(system, int(system.workspace.log.counters.episodes) + 1)
