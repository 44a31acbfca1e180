"""A finished plan: its seed, what it leaves, and how to show it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.species import Species
from ...display.tables import counted
from ...errors import LifeError
from ...hints import ViewHints
from ...lattices import Array, Bounds
from ...packing import group_numbers
from ...pattern import Pattern
from ...scenario import Part, Scenario
from ...world import World
from .drafting import RESULT_SHOWN

BANDS = 8
MAX_GROUPS = 4096
EMPTINESS_SHOWN = 4  # generations to look at nothing, if the last shape was erased
_VIEW = ViewHints(colour="part", frames=3, camera="front", guide="none", motion="bud")
_RIBBONS = 12  # generations
_MOST_RIBBONS = 500  # gliders; the paths of more are too small to see, and take seconds to find


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Construction:
    """`start` holds gliders only. From generation `settled` on there is only `result`.

    Each dot is one `dot`, at `pitch` times its point. `bounds` is the box, in sites, around the dots of all shapes.
    `standing` has, for each shape, the first and the last generation in which it is whole and alone but for gliders
    on their way. For a shape that is never erased, both are `settled`.
    """

    world: World
    dot: Species
    pitch: int
    start: Pattern
    settled: int
    result: Pattern
    bounds: Bounds
    standing: tuple[tuple[int, int], ...]
    gliders: int
    note: str
    shapes: tuple[Array, ...]  # the points, as they lie on the lattice
    cells_by_dot: tuple[Array, ...]  # of the gliders that make and erase each

    def __repr__(self) -> str:
        built = f"{counted(self.gliders, 'glider')} build {counted(len(self.cells_by_dot), 'dot')}"
        return f"<Construction: {built} ({self.dot}, pitch {self.pitch}) by generation {self.settled:,}>"

    def scenario(self, title: str = "Built by gliders", groups: Sequence[int] | Array | None = None) -> Scenario:
        """The construction as a film, with a part for each group of dots, by default for bands from left to right.

        `groups` has a number from 0 for each dot of each shape. Part n holds the gliders of group n, and is empty
        if no dot has that number.
        """
        numbers = self._bands() if groups is None else self._checked(groups)
        cells = np.concatenate(self.cells_by_dot)
        of_cells = numbers[group_numbers([len(some) for some in self.cells_by_dot])]
        by_group = np.split(cells[np.argsort(of_cells)], np.bincount(of_cells).cumsum(dtype=np.int64)[:-1])
        dots = counted(len(numbers), "dot")
        ending = "" if self.result else ", and erase all that they built"
        view = replace(_VIEW, subject=[list(corner) for corner in self.bounds], loop=not self.result)
        return Scenario(
            parts=tuple(Part(f"Gliders {number}", Pattern(some)) for number, some in enumerate(by_group, 1)),
            world=self.world,
            generations=self.settled + (RESULT_SHOWN if self.result else EMPTINESS_SHOWN),
            title=title,
            story=f"{self.gliders:,} gliders build {dots}{ending}. The seed holds nothing else.",
            credit="Planned by Life3D from its collision search",
            view=replace(view, ribbons=_RIBBONS, flash=True) if self.gliders <= _MOST_RIBBONS else view,
        )

    def _bands(self) -> Array:
        """Each shape runs through all of them."""
        bands = [(x - x.min()) * BANDS // (np.ptp(x) + 1) for x in (points[:, 0] for points in self.shapes)]
        return np.unique(np.concatenate(bands), return_inverse=True)[1]

    def _checked(self, groups: Sequence[int] | Array) -> Array:
        numbers, dots = np.asarray(groups, dtype=None), len(self.cells_by_dot)
        if (
            numbers.shape != (dots,)
            or numbers.dtype.kind not in "iu"
            or not 0 <= numbers.min() <= numbers.max() < MAX_GROUPS
        ):
            raise LifeError(f"The groups are {dots:,} whole numbers from 0 to {MAX_GROUPS - 1:,}: one for each dot")
        return numbers.astype(np.int64)
