"""Starting a run from one of its later generations, and keeping the seeds that it had before."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from ...engine import archive
from ...engine.scenario import Scenario
from ...engine.seeds.drawing import from_generation
from ..run import Run, scenarios

MOST_KEPT = 20  # the first seed, and the latest of the rest


class _Kept(Protocol):
    scenario: bytes


class _AllKept(Protocol):
    """The type of what `features.seed` declares."""

    def __iter__(self) -> Iterator[_Kept]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int) -> _Kept: ...
    def add(self) -> _Kept: ...
    def remove(self, index: int) -> None: ...


def _all_kept(run: Run) -> _AllKept:
    kept: _AllKept = getattr(run.settings, "earlier_seeds")  # noqa: B009
    return kept


def starting_from(run: Run, generation: int) -> Scenario:
    """The scenario whose seed is that generation. What has been typed in the sidebar applies to it."""
    edited = scenarios.edited(run)
    scenario = from_generation(run.scenario, run.table.history[generation], generation)
    return replace(scenario.with_world(edited.world.rule, edited.world.space), generations=edited.generations)


def packed(run: Run) -> bytes:
    """What to `keep` once its seed has been replaced. Nothing, if that has no cells."""
    return run.settings.scenario if run.scenario.pattern else b""


def keep(run: Run, earlier: bytes) -> None:
    kept = _all_kept(run)
    if earlier:
        kept.add().scenario = earlier
    if len(kept) > MOST_KEPT:
        kept.remove(1)


def count(run: Run) -> int:
    return len(_all_kept(run))


def scenario(run: Run, index: int) -> Scenario:
    return archive.unpack(_all_kept(run)[index].scenario)


def forget_from(run: Run, index: int) -> None:
    kept = _all_kept(run)
    while len(kept) > index:
        kept.remove(len(kept) - 1)
