"""An unknown object as variables: one for each site in each phase, shared by the sites that a symmetry makes alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from ...jobs import Job
from ...lattices import Array, Vector, vector
from ...pattern import Pattern
from ...rules import Rule
from .formula import FALSE, Formula, Steps
from .mirrors import Mirrors, moved

_SITES_AT_ONCE = 200  # between two looks at the clock


@dataclass(frozen=True)
class Room:
    """The sites that each phase may use. After the last phase comes the first again, moved by `displacement`."""

    phases: tuple[Pattern, ...]
    displacement: Vector

    @property
    def period(self) -> int:
        return len(self.phases)


class Model:
    """A site gets a variable only if all its images are in the room too."""

    def __init__(self, room: Room, mirrors: Mirrors) -> None:
        self.room, self.formula = room, Formula()
        self._phases: list[dict[Vector, int]] = [{} for _ in room.phases]
        allowed = [set(sites) for sites in room.phases]
        for time, sites in enumerate(room.phases):
            images = [(when, list(map(vector, cells.tolist()))) for when, cells in self._images(time, mirrors)]
            for index, site in enumerate(sites):
                if site not in self._phases[time] and all(cells[index] in allowed[when] for when, cells in images):
                    (variable,) = self.formula.new_variables(1)
                    for when, cells in images:
                        self._phases[when][cells[index]] = variable

    def _images(self, time: int, mirrors: Mirrors) -> Iterator[tuple[int, Array]]:
        """Each phase in which this one's sites have images, and those images."""
        room = self.room
        for symmetry in mirrors.group:
            cells = moved(room.phases[time].cells, symmetry)
            yield time, cells
            if mirrors.glide is not None:
                laps, later = divmod(time + room.period // 2, room.period)
                yield later, moved(cells, mirrors.glide) - laps * np.array(room.displacement, np.int64)

    def at(self, generation: int) -> dict[Vector, int]:
        """The variable of each site that may be alive then."""
        laps, phase = divmod(generation, self.room.period)
        dx, dy, dz = (laps * step for step in self.room.displacement)
        return {(x + dx, y + dy, z + dz): variable for (x, y, z), variable in self._phases[phase].items()}

    def obeying_job(self, rule: Rule) -> Job[None]:
        """Require that each phase gives the next, in the room and around it."""
        steps, seen = Steps(self.formula, rule), set()
        for time in range(self.room.period):
            now, later = self.at(time), self.at(time + 1)
            near = {(x + dx, y + dy, z + dz) for (x, y, z), (dx, dy, dz) in product(now, steps.offsets)}
            for index, (x, y, z) in enumerate(sorted(near.union(later))):
                around = [now.get((x + dx, y + dy, z + dz), FALSE) for dx, dy, dz in steps.offsets]
                outcome = later.get((x, y, z), FALSE)
                if (case := (now.get((x, y, z)), outcome, *sorted(around))) not in seen:  # else it is an image
                    seen.add(case)
                    steps.require(around, outcome)
                if index % _SITES_AT_ONCE == 0:
                    yield time / self.room.period

    def first_phase(self, holding: set[int]) -> Pattern:
        """The cells, given the literals that hold."""
        return Pattern(site for site, variable in self._phases[0].items() if variable in holding)
