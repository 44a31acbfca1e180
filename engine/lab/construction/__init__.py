"""Building with gliders: a seed of gliders alone, whose collisions leave one dot at each of some points."""

from .ordering import ORDERS
from .planning import construct, construction_job
from .result import Construction
from .shapes import MAX_DOTS

__all__ = ["MAX_DOTS", "ORDERS", "Construction", "construct", "construction_job"]
