"""Live changes in Blender, from the setting to the evaluated cells."""

from collections.abc import Iterator

from ..harness import Row
from .blender import _inside


def bench_changes() -> Iterator[Row]:
    return _inside("from benchmarks.live_in_blender import changes; report(changes())")
