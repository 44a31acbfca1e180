"""Setting several settings at once, without the update that each would cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

updates_are_off = ContextVar("updates_are_off", default=False)


@contextmanager
def without_updates() -> Iterator[None]:
    token = updates_are_off.set(True)
    try:
        yield
    finally:
        updates_are_off.reset(token)
