"""Node groups that hold flat geometry in the picture, whatever becomes of the scene's camera.

Blender 4.3 has no node that reads a camera's lens, so drivers copy its settings in. They run no script, and so
need neither the add-on nor the user's trust.
"""

from typing import Any

from ..nodes import Socket, Tree, shared

UNIT = 0.2025  # half the shorter side of a 16:9 picture through a 50 mm lens, at a distance of 1
MARGIN = 0.09  # in halves of the picture's shorter side, as is all else that is laid out here
_LINES = 0.31  # from the top margin to the foot of a third line
_NEAREST = 0.003  # of the camera's distance from the scene's origin; nearer than that, floats would jitter
_AUTOMATIC, _VERTICAL, _ORTHOGRAPHIC = 0, 2, 1  # as Blender numbers a camera's sensor fit and type


def _setting(tree: Tree, path: str, default: float = 0) -> Socket:
    """A number of the scene that is being shown, or `default` where the path leads nowhere."""
    value = tree.add("ShaderNodeValue", label=path.rpartition(".")[2])
    driver: Any = value.raw.driver_add("default_value").driver
    driver.type = "SUM"
    # The second is always 0. Reading the scene itself makes Blender look again when it gets another camera.
    for source, fallback in ((path, default), ("is_missing", 0)):
        variable = driver.variables.new()
        variable.type = "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property, target.data_path = "ACTIVE_SCENE", source
        target.use_fallback_value, target.fallback_value = True, fallback
    return value


@shared("Life3D Picture")
def picture(tree: Tree) -> None:
    """The picture's width and height, and the top right corner of the area for text."""
    chosen = tree.input("Corner", "Vector", "Zero for the picture's own, less a margin")
    width, height = (
        _setting(tree, f"render.resolution_{axis}", 1) * _setting(tree, f"render.pixel_aspect_{axis}", 1)
        for axis in "xy"
    )
    sides = tree.xyz(width, height) / width.min(height)
    tree.output("Corner", (tree.math("LENGTH", chosen) > 0.0).pick(sides - (MARGIN, MARGIN, 0), chosen))
    tree.output("Sides", sides)


@shared("Life3D In View")
def in_view(tree: Tree) -> None:
    """Geometry that was laid out before a 50 mm lens, as the scene's camera needs it: in frame and in focus."""
    geometry, rig = tree.input("Geometry", "Geometry"), tree.input("Camera", "Object", "The object's parent")
    position = tree.add("GeometryNodeInputPosition")

    def lens(name: str, default: float = 0) -> Socket:
        return _setting(tree, f"camera.data.{name}", default)

    def equals(name: str, number: int) -> Socket:
        return lens(name).compare("EQUAL", number)

    with tree.frame("Distance"):
        active = tree.add("GeometryNodeInputActiveCamera")
        eye = tree.add("GeometryNodeObjectInfo", active)
        *place, has_target = (lens(f"dof.focus_object.matrix_world[3][{n}]") for n in range(4))
        axis = tree.add("FunctionNodeRotateVector", (0, 0, 1), eye["Rotation"])
        to_target = tree.math("ABSOLUTE", tree.math("DOT_PRODUCT", tree.xyz(*place) - eye["Location"], axis))
        focused = lens("dof.use_dof") > 0.0
        focus = (has_target > 0.0).pick(lens("dof.focus_distance"), to_target) * focused
        nearest = (lens("clip_start", 0.1) * 1.5).max(tree.math("LENGTH", eye["Location"]) * _NEAREST)
        depth = focus.max(nearest).min(lens("clip_end", 1000) * 0.99)
    with tree.frame("Size"):
        frame = tree.group(picture())
        sides, fit = tree.add("ShaderNodeSeparateXYZ", frame["Sides"]), lens("sensor_fit")
        vertical = fit.compare("EQUAL", _VERTICAL)
        fitted = fit.compare("EQUAL", _AUTOMATIC).pick(vertical.pick(sides, sides["Y"]), sides.max(sides["Y"]))
        sensor = vertical.pick(lens("sensor_width", 36), lens("sensor_height", 24))
        span = equals("type", _ORTHOGRAPHIC).pick(depth * sensor / lens("lens", 50), lens("ortho_scale"))
    with tree.frame("At the focus the floor hides the picture's foot, so its line joins the others"):
        foot = focused & (tree.add("ShaderNodeSeparateXYZ", position)["Y"] < 0.0)
        rise = tree.add("ShaderNodeSeparateXYZ", frame)["Y"] * 2 - _LINES
        raised = tree.add("GeometryNodeSetPosition", geometry, foot, Offset=tree.xyz(y=rise))
    with tree.frame("Place"):
        parent = tree.add("GeometryNodeObjectInfo", rig, transform_space="RELATIVE")["Transform"]
        seen = tree.add("FunctionNodeTransformPoint", position, tree.add("FunctionNodeInvertMatrix", parent))
        flat = seen * (1, 1, 0) / (tree.add("ShaderNodeSeparateXYZ", seen)["Z"] * -UNIT)
        shift = tree.xyz(lens("shift_x"), lens("shift_y"))
        ahead = ((flat / (fitted * 2) + shift) * span - tree.xyz(z=depth)) / eye["Scale"]
        viewer = tree.add("GeometryNodeObjectInfo", active, transform_space="RELATIVE")["Transform"]
        placed = tree.add("FunctionNodeTransformPoint", ahead, viewer)
        tree.output("Geometry", tree.add("GeometryNodeSetPosition", raised, Position=placed))
