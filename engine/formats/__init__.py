"""Pattern files. They are read by what they hold, whatever their name, and written by their suffix."""

from .reading import READ_SUFFIXES, parse, read
from .writing import WRITERS, as_text, write

__all__ = ["READ_SUFFIXES", "WRITERS", "as_text", "parse", "read", "write"]
