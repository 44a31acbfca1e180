"""Node trees written as Python expressions."""

from .builder import REVISION, TAG, Socket, Tree, intact, shared

__all__ = ["REVISION", "TAG", "Socket", "Tree", "intact", "shared"]
