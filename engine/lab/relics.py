"""The objects that the patterns of a batch have come down to, and whether they will leave each other alone."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..analysis.objects import Located, splitting
from ..analysis.orientations import image_hashes, symmetry_matrices
from ..analysis.recognition import LIMIT
from ..analysis.species import Species
from ..analysis.timetable import never_clash
from ..batch import Batch
from ..jobs import Job
from ..lattices import Array, Vector, vector
from ..pattern import Pattern
from ..world import World
from .bodies import Body, approaching_pairs


class Relic(NamedTuple):
    """An object that is left, and how far it moves in a period."""

    species: Species
    displacement: Vector


class PlacedBody(NamedTuple):
    body: Body
    offset: Array

    def at(self, generation: int) -> Pattern:
        return self.body.at(generation).shift(self.offset)


def split_batch_job(batch: Batch, world: World) -> Job[list[list[Located]]]:
    """The objects of each pattern, all found in one search. Those of one pattern are all shifted alike."""
    lineup = batch.lined_up(LIMIT)
    objects: list[list[Located]] = [[] for _ in batch.ids]
    for found in (yield from splitting(lineup.pattern, world)):
        objects[found.pattern.cells[0, 0] // lineup.pitch].append(found)
    return objects


def relics_job(batch: Batch, world: World) -> Job[list[tuple[Relic, ...]]]:
    """The relics of patterns that repeat as a whole.

    Many patterns are alike, so only one of each form is split, and of forms that are images of one another, only the
    image with the least hash.
    """
    if not len(batch):
        return []
    _, examples, form_of_pattern = np.unique(batch.hashes, return_index=True, return_inverse=True)
    forms = batch.take(examples)
    images = image_hashes(forms, world.rule.lattice)
    turns = symmetry_matrices(world.rule.lattice)[images.argmin(axis=0)]  # from each form to its least image
    _, examples, image_of_form = np.unique(images.min(axis=0), return_index=True, return_inverse=True)
    objects_of_image = yield from split_batch_job(forms.take(examples).turned(turns[examples]), world)
    relics_of_form = [
        tuple(_turned_back(found, turn) for found in objects_of_image[image])
        for image, turn in zip(image_of_form.tolist(), turns, strict=True)
    ]
    return [relics_of_form[form] for form in form_of_pattern.tolist()]


def _turned_back(found: Located, turn: Array) -> Relic:
    if not any(found.displacement):
        return Relic(found.species, found.displacement)
    return Relic(found.species, vector(turn.T @ found.displacement))


def bodies_if_parted(objects: list[Located], world: World) -> list[PlacedBody] | None:
    """The objects as bodies, if each is periodic and they will never again affect each other."""
    if any(not found.species.period or found.species.emits for found in objects):
        return None
    placed = [_placed_body(found, world) for found in objects]
    bodies = [one.body for one in placed]
    pairs = approaching_pairs(bodies, np.array([one.offset for one in placed], np.int64))
    velocities = np.array([body.envelope.velocity for body in bodies], float)

    def cells_of(indices: list[int], generation: int) -> Pattern:
        return Pattern.union(placed[index].at(generation) for index in indices)

    return placed if never_clash(pairs, velocities, [body.period for body in bodies], cells_of, world) else None


def _placed_body(found: Located, world: World) -> PlacedBody:
    offset = found.pattern.cells[0]
    form = Pattern.from_sorted(found.pattern.cells - offset, found.pattern.states)
    return PlacedBody(_cached_body(form, world, found.species.period, found.displacement), offset)


# The same few forms are left by thousands of soups.
_cached_body = lru_cache(maxsize=4096)(Body.with_period)
