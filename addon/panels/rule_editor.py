"""A toggle for each neighbour count, the rule in other notations, and Surprise Me."""

from typing import Any

from ..actions import runs
from ..operators.surprise import offered
from .base import Sidebar, paragraph


class LIFE3D_PT_rule_editor(Sidebar):
    bl_label = "Rule Editor"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 70

    def fill(self, context: Any, layout: Any) -> None:
        editor = context.window_manager.life3d_rule
        layout.prop(editor, "text", text="")
        rule, column = editor.rule, layout.column()
        column.prop(editor, "lattice")
        column.prop(editor, "states")
        counts = range(len(rule.lattice.offsets) + 1)
        for name, label in (("survive", "Survives On"), ("birth", "Is Born On")):
            column = layout.column(align=True)
            column.use_property_split = False
            column.label(text=label)
            grid = column.grid_flow(row_major=True, columns=9 if len(counts) == 9 else 7, even_columns=True, align=True)
            for count in counts:
                button = grid.row(align=True)
                button.enabled = bool(count) or name == "survive"
                button.prop(editor, name, index=count, text=str(count), toggle=True)
        column = layout.column(align=True)
        for notation, text in rule.notations.items():
            paragraph(context, column, f"{notation}: {text}").active = False
        if runs.active(context):
            layout.operator("life3d.simulate", icon="FILE_REFRESH")
        else:
            layout.operator("life3d.new_scene", text="Try on a Soup", icon="SCENE_DATA").rule = str(rule)


class LIFE3D_PT_surprise(Sidebar):
    bl_label = "Random Rules"
    bl_parent_id = "LIFE3D_PT_rule_editor"

    def fill(self, context: Any, layout: Any) -> None:
        layout.operator("life3d.surprise", icon="SHADERFX")
        layout.prop(context.window_manager.life3d_rule, "luck", text="Seed")
        for index, scenario in enumerate(offered):
            column = layout.column(align=True)
            paragraph(context, column, str(scenario.world.rule))
            paragraph(context, column, scenario.story).active = False
            row = column.row(align=True)
            for staged, text, icon in ((True, "New Scene", "SCENE_DATA"), (False, "Add", "ADD")):
                button = row.operator("life3d.run_surprise", text=text, icon=icon)
                button.index, button.staged = index, staged


CLASSES = (LIFE3D_PT_rule_editor, LIFE3D_PT_surprise)
