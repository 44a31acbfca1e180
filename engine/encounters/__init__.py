"""The collision search: every distinct encounter of a glider with another body, and what comes of it."""

from .hits import Collision, Outcome, grouped
from .search import colliding, collisions

__all__ = ["Collision", "Outcome", "colliding", "collisions", "grouped"]
