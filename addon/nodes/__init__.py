"""Node trees written as Python expressions."""

from .builder import TAG, Socket, Tree, intact, shared

__all__ = ["TAG", "Socket", "Tree", "intact", "shared"]
