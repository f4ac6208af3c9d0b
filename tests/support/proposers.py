"""Parameters that leave saga-plus with only some of its proposers."""

from saga.engine.learners.plus.budget import PROPOSERS


def only(*names):
    return {each.parameter: 0 for each in PROPOSERS if each.parameter not in names}
