"""The one family of errors that the engine raises on purpose."""


class LifeError(ValueError):
    """Bad input, or a job past a stated limit. The message is written for the user."""


class BudgetError(LifeError):
    """A pattern outgrew its cell budget."""
