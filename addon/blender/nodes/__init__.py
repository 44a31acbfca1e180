"""Node trees written as Python expressions, and the groups that a file shares."""

from .builder import Socket, Tree
from .fingerprints import fingerprint, groups_within
from .groups import REVISION, TAG, group_in, is_intact, revision_of, shared, tag_of
from .links import source_of, targets_of

__all__ = [
    "REVISION",
    "TAG",
    "Socket",
    "Tree",
    "fingerprint",
    "group_in",
    "groups_within",
    "is_intact",
    "revision_of",
    "shared",
    "source_of",
    "tag_of",
    "targets_of",
]
