"""The collision search: every distinct encounter of a glider with another body, and what comes of it."""

from .hits import ORDERS, Collision, Outcome, grouped
from .search import colliding, collisions

__all__ = ["ORDERS", "Collision", "Outcome", "colliding", "collisions", "grouped"]
