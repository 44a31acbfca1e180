"""Lifting Conway's Life into rule 5766."""

from collections.abc import Sequence
from contextlib import suppress

from bpy.types import OperatorProperties, UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake, bake_job
from ...engine.jobs import Job, subtask
from ...engine.scenario import Scenario
from ...engine.seeds.lifting import BARRIERS, lift_job
from ...engine.spaces import CONWAY
from ..blender.context import Context
from ..blender.translations import pgettext_iface, pgettext_tip
from ..run import Run, styling
from ..scene.new_scene import present_bake
from ..ui.active_run import changeable_run
from ..ui.operators import check_object_mode
from ..ui.panels import RunPanel, paragraph
from ..ui.properties import choice
from ..ui.tasks import Task


def universes(context: Context) -> list[Run]:
    """The active run, then the other selected runs of Conway's Life."""
    run = changeable_run(context)
    if run.scenario.world.rule != CONWAY:
        raise LifeError("Only a run of Conway's Life can be lifted")
    selected = Run.among(context.view_layer.objects.selected)
    return [run, *(other for other in selected if other != run and other.scenario.world.rule == CONWAY)]


def _lift_and_bake_job(flat: Sequence[Scenario], barriers: str, budget: int) -> Job[Bake]:
    lifted = yield from subtask(lift_job(flat, barriers), 0, 0.2)
    return (yield from subtask(bake_job(lifted, budget=budget), 0.2, 1))


class LIFE3D_OT_lift(Task[Bake]):
    """Make a scene in which this run of Conway's Life is two planes thick, and runs under 5766"""

    bl_idname = "life3d.lift"
    bl_label = "Lift into 5766"

    barriers: choice("Barriers", "What holds the pattern in its two planes", BARRIERS)

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return ".\n".join(pgettext_tip(str(text)) for text in (cls.__doc__, BARRIERS[properties.barriers]))

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        universes(context)

    def start(self, context: Context) -> Job[Bake]:
        chosen = universes(context)[: None if self.barriers == "finite" else 1]
        return _lift_and_bake_job([styling.as_shown(run) for run in chosen], self.barriers, chosen[0].settings.budget)

    def finish(self, context: Context, bake: Bake) -> str:
        present_bake(context, bake, staged=True)
        self.report({"INFO"}, bake.scenario.story)
        return bake.note


class LIFE3D_PT_lift(RunPanel):
    bl_label = "Lift into 5766"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 30

    @classmethod
    def shown(cls, context: Context) -> bool:
        with suppress(LifeError):
            return super().shown(context) and bool(universes(context))
        return False

    def fill(self, context: Context, layout: UILayout) -> None:
        paragraph(context, layout, "Run this 2D pattern in 3D, two planes thick.").active = False
        count, column = len(universes(context)), layout.column(align=True)
        finite = pgettext_iface("Stack {count} Universes").format(count=count) if count > 1 else "Between Barriers"
        for barriers, text in (("finite", finite), ("endless", "Endless Barriers"), ("none", "No Barriers")):
            column.operator("life3d.lift", text=text).barriers = barriers
        if count == 1:
            paragraph(context, layout, "Select several runs to stack them.").active = False


CLASSES = (LIFE3D_OT_lift, LIFE3D_PT_lift)
