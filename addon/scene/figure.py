"""The numbers of a figure: ordinary text objects, one beneath each part, which the user may edit or move."""

import bpy
import numpy as np
from bpy.types import Scene, TextCurve

from ...engine.film.looks import Look
from ...engine.film.palettes import linear
from ...engine.film.shots import figure_direction
from ...engine.lattices import Array
from ..blender.context import required
from ..blender.nodes import tag_of
from ..run import Run, placement
from . import roles
from .materials import flat_material, set_flat_colour

_ROLE = "Number"
_SIZE = 0.17  # of the distance from one to the next


def places(run: Run) -> Array:
    """The sites of the numbers, less the run's origin. None for a run that is no figure."""
    return (np.array(run.scenario.view.names_at or (), np.int64).reshape(-1, 3) - run.origin).astype(np.float64)


def text_size(run: Run) -> float:
    sites = places(run)
    return _SIZE * float(np.linalg.norm(sites[1] - sites[0]) if len(sites) > 1 else 2 * max(run.scenario.pattern.size))


def write_numbers(scene: Scene, run: Run) -> None:
    if not len(sites := places(run)):
        return
    ink, direction = flat_material("Ink"), figure_direction(run.scenario.world.rule.lattice.flat)
    for number, (part, place) in enumerate(zip(run.scenario.parts, placement.moved(sites, run.to_local), strict=False)):
        text = bpy.data.curves.new(f"{_ROLE} {part.name}", "FONT")
        assert isinstance(text, TextCurve)
        text.body, text.size, text.align_x, text.align_y = part.name, text_size(run), "CENTER", "CENTER"
        text.materials.append(ink)
        block = roles.create(scene, f"{_ROLE} {number}", text, run.object)
        block.name, block.location = text.name, place.tolist()
        block.rotation_euler = np.pi / 2 - direction.elevation, 0, direction.azimuth
        roles.show_only_to_camera(block)
        required(block.display).show_shadows = False


def apply(scene: Scene, look: Look) -> None:
    """They share one material."""
    first = roles.find(scene, f"{_ROLE} 0")
    if first and (ink := first.active_material) and tag_of(ink):
        set_flat_colour(ink, linear(look.ink))
