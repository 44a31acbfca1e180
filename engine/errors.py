"""The one family of errors that the engine raises on purpose."""

from numbers import Integral

OUT_OF_MEMORY = "There is not enough memory for this. Try fewer cells or generations"


class LifeError(ValueError):
    """Bad input, or a job past a stated limit. The message is written for the user."""


class BudgetError(LifeError):
    """A pattern outgrew its cell budget."""


def is_whole(value: object, least: int, most: int) -> bool:
    """Whether this is an integer of any type within the range. Python counts True as one; a user does not."""
    return isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most
