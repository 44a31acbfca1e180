"""Setting several settings at once, without the update that each would cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

is_quiet = ContextVar("is_quiet", default=False)


@contextmanager
def quietly() -> Iterator[None]:
    token = is_quiet.set(True)
    try:
        yield
    finally:
        is_quiet.reset(token)
