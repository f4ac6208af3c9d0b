"""Where a rule came from."""

import numpy as np

from saga.engine.api import RuleState
from saga_gui.models.evolve.browser import Browser


def subject(browser: Browser, identity: int) -> tuple[int | None, RuleState | None]:
    """Give the version of a rule that the selection means, and its state if the plan holds it."""
    run, shown, event = browser.run, browser.shown, browser.selection.event
    if run is None:
        return None, None
    for held in shown.rules if shown else ():
        if held.identity == identity:
            return held.version, held
    if event is not None and run.events[event].identity == identity:
        row = run.events[event]
        if row.conditions or row.before >= 0:
            return event if row.conditions else int(row.before), None
    versions = np.flatnonzero((run.events["identity"] == identity) & (run.events["conditions"] > 0))
    if not len(versions):
        return None, None
    earlier = versions[run.events["episode"][versions] <= browser.episode]
    return int(earlier[-1] if len(earlier) else versions[0]), None
