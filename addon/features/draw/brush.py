"""How the Draw Cells tool behaves."""

from bpy.props import BoolProperty, BoolVectorProperty, IntProperty
from bpy.types import UILayout, WindowManager

from ...blender.context import Context
from ...blender.settings import Settings
from ...ui.properties import choice


class BrushSettings(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_brush"

    mode: choice("Mode", "What a stroke does. Hold Ctrl for the other", {"add": "Add cells", "erase": "Erase cells"})
    plane: choice(
        "Plane",
        "The working plane, on which cells go where the mouse is over none",
        {
            "floor": "The run's XY plane",
            "front": "The run's XZ plane",
            "side": "The run's YZ plane",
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


def draw_brush(layout: UILayout, context: Context) -> None:
    brush = BrushSettings.of(context.window_manager)
    layout.row().prop(brush, "mode", expand=True)
    layout.prop(brush, "plane")
    layout.prop(brush, "level")
    row = layout.row(align=True, heading="Mirror")
    for axis, name in enumerate("XYZ"):
        row.prop(brush, "mirror", index=axis, text=name, toggle=True)
    row = layout.row()
    row.active = any(brush.mirror)
    row.prop(brush, "between")


CLASSES = (BrushSettings,)
