"""How many cell lifetimes a run in Blender may have, unless the user says."""

import ctypes
import os
import sys

from ..world import CELL_BUDGET

MAX_BUDGET = 100_000_000  # with more, one attribute of the mesh would near 2 GB
_BYTES = 200  # of the machine's memory for each lifetime, from the click to a rendered still
_ANALYSED_BYTES = 400  # the same, where kinds, gliders or parents are to be found
_LIFETIMES_PER_CELL = 25  # a soup that settles needs fewer: under 4555, 18


def machine_memory() -> int:
    """In bytes: all that it has, or less under a limit such as a render farm sets with ulimit."""
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX, which begins with its own size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([physical, *(limit for limit in limits if limit != resource.RLIM_INFINITY)])


def largest_budget(is_analysed: bool = False) -> int:
    """What this machine's memory holds, in whole millions."""
    lifetimes = machine_memory() // (_ANALYSED_BYTES if is_analysed else _BYTES) // 10**6 * 10**6
    return min(max(lifetimes, CELL_BUDGET), MAX_BUDGET)


def budget_for(cells: int, is_analysed: bool = False) -> int:
    """For a seed of so many. A small one that explodes is stopped in seconds, long before it fills the memory."""
    return min(max(_LIFETIMES_PER_CELL * cells, CELL_BUDGET), largest_budget(is_analysed))
