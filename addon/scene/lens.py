"""Node groups that hold flat geometry in the picture, whatever becomes of the scene's camera.

Blender 4.3 has no node that reads a camera's lens, so drivers copy its settings in. They run no script, and so
need neither the add-on nor the user's trust.
"""

from typing import Any

from ..blender.nodes import Socket, Tree, shared

UNIT = 0.2025  # half the shorter side of a 16:9 picture through a 50 mm lens, at a distance of 1
MARGIN = 0.09  # in halves of the picture's shorter side, as is all else that is laid out here
_LINES = 0.31  # from the top margin to the foot of a third line
_CELL = 0.9  # from its centre to its corner
_STROKE = 0.04  # how far a letter's face may be from its nearest corner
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


class Lens:
    """The scene's camera, as sockets."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.frame = tree, tree.group(picture())
        active = tree.add("GeometryNodeInputActiveCamera")
        self.eye = tree.add("GeometryNodeObjectInfo", active)
        self.matrix = tree.add("GeometryNodeObjectInfo", active, transform_space="RELATIVE")["Transform"]
        sides, fit = tree.add("ShaderNodeSeparateXYZ", self.frame["Sides"]), self.setting("sensor_fit")
        vertical = fit.compare("EQUAL", _VERTICAL)
        fitted = fit.compare("EQUAL", _AUTOMATIC).pick(vertical.pick(sides, sides["Y"]), sides.max(sides["Y"]))
        self.units = fitted * 2  # across the side that the sensor fits
        sensor = vertical.pick(self.setting("sensor_width", 36), self.setting("sensor_height", 24))
        self._spread, self._scale = sensor / self.setting("lens", 50), self.setting("ortho_scale")
        self.orthographic = self.setting("type").compare("EQUAL", _ORTHOGRAPHIC)
        self.shift = tree.xyz(self.setting("shift_x"), self.setting("shift_y"))

    def setting(self, name: str, default: float = 0) -> Socket:
        return _setting(self.tree, f"camera.data.{name}", default)

    def span(self, depth: Socket) -> Socket:
        """The length of that side, at a distance."""
        return self.orthographic.pick(depth * self._spread, self._scale)

    def place(self, flat: Socket, depth: Socket) -> Socket:
        """A point of the picture, at a distance, in the object's own space."""
        ahead = ((flat / self.units + self.shift) * self.span(depth) - self.tree.xyz(z=depth)) / self.eye["Scale"]
        return self.tree.add("FunctionNodeTransformPoint", ahead, self.matrix)

    def seen(self, place: Socket) -> tuple[Socket, Socket]:
        """The inverse: where a point of the object's own space is in the picture, and its distance."""
        tree, inverse = self.tree, self.tree.add("FunctionNodeInvertMatrix", self.matrix)
        ahead = tree.add("FunctionNodeTransformPoint", place, inverse) * self.eye["Scale"]
        distance = tree.add("ShaderNodeSeparateXYZ", ahead)["Z"] * -1
        return (ahead * (1, 1, 0) / self.span(distance) - self.shift) * self.units, distance

    def focus(self) -> Socket:
        tree = self.tree
        *place, has_target = (self.setting(f"dof.focus_object.matrix_world[3][{n}]") for n in range(4))
        axis = tree.add("FunctionNodeRotateVector", (0, 0, 1), self.eye["Rotation"])
        to_target = tree.math("ABSOLUTE", tree.math("DOT_PRODUCT", tree.xyz(*place) - self.eye["Location"], axis))
        return (has_target > 0.0).pick(self.setting("dof.focus_distance"), to_target)


def _least(geometry: Socket, value: Socket, selection: Socket, otherwise: Socket) -> Socket:
    chosen = selection.pick(otherwise, value.min(otherwise))
    found = geometry.tree.add("GeometryNodeAttributeStatistic", geometry, None, chosen)
    return (found["Max"] > 0.0).pick(otherwise, found["Min"])


def _before_floor(lens: Lens, text: Socket, flat: Socket, guide: Socket, depth: Socket) -> Socket:
    """`depth`, or less if the guide would hide any of the text there."""
    tree, start = lens.tree, lens.place(flat, depth * 0.0)
    ray = lens.place(flat, depth) - start
    floor, length = tree.add("GeometryNodeObjectInfo", guide, transform_space="RELATIVE"), tree.math("LENGTH", ray)
    hit = tree.add(
        "GeometryNodeRaycast", floor["Geometry"], Source_Position=start, Ray_Direction=ray, Ray_Length=length
    )
    return _least(text, depth * hit["Hit Distance"] / length * 0.97, hit, depth)


