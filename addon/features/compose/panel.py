"""The Compose panel."""

from bpy.types import Object, UILayout

from ....engine.lab.composing import foreseeable
from ...blender.context import Context
from ...blender.user_folder import user_folder
from ...run import Run, composition, parts
from ...run.composition import PartsState
from ...run.parts import part_settings, parts_of
from ...ui.panels import RunPanel, paragraph
from . import auto_simulate


class LIFE3D_PT_compose(RunPanel):
    bl_label = "Compose"
    bl_order = 55
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        state = composition.state(run)
        if state is PartsState.OUTDATED:
            paragraph(context, layout, "The seed or the rule has changed since these parts were made.", "INFO")
        row = layout.row(align=True)
        if state in (PartsState.CLOSED, PartsState.OUTDATED):
            row.operator("life3d.edit_parts", icon="OBJECT_ORIGIN")
        else:
            row.operator_menu_enum("life3d.add_part", "part", text="Add", icon="ADD")
        if state is not PartsState.CLOSED:
            row.operator("life3d.close_parts", icon="CHECKMARK")
        if state in (PartsState.CURRENT, PartsState.MOVED):
            self._part(context, layout, context.view_layer.objects.active)
            self._status(context, layout, run, state)
        row = layout.row(align=True)
        row.operator("life3d.save_preset", icon="PRESET_NEW")
        if (folder := user_folder("presets")).is_dir():
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(folder)

    def _part(self, context: Context, layout: UILayout, part: Object | None) -> None:
        box = layout.box()
        if not part or not parts.is_part(part):
            paragraph(context, box, "Click a part, then move, turn, mirror or duplicate it.").active = False
            return
        body, column = parts.body(part), box.column()
        column.prop(part, "name")
        if body and any(body.displacement):
            column.prop(part_settings(part), "heading")
        if body and body.period > 1:
            column.prop(part_settings(part), "phase")

    def _status(self, context: Context, layout: UILayout, run: Run, state: PartsState) -> None:
        scenario = run.scenario
        if state is PartsState.MOVED:
            if error := auto_simulate.refusal(run):
                paragraph(context, layout, error, "ERROR")
            layout.operator("life3d.simulate_parts", icon="FILE_REFRESH")
        elif (impact := scenario.view.impact) == 0:
            paragraph(context, layout, "Two parts overlap.", "ERROR")
        elif impact:
            paragraph(context, layout, f"Impact at generation {impact:,}", "MARKER_HLT")
        elif foreseeable(scenario, [parts.body(part) for part in parts_of(run)]):
            paragraph(context, layout, f"No impact in {scenario.generations:,} generations", "MARKER")


CLASSES = (LIFE3D_PT_compose,)
