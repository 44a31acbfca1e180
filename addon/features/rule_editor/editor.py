"""A toggle for each neighbour count, the rule in other notations, and Surprise Me."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.props import BoolVectorProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import UILayout

from ....engine import CUBIC, FCC, SQUARE, LifeError, Rule, cubic
from ....engine.lattices import MAX_STATES
from ...blender.context import Context
from ...run import scenarios
from ...ui.active_run import active_run
from ...ui.panels import Sidebar, paragraph
from ...ui.properties import named_rules

_COUNTS = len(CUBIC.offsets) + 1
_LATTICES = {
    CUBIC: ("Cubic", "Faces, edges and corners"),
    FCC: ("FCC", "Close-packed spheres"),
    SQUARE: ("Square (2D)", "One plane, as in Conway's Life"),
    cubic("001"): ("Faces", "Cubic, counting faces only: von Neumann's neighbourhood"),
    cubic("010"): ("Edges", "Cubic, counting edges only"),
    cubic("100"): ("Corners", "Cubic, counting corners only"),
    cubic("011"): ("No Corners", "Cubic, counting faces and edges"),
    cubic("101"): ("No Edges", "Cubic, counting faces and corners"),
    cubic("110"): ("No Faces", "Cubic, counting edges and corners"),
}


def _field(editor: Any) -> tuple[Any, str]:
    run = active_run(bpy.context)
    return (run.settings, "rule") if run else (editor, "draft")


def _write(editor: Any, text: str) -> None:
    with suppress(LifeError):  # the Run panel says why a run cannot change
        if run := active_run(bpy.context):
            run.check_changeable()
        setattr(*_field(editor), text)


def _read(editor: Any) -> Rule:
    """Text that is no rule reads as an empty one. The panel shows its error in place of the toggles."""
    try:
        rule: Rule = editor.rule
        return rule
    except LifeError:
        return Rule((), ())


def _change(editor: Any, **changes: Any) -> None:
    rule = vars(_read(editor)) | changes
    counts = set(range(len(rule["lattice"].offsets) + 1))
    _write(editor, str(Rule(counts & rule["survive"], counts & rule["birth"] - {0}, rule["lattice"], rule["states"])))


def _toggles(name: str, description: str) -> Any:
    return BoolVectorProperty(
        name=name.title(),
        description=description,
        size=_COUNTS,
        get=lambda editor: list(map(getattr(_read(editor), name).__contains__, range(_COUNTS))),
        set=lambda editor, values: _change(editor, **{name: {count for count, on in enumerate(values) if on}}),
    )


class RuleEditor(bpy.types.PropertyGroup):
    draft: StringProperty(default="4555", options={"HIDDEN"}, description="The rule while no run is selected")
    text: StringProperty(
        name="Rule",
        description="A rule's name, or any notation",
        search=named_rules,
        search_options={"SUGGESTION"},
        get=lambda editor: getattr(*_field(editor)),
        set=_write,
    )
    survive: _toggles("survive", "A live cell survives with this many live neighbours")
    birth: _toggles("birth", "An empty site is born with this many live neighbours. Birth on 0 would fill all of space")
    lattice: EnumProperty(
        name="Lattice",
        description="Which sites exist, and which are neighbours",
        items=[(name, name, f"{tip}. {len(lattice.offsets)} neighbours") for lattice, (name, tip) in _LATTICES.items()],
        get=lambda editor: list(_LATTICES).index(_read(editor).lattice),
        set=lambda editor, index: _change(editor, lattice=list(_LATTICES)[index]),
    )
    states: IntProperty(
        name="States",
        description="Counting the empty one. Above 2, a cell that fails to survive decays for the extra generations",
        min=2,
        max=MAX_STATES,
        soft_max=20,
        default=2,
        get=lambda editor: _read(editor).states,
        set=lambda editor, states: _change(editor, states=states),
    )
    luck: IntProperty(name="Random Seed", description="Which rules Surprise Me tries next", min=0)

    @property
    def rule(self) -> Rule:
        run = active_run(bpy.context)
        return scenarios.typed_rule(run) if run else Rule.parse(self.draft)


ATTACHED = (bpy.types.WindowManager, "life3d_rule", RuleEditor)


class LIFE3D_PT_rule_editor(Sidebar):
    bl_label = "Rule Editor"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 70

    def fill(self, context: Context, layout: UILayout) -> None:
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
        if active_run(context):
            layout.operator("life3d.simulate", icon="FILE_REFRESH")
        else:
            layout.operator("life3d.new_scene", text="Try on a Soup", icon="SCENE_DATA").rule = str(rule)


CLASSES = (LIFE3D_PT_rule_editor, RuleEditor)
