"""Builds a node tree from expressions on sockets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from bpy.types import ID, Node, NodeSocket, NodeTree, NodeTreeInterfacePanel

from .. import compat
from .layout import arrange

# What an input takes: a link, a plain value, or nothing. A list is several links into one input.
Value: TypeAlias = "Socket | list[Socket] | float | str | Sequence[float] | ID | None"

_DATA_TYPES = {"VALUE": "FLOAT", "VECTOR": "FLOAT_VECTOR", "INT": "INT", "BOOLEAN": "BOOLEAN"}
_SOCKET_TYPES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}


@dataclass(frozen=True, eq=False)
class Socket:
    """An output. Arithmetic on integers stays in integers: floats lose rows past 2^24."""

    tree: Tree
    raw: Any

    def __getitem__(self, name: str) -> Socket:
        """Another output of the same node."""
        return Socket(self.tree, _available(self.node.outputs, name))

    def __add__(self, other: Value) -> Socket:
        return self.tree.math("ADD", self, other)

    def __sub__(self, other: Value) -> Socket:
        return self.tree.math("SUBTRACT", self, other)

    def __rsub__(self, other: Value) -> Socket:
        return self.tree.math("SUBTRACT", other, self)

    def __mul__(self, other: Value) -> Socket:
        return self.tree.math("MULTIPLY", self, other)

    def __truediv__(self, other: Value) -> Socket:
        if self.raw.type == "VECTOR":
            return self.tree.math("DIVIDE", self, other)
        return self.tree.add("ShaderNodeMath", self, other, operation="DIVIDE")

    def __floordiv__(self, other: Value) -> Socket:
        return self.tree.math("DIVIDE", self, other)

    def __mod__(self, other: Value) -> Socket:
        return self.tree.math("MODULO", self, other)

    def __lt__(self, other: Value) -> Socket:
        return self.compare("LESS_THAN", other)

    def __le__(self, other: Value) -> Socket:
        return self.compare("LESS_EQUAL", other)

    def __gt__(self, other: Value) -> Socket:
        return self.compare("GREATER_THAN", other)

    def __and__(self, other: Socket) -> Socket:
        return self.tree.add("FunctionNodeBooleanMath", self, other, operation="AND")

    def compare(self, operation: str, other: Value) -> Socket:
        data_type = "INT" if _whole(self) and _whole(other) else "FLOAT"
        return self.tree.add("FunctionNodeCompare", self, other, data_type=data_type, operation=operation)

    def min(self, other: Value) -> Socket:
        return self.tree.math("MINIMUM", self, other)

    def max(self, other: Value) -> Socket:
        return self.tree.math("MAXIMUM", self, other)

    def clamp(self) -> Socket:
        """Held between 0 and 1."""
        return self.tree.add("ShaderNodeClamp", self)

    def rounded(self, mode: str) -> Socket:
        return self.tree.add("FunctionNodeFloatToInt", self, rounding_mode=mode)

    def remap(self, *ranges: Value, curve: str = "LINEAR") -> Socket:
        """From one range to another, by default 0 to 1, and held inside it."""
        return self.tree.add("ShaderNodeMapRange", self, *ranges, interpolation_type=curve)

    def pick(self, *choices: Value) -> Socket:
        """The choice that this boolean or integer selects. The others are not computed."""
        type_name = next(choice.raw.type for choice in choices if isinstance(choice, Socket)).replace("VALUE", "FLOAT")
        if self.raw.type == "BOOLEAN":
            return self.tree.add("GeometryNodeSwitch", self, *choices, input_type=type_name)
        switch = self.tree.add("GeometryNodeIndexSwitch", self, data_type=type_name)
        for _ in choices[2:]:
            switch.node.index_switch_items.new()
        for target, choice in zip(switch.node.inputs[1:], choices, strict=False):
            self.tree.feed(target, choice)
        return switch

    def store(self, **attributes: Socket) -> Socket:
        """This geometry with named attributes on its points."""
        geometry = self
        for name, value in attributes.items():
            geometry = self.tree.add(
                "GeometryNodeStoreNamedAttribute", geometry, Name=name, Value=value, data_type=value.data_type
            )
        return geometry

    def with_material(self, material: Socket) -> Socket:
        return self.tree.add("GeometryNodeSetMaterial", self, Material=material)

    def transformed(self, matrix: Socket) -> Socket:
        """This geometry under a matrix."""
        result = self.tree.add("GeometryNodeTransform", self)
        compat.use_matrix(node := result.node)
        self.tree.feed(next(socket for socket in node.inputs if socket.type == "MATRIX"), matrix)
        return result

    def sample(self, value: Socket, index: Value) -> Socket:
        """The field `value` at a point of this geometry."""
        return self.tree.add("GeometryNodeSampleIndex", self, value, index, data_type=value.data_type)

    def where(self, selection: Socket) -> Socket:
        """The selected points of this geometry; its output "Inverted" has the rest."""
        return self.tree.add("GeometryNodeSeparateGeometry", self, selection)

    @property
    def node(self) -> Any:
        return self.raw.node

    @property
    def data_type(self) -> str:
        return _DATA_TYPES[self.raw.type]


class Tree:
    """Use it in a `with` block, which lays the nodes out at its end."""

    def __init__(self, raw: NodeTree) -> None:
        self.raw: Any = raw  # nodes and sockets have properties by their kind, which the stubs cannot tell
        self._frame: Node | None = None
        self._ends: dict[str, Node] = {}
        self._panels: dict[str, NodeTreeInterfacePanel] = {}
        self._frames: dict[Node | None, list[Node]] = {}

    def __enter__(self) -> Tree:
        return self

    def __exit__(self, *_: object) -> None:
        self.lay_out()

    def lay_out(self) -> None:
        arrange(self.raw, self._frames)

    @contextmanager
    def frame(self, label: str) -> Iterator[None]:
        frame = self._frame = self.raw.nodes.new("NodeFrame")
        frame.label = label
        yield
        self._frame = None

    def _node(self, type_name: str) -> Node:
        node: Node = self.raw.nodes.new(type_name)
        node.select = False
        self._frames.setdefault(self._frame, []).append(node)
        return node

    def _end(self, type_name: str) -> Node:
        if type_name not in self._ends:
            self._ends[type_name] = self._node(type_name)
        return self._ends[type_name]

    def input(self, name: str, type_name: str, description: str = "", panel: str = "", **options: Value) -> Socket:
        """A group input. `type_name` ends its socket type's name; `options` are such as `default_value`."""
        interface = self.raw.interface
        if panel and panel not in self._panels:
            self._panels[panel] = interface.new_panel(panel, default_closed=True)
        item = interface.new_socket(
            name, description=description, socket_type=f"NodeSocket{type_name}", parent=self._panels.get(panel)
        )
        for option, value in options.items():
            setattr(item, option, value)
        return Socket(self, self._end("NodeGroupInput").outputs[name])

    def output(self, name: str, value: Socket) -> None:
        type_name = _SOCKET_TYPES.get(value.raw.type, value.raw.type.title())
        self.raw.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{type_name}")
        self.feed(self._end("NodeGroupOutput").inputs[name], value)

    def add(self, type_name: str, *inputs: Value, **options: Value) -> Socket:
        """A node's first output. Capitalised options name inputs, with _ for a space; others are properties."""
        node = self._node(type_name)
        for name, value in options.items():
            if name.islower() and getattr(node, name) != value:  # each change updates the whole tree
                setattr(node, name, value)
        for target, value in zip([socket for socket in node.inputs if socket.enabled], inputs, strict=False):
            self.feed(target, value)
        for name, value in options.items():
            if not name.islower():
                self.feed(_available(node.inputs, name.replace("_", " ")), value)
        return Socket(self, next((socket for socket in node.outputs if socket.enabled), None))

    def feed(self, target: Any, value: Value) -> None:
        if isinstance(value, list):
            for item in reversed(value):  # each new link of a multi-input socket comes first
                self.feed(target, item)
        elif value is not None:
            self.connect(target, value)

    def connect(self, target: Any, value: Value) -> None:
        """One link, or one value."""
        if isinstance(value, Socket):
            self.raw.links.new(value.raw, target)
        else:
            target.default_value = (value,) * 3 if target.type == "VECTOR" and isinstance(value, int | float) else value

    def group(self, group: NodeTree, *inputs: Value, **named: Value) -> Socket:
        return self.add(self.raw.bl_idname.replace("Tree", "Group"), *inputs, node_tree=group, width=180, **named)

    def math(self, operation: str, *values: Value) -> Socket:
        if any(
            isinstance(value, tuple) or (isinstance(value, Socket) and value.raw.type == "VECTOR") for value in values
        ):
            return self.add("ShaderNodeVectorMath", *values, operation=operation)
        type_name = "FunctionNodeIntegerMath" if all(map(_whole, values)) else "ShaderNodeMath"
        return self.add(type_name, *values, operation=operation)

    def attribute(self, name: str, data_type: str = "FLOAT") -> Socket:
        return self.add("GeometryNodeInputNamedAttribute", name, data_type=data_type)

    def value(self, number: float) -> Socket:
        constant = self.add("ShaderNodeValue")
        constant.raw.default_value = number
        return constant

    def xyz(self, x: Value = None, y: Value = None, z: Value = None) -> Socket:
        return self.add("ShaderNodeCombineXYZ", x, y, z)

    def join(self, *geometries: Socket) -> Socket:
        return self.add("GeometryNodeJoinGeometry", list(geometries))


def _whole(value: Value) -> bool:
    return value.raw.type in ("INT", "BOOLEAN") if isinstance(value, Socket) else isinstance(value, int)


def _available(sockets: Iterable[NodeSocket], name: str) -> NodeSocket:
    return next(socket for socket in sockets if socket.name == name and socket.enabled)
