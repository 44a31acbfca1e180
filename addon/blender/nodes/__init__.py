"""Node trees written as Python expressions, and the groups that a file shares."""

from .builder import Socket, Tree
from .groups import REVISION, TAG, group_in, is_intact, name_of, revision_of, shared
from .links import source_of, targets_of

__all__ = [
    "REVISION",
    "TAG",
    "Socket",
    "Tree",
    "group_in",
    "is_intact",
    "name_of",
    "revision_of",
    "shared",
    "source_of",
    "targets_of",
]
