"""All that a user's world imports: the class to build on, and the types of sensors and actions."""

from random import Random

from saga.engine.rules.schema import Boolean, Cyclic, Field, Linear, List, Order, Pattern, Tree
from saga.engine.worlds.pictures import Picture, Shape
from saga.engine.worlds.simulation import Simulation, Values, option

__all__ = [
    "Boolean",
    "Cyclic",
    "Field",
    "Linear",
    "List",
    "Order",
    "Pattern",
    "Picture",
    "Random",
    "Shape",
    "Simulation",
    "Tree",
    "Values",
    "option",
]
