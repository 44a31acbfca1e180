"""Locks on files. The system releases them when their process ends, however it ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ...engine import LifeError

if sys.platform == "win32":
    import ctypes
    import msvcrt

    _KERNEL, _LOCK_VIOLATION = ctypes.WinDLL("kernel32", use_last_error=True), 33

    def _lock(file: BinaryIO) -> None:
        """Not `msvcrt.locking`, whose error does not always tell a lock that is held from one that is impossible."""
        if not _KERNEL.LockFile(ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno())), 0, 0, 1, 0):
            code = ctypes.get_last_error()
            raise BlockingIOError if code == _LOCK_VIOLATION else ctypes.WinError(code)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[None]:
    """Create the file, lock it, and remove it afterwards. If it is locked already, raise the refusal."""
    with path.open("ab") as file:
        try:
            _lock(file)
        except BlockingIOError:
            raise LifeError(refusal) from None
        except OSError:
            pass  # some network drives have no locks
        if not path.exists() or not os.path.samestat(os.fstat(file.fileno()), path.stat()):
            raise LifeError(refusal)  # its last holder removed it just now, so ours would keep nobody out
        try:
            yield
        finally:
            if sys.platform == "win32":
                file.close()  # Windows removes only a file that nobody has open
            with suppress(OSError):
                path.unlink()


def is_released(path: Path) -> bool:
    """Whether the holder is certainly gone."""
    try:
        with path.open("r+b") as file:
            _lock(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return True