def _before_cells(lens: Lens, text: Socket, flat: Socket, run: Socket, depth: Socket, element: str) -> Socket:
    """`depth`, or less if there are nearer cells where the text is in the picture."""
    tree = lens.tree
    shown = tree.add("GeometryNodeObjectInfo", run, transform_space="RELATIVE")["Geometry"]
    parts = tree.add("GeometryNodeSeparateComponents", shown)
    faces = tree.add("GeometryNodeMeshToPoints", parts["Mesh"], mode="FACES")
    cells = tree.join(tree.add("GeometryNodeInstancesToPoints", shown), parts["Point Cloud"], faces)
    centre, distance = lens.seen(tree.add("GeometryNodeInputPosition"))
    scale = lens.units / lens.span(distance)
    letters = tree.add("GeometryNodeSetPosition", text, Position=flat)
    gap = tree.add("GeometryNodeProximity", letters, Sample_Position=centre, target_element=element)["Distance"]
    return _least(cells, distance - _CELL, (gap < scale * _CELL + _STROKE) & (distance > _CELL), depth)


def has_depth_of_field(tree: Tree) -> Socket:
    return _setting(tree, "camera.data.dof.use_dof") > 0.0


def distance_for(lens: Lens, text: Socket, flat: Socket, run: Socket, guide: Socket, element: str = "POINTS") -> Socket:
    """At which to hold text that is at `flat` in the picture. Cells must not hide any `element` of it."""
    tree = lens.tree
    # An orthographic picture is so tall at its start that the floor may pass through it.
    start = lens.setting("clip_start", 0.1) * (1.5 - lens.orthographic * 0.49)
    nearest = start.max(tree.math("LENGTH", lens.eye["Location"]) * _NEAREST)
    focus = lens.focus().min(lens.setting("clip_end", 1000) * 0.99)
    in_sight = _before_cells(lens, text, flat, run, _before_floor(lens, text, flat, guide, focus), element)
    return has_depth_of_field(tree).pick(nearest, in_sight.max(nearest))


def _inputs(tree: Tree) -> tuple[Socket, Socket, Socket, Socket]:
    geometry, rig = tree.input("Geometry", "Geometry"), tree.input("Camera", "Object", "The object's parent")
    return geometry, rig, tree.input("Run", "Object"), tree.input("Guide", "Object")


@shared("Life3D Held")
def held(tree: Tree) -> None:
    """Geometry that was laid out before a 50 mm lens, as the scene's camera needs it: in frame and in focus.

    Under depth of field it stands at the focus, or as near to that as the floor and the cells leave it in sight.
    """
    text, rig, run, guide = _inputs(tree)
    with tree.frame("Camera"):
        lens, position = Lens(tree), tree.add("GeometryNodeInputPosition")
    with tree.frame("Place in the picture"):
        parent = tree.add("GeometryNodeObjectInfo", rig, transform_space="RELATIVE")["Transform"]
        seen = tree.add("FunctionNodeTransformPoint", position, tree.add("FunctionNodeInvertMatrix", parent))
        flat = seen * (1, 1, 0) / (tree.add("ShaderNodeSeparateXYZ", seen)["Z"] * -UNIT)
    with tree.frame("Distance"):
        depth = distance_for(lens, text, flat, run, guide)
    tree.output("Geometry", tree.add("GeometryNodeSetPosition", text, Position=lens.place(flat, depth)))


@shared("Life3D In View")
def in_view(tree: Tree) -> None:
    """Captions of format 1, held in the picture."""
    geometry, *objects = _inputs(tree)
    with tree.frame("The floor is nearest at the picture's foot, so that line joins the others"):
        height = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeInputPosition"))["Y"]
        rise = tree.add("ShaderNodeSeparateXYZ", tree.group(picture()))["Y"] * 2 - _LINES
        foot = has_depth_of_field(tree) & (height < 0.0)
        text = tree.add("GeometryNodeSetPosition", geometry, foot, Offset=tree.xyz(y=rise))
    tree.output("Geometry", tree.group(held(), text, *objects))
