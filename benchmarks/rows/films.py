"""Filming.

The targets are for a machine with no graphics card.
"""

from collections.abc import Iterator

from ..harness import Row
from .blender import _inside


def bench_frame() -> Iterator[Row]:
    return _inside("from benchmarks.films_in_blender import frame; report(frame())")


def bench_videos() -> Iterator[Row]:
    return _inside("from benchmarks.films_in_blender import films; report(films())")
