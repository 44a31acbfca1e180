"""Explain a Cell: choosing the site."""

from typing import Any

import bpy
import numpy as np
from bpy.props import IntVectorProperty
from bpy.types import Event

from ....engine import LifeError, Pattern
from ....engine.fates import checked_site
from ....engine.film.explaining import telling_site
from ....engine.lattices import Vector
from ....engine.seeds.drawing import Ray, nearest_site
from ...blender.context import Context, required, stop_playing
from ...blender.objects import select_only
from ...run import Run, lessons, timing
from ...scene import staging, teaching
from ...ui.active_run import changeable_run
from ...ui.operators import Action, Status, our_operators
from ...ui.pointing import ray_through

_NAVIGATION = ("MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "MOUSEROTATE")
_HELP = "Click a cell or a ghost. Ctrl+click for the empty site on that side of it. Esc cancels"


class LessonAction(Action):
    @classmethod
    def ready(cls, context: Context) -> None:
        if not (run := changeable_run(context)).modifier:
            raise LifeError("The run's modifier was deleted. Simulate it again to restore it")
        run.check_readable()


def check_unstacked(run: Run) -> None:
    if run.settings.stack:
        raise LifeError("Switch Time as Height off first")


class LIFE3D_OT_explain_cell(LessonAction):
    """Show why one site lives or dies: its neighbours light up, the rest dims, and a label counts them. \
Move its marker to choose another"""

    bl_idname = "life3d.explain_cell"
    bl_label = "Explain a Cell"

    site: IntVectorProperty(
        name="Site", description="By default, one that is about to be born", subtype="XYZ", options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        super().ready(context)
        check_unstacked(changeable_run(context))

    def act(self, context: Context) -> None:
        run = changeable_run(context)
        is_chosen = self.properties.is_property_set("site")
        site = self.site[:] if is_chosen else telling_site(run.table, timing.nearest_generation(run, context.scene))
        select_only(teaching.explain(run, site), context.view_layer)
        staging.refresh(run, turning=True)


class LIFE3D_OT_stop_explaining(LessonAction):
    """Show all the cells again. The marker stays where it is"""

    bl_idname = "life3d.stop_explaining"
    bl_label = "Stop Explaining"

    def act(self, context: Context) -> None:
        teaching.stop_explaining(run := changeable_run(context))
        staging.refresh(run, turning=True)


class LIFE3D_OT_pick_site(LessonAction):
    """Click a cell to explain. Ctrl+click takes the empty site beside it"""

    bl_idname = "life3d.pick_site"
    bl_label = "Pick a Site"
    bl_options = {"INTERNAL"}

    @classmethod
    def ready(cls, context: Context) -> None:
        LIFE3D_OT_explain_cell.ready(context)
        if not context.area or context.area.type != "VIEW_3D":
            raise LifeError("Pick a site in a viewport")

    def act(self, context: Context) -> None:
        raise LifeError("Picking needs the mouse. Scripts call life3d.explain_cell")

    def click(self, context: Context, event: Event) -> Status:
        stop_playing(context)
        required(context.window).cursor_modal_set("EYEDROPPER")
        required(context.workspace).status_text_set(_HELP)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> Status:
        if event.type in _NAVIGATION:
            return {"PASS_THROUGH"}
        if event.value != "PRESS" or event.type not in ("LEFTMOUSE", "RIGHTMOUSE", "ESC"):
            return {"RUNNING_MODAL"}
        self.cancel(context)
        return self.attempt(lambda: self._pick(context, event)) if event.type == "LEFTMOUSE" else {"CANCELLED"}

    def _pick(self, context: Context, event: Event) -> Status:
        run = changeable_run(context)
        region = next(each for each in required(context.area).regions if each.type == "WINDOW")
        point = event.mouse_x - region.x, event.mouse_y - region.y
        ray = ray_through(region, point, run.to_world @ lessons.exploding(run), run.origin)
        site = _site_along(ray, run, timing.nearest_generation(run, context.scene), event.ctrl)
        checked_site(site, run.scenario.world.rule, run.scenario.world.space)
        our_operators.explain_cell("EXEC_DEFAULT", True, site=site)
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        required(context.window).cursor_modal_restore()
        required(context.workspace).status_text_set(None)


def _site_along(ray: Ray, run: Run, generation: int, beside: bool) -> Vector:
    """The first cell or ghost in the way. Where there is none, the site at the depth of the nearest cell."""
    world, cells = run.scenario.world, run.table.history[generation]
    shown = cells | world.advance(cells) if run.settings.colour == "fate" else cells
    shown = lessons.left_by_slicer(run, shown - run.scenario.barriers)
    if hit := ray.cast(shown, world.rule.lattice):
        return hit.beside if beside and not world.rule.lattice.flat else hit.cell
    if world.rule.lattice.flat and (site := ray.meet(2, 0, world.rule.lattice)):
        return site
    direction = ray.direction / np.linalg.norm(ray.direction)
    offsets = (shown or Pattern([run.origin])).cells - ray.start
    nearest = np.linalg.norm(np.cross(offsets, direction), axis=1).argmin()
    return nearest_site(ray.start + direction * (offsets[nearest] @ direction), world)


CLASSES = (LIFE3D_OT_explain_cell, LIFE3D_OT_stop_explaining, LIFE3D_OT_pick_site)
