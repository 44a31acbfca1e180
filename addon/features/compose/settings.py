"""`Object.life3d_part`: a part's cells and phase or, on a run, what its parts were last in step with."""

from collections.abc import Sequence

import numpy as np
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Object, PropertyGroup

from ....engine.lab.composing import aimed, heading_name, headings
from ....engine.lattices import SYMMETRIES, Symmetry, Vector, vector
from ...blender.context import Context, required
from ...blender.settings import Settings
from ...blender.translations import pgettext_tip
from ...blender.updates import without_updates
from ...run import Run, parts
from ...run.parts import part_settings
from ...ui.properties import MenuItem, keep_alive, on_change


def _glide(part: Object) -> Vector:
    """In the object's own space."""
    return parts.displacement(part) if parts.is_part(part) else (0, 0, 0)


def _turn(part: Object) -> Symmetry:
    """Headings are named by the scene's axes, which a turned run does not share."""
    return parts.scene_turn(Run(required(part.parent)))


def _courses(part: Object) -> list[Vector]:
    """On the lattice's axes, in the order of their names."""
    if not any(_glide(part)):
        return []
    turn, courses = np.array(_turn(part), np.int64), headings(_glide(part), parts.rule_of(part).lattice)
    return sorted(courses, key=lambda course: vector(turn @ course), reverse=True)


def _course_items(settings: PropertyGroup, _context: Context) -> Sequence[MenuItem]:
    courses = _courses(settings.id_data)
    turn = _turn(settings.id_data) if courses else SYMMETRIES[0]
    names = [heading_name(course, turn) for course in courses]
    tip = pgettext_tip("Turn it to fly along {name} of the scene's axes")
    return keep_alive("heading", [(name, name, tip.format(name=name)) for name in names])


def _get_course(settings: PropertyGroup) -> int:
    part = settings.id_data
    return (
        _courses(part).index(vector(np.array(parts.pose(part)[0], dtype=np.int64) @ _glide(part)))
        if _courses(part)
        else 0
    )


def _set_course(settings: PropertyGroup, number: int) -> None:
    part = settings.id_data
    symmetry, site = parts.pose(part)
    parts.set_pose(part, aimed(symmetry, _glide(part), _courses(part)[number], parts.rule_of(part).lattice), site)


def _rephase(part: Object) -> None:
    if parts.is_part(part) and part.mode == "OBJECT":
        body = parts.body(part)
        with without_updates():
            part_settings(part).phase %= body.period if body else 1
        parts.redraw(part)


class ComposeSettings(Settings):
    OWNER, ATTRIBUTE = Object, parts.ATTRIBUTE

    is_part: BoolProperty(options={"HIDDEN"}, description="This object stands for a part of its parent's seed")
    cells: StringProperty(options={"HIDDEN"}, subtype="BYTE_STRING", description="The part's cells and rule")
    order: IntProperty(options={"HIDDEN"}, description="The part's place among the others")
    phase: IntProperty(
        name="Phase", description="Start this many generations further on in its cycle", **on_change(_rephase)
    )
    heading: EnumProperty(
        name="Heading",
        description="The course to fly on",
        items=_course_items,
        get=_get_course,
        set=_set_course,
        options=set(),
    )

    # On a run.
    stamp: StringProperty(options={"HIDDEN"}, description="The simulation that the parts last matched")
    seed: StringProperty(options={"HIDDEN"}, description="A digest of that simulation's seed")
    layout: StringProperty(options={"HIDDEN"}, description="A digest of how the parts lay then")


CLASSES = (ComposeSettings,)
