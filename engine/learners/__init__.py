"""The learners, by name."""

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.learners.classifier.presets import SCS1, SCS_EA
from saga.engine.learners.classifier.tagged import CS, TCS
from saga.engine.learners.hdcs import HDCS
from saga.engine.learners.learner import Learner
from saga.engine.learners.plus.learner import SAGA_PLUS
from saga.engine.learners.saga.populations import SAGA

LEARNERS = {learner.name: learner for learner in (SAGA_PLUS, SAGA, HDCS, SCS1, SCS_EA, CS, TCS)}
DEFAULT_LEARNER = SAGA_PLUS.name


def find_learner(name: str) -> Learner:
    found = spellings(name, LEARNERS)
    if not found:
        raise UsageError(f'There is no learner "{name}". {suggestion(name, LEARNERS)}')
    return LEARNERS[found[0]]
