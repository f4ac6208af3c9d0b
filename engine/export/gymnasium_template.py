"""What a Python export adds for a Gymnasium world. All above the mark is left out."""

from collections.abc import Callable
from typing import Any

from saga.engine.catalogue.gym.portable import allowed_by, assembled, mask_in, observed
from saga.engine.export.policy_template import Policy as NamedPolicy
from saga.engine.export.policy_template import Values

SPACES: dict[str, Any] = {}
SENSOR_NAMES: dict[str, str] = {}
ACTIONS: dict[str, tuple[str, dict[str, str], float]] = {}


# POLICY
class Policy(NamedPolicy):
    """Plays the plan in its Gymnasium environment."""

    def act(
        self, observation: Values, possible: Callable[[str, Any], bool] | None = None
    ) -> dict[str, Any]:
        """Take sensors by name or as `obs_0`, `obs_1`..., and give actions by their numbers."""

        def numbered(name: str, value: Any) -> tuple[str, Any]:
            return ACTIONS[name][0], ACTIONS[name][1].get(value, value)

        named = {SENSOR_NAMES.get(name, name): value for name, value in observation.items()}
        can = possible and (lambda name, value: possible(*numbered(name, value)))
        return dict(numbered(*each) for each in super().act(named, can).items())

    def action_for(self, observation: Any, info: Any = None, mask: Any = None) -> Any:
        """Take what the environment's `reset` or `step` gave, and give what its `step` takes.

        If it has the method `action_masks`, give what that returns as `mask`.
        """
        mask = mask_in(observation, info) if mask is None else mask
        if mask is None and SPACES["mask"] == "method":
            raise ValueError('Give mask=env.get_wrapper_attr("action_masks")() to action_for.')
        if mask is None and SPACES["mask"] and info is None:
            raise ValueError("This environment masks its actions, so give action_for its info.")
        masks = allowed_by(mask if SPACES["mask"] else None, SPACES["action"])
        defaults, allowed = {}, {}
        for (name, values, default), own in zip(ACTIONS.values(), masks, strict=True):
            if own:
                allowed[name] = [v for v, can in zip(values.values(), own, strict=True) if can]
            defaults[name] = next(iter(allowed.get(name, ())), default)
        sensors = dict(zip(SENSOR_NAMES, observed(observation, SPACES["paths"]), strict=True))
        chosen = self.act(sensors, lambda name, value: value in allowed.get(name, [value]))
        return assembled(map(float, (defaults | chosen).values()), SPACES["action"])
