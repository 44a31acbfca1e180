"""How the Draw Cells tool behaves."""

from typing import Any

from bpy.props import BoolProperty, BoolVectorProperty, IntProperty, StringProperty
from bpy.types import Menu, UILayout, WindowManager

from ....engine import LifeError, Rule
from ....engine.lab.bodies import Body
from ....engine.lab.encounters.named_bodies import named_bodies
from ....engine.seeds.brushes import MAX_RADIUS
from ...blender.context import Context, required
from ...blender.settings import Settings
from ...blender.translations import pgettext_rpt
from ...ui.pictures import entrant_icon
from ...ui.properties import choice
from ...ui.rule_draft import current_rule

_PICTURE_SCALE = 3.4  # lines of text


class BrushSettings(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_brush"

    tip: choice(
        "Brush",
        "What a stroke is made of",
        {
            "cell": "Single cells",
            "soup": "A ball of random cells, as dense as suits the rule. Erasing clears the whole ball",
            "glider": "One of the rule's gliders. Drag to aim it",
        },
    )
    radius: IntProperty(name="Radius", description="Of the soup brush, in sites", default=8, min=1, max=MAX_RADIUS)
    glider: StringProperty(name="Glider", description="The glider to stamp, if the rule has it. Otherwise its first")
    mode: choice("Mode", "What a stroke does. Hold Ctrl for the other", {"add": "Add cells", "erase": "Erase cells"})
    plane: choice(
        "Plane",
        "The working plane, on which cells go where the mouse is over none",
        {
            "floor": "The run's plane that is nearest to the scene's XY plane",
            "front": "The run's plane that is nearest to the scene's XZ plane",
            "side": "The run's plane that is nearest to the scene's YZ plane",
        },
    )
    level: IntProperty(
        name="Level", description="How many sites the working plane is from the run's origin", soft_min=-50, soft_max=50
    )
    mirror: BoolVectorProperty(
        name="Mirror", description="Repeat each stroke across the run's origin on this axis", subtype="XYZ"
    )
    between: BoolProperty(
        name="Between Sites", description="Put the mirrors half a site further on, for even widths. Not on FCC"
    )


def _gliders(rule: Rule) -> dict[str, Body]:
    return {name: body for name, body in named_bodies(rule).items() if any(body.displacement)}


def chosen_glider(brush: BrushSettings, rule: Rule) -> tuple[str, Body]:
    if not (gliders := _gliders(rule)):
        raise LifeError(pgettext_rpt("Rule {rule} has no named glider to stamp").format(rule=rule.name))
    name = brush.glider if brush.glider in gliders else next(iter(gliders))
    return name, gliders[name]


class LIFE3D_MT_stamp(Menu):
    """The glider to stamp"""

    bl_label = "Glider"

    def draw(self, context: Any) -> None:
        rule, row = current_rule(context), required(self.layout).row()
        for name in _gliders(rule):
            column = row.column()
            column.template_icon(entrant_icon(name, rule), scale=_PICTURE_SCALE)
            button = column.operator("wm.context_set_string", text=name, translate=False)
            button.data_path, button.value = f"window_manager.{BrushSettings.ATTRIBUTE}.glider", name


def _draw_glider(layout: UILayout, context: Context, brush: BrushSettings) -> None:
    try:
        name, _ = chosen_glider(brush, current_rule(context))
        layout.menu("LIFE3D_MT_stamp", text=name, translate=False, icon="DOWNARROW_HLT")
    except LifeError:
        layout.label(text="This rule has no named glider", icon="ERROR")


def draw_brush(layout: UILayout, context: Context) -> None:
    brush = BrushSettings.of(context.window_manager)
    layout.row().prop(brush, "tip", expand=True)
    if brush.tip == "soup":
        layout.prop(brush, "radius")
    elif brush.tip == "glider":
        _draw_glider(layout, context, brush)
    layout.row().prop(brush, "mode", expand=True)
    layout.prop(brush, "plane")
    layout.prop(brush, "level")
    row = layout.row(align=True, heading="Mirror")
    for axis, name in enumerate("XYZ"):
        row.prop(brush, "mirror", index=axis, text=name, toggle=True)
    row = layout.row()
    row.active = any(brush.mirror)
    row.prop(brush, "between")


CLASSES = (BrushSettings, LIFE3D_MT_stamp)
