"""Life3D writes only what it wrote before and the user has not changed since.

Each datablock keeps a record of what we last put in it, by name: a value, or a digest of keyframes. Where the present
value differs from the record, it is the user's, and only a command that asks for it by name replaces it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import isclose
from typing import Any, TypeAlias

from bpy.types import ID, Node, NodesModifier, NodeTree, bpy_struct

from . import compat
from .tags import tags

Value: TypeAlias = str | float | Sequence[float]

_RECORD = "life3d_keys"
_recording_only = ContextVar("recording_only", default=False)


def recorded(block: ID, name: str) -> Any:
    """What we last wrote, or None."""
    return tags(block).get(_RECORD, {}).get(name)


def record(block: ID, name: str, value: Value) -> None:
    if _RECORD not in tags(block):
        block[_RECORD] = {}
    block[_RECORD][name] = value if isinstance(value, str) else _numbers(value)


def forget(block: ID, name: str) -> None:
    del block[_RECORD][name]


def is_ours(block: ID, name: str, present: Value) -> bool:
    """Whether a value is as we left it. One that we have never written is ours to write."""
    last = recorded(block, name)
    return last is None or _same(last, present)


def claim(block: ID, name: str, present: Value, wanted: Value, always: bool = False) -> bool:
    """Whether the caller should now write `wanted` in place of `present`. If so, it is recorded."""
    if not always and not is_ours(block, name, present):
        return False
    record(block, name, wanted)
    return not _recording_only.get()


def write(holder: bpy_struct, values: Mapping[str, Value], label: str = "", always: bool = False) -> None:
    """Set each property that is ours. `label` tells the holder from others like it in the same datablock."""
    for name, value in values.items():
        if claim(_block(holder), label + name, getattr(holder, name), value, always):
            setattr(holder, name, value)


def write_inputs(modifier: NodesModifier, values: Mapping[str, Value], always: bool = False) -> None:
    """The same for the inputs of a Geometry Nodes modifier."""
    for name, value in values.items():
        if claim(_block(modifier), f"input {name}", compat.get_input(modifier, name), value, always):
            compat.set_inputs(modifier, {name: value})


def write_sockets(tree: NodeTree, node_type: str, values: dict[str, Value]) -> None:
    """The same for the inputs of one of our nodes, by their identifiers. The user's own nodes and links stay."""
    node = first_node(tree, node_type)
    for socket in node.inputs if node else ():
        if socket.identifier in values:
            write(socket, {"default_value": values[socket.identifier]}, f"{node_type} {socket.identifier} ")


def first_node(tree: NodeTree, node_type: str) -> Node | None:
    """Ours, since the user's come later. If ours was deleted, the values of this one are not as we left them."""
    return next((node for node in tree.nodes if node.type == node_type), None)


def forget_inputs(block: ID) -> None:
    """A modifier that was made anew holds nothing of the user's."""
    for name in [name for name in tags(block).get(_RECORD, ()) if name.startswith("input ")]:
        forget(block, name)


@contextmanager
def recording_only() -> Iterator[None]:
    """Record what would be written, and write nothing. What already has that value becomes ours."""
    token = _recording_only.set(True)
    try:
        yield
    finally:
        _recording_only.reset(token)


def _block(holder: bpy_struct) -> ID:
    block: ID = holder.id_data
    return block


def _numbers(value: float | Sequence[float]) -> list[float]:
    return [float(value)] if isinstance(value, int | float) else [float(number) for number in value]


def _same(first: Value, second: Value) -> bool:
    """Blender keeps most numbers in 32 bits."""
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    pairs = zip(_numbers(first), _numbers(second), strict=True)
    return all(
        a == b if a.is_integer() and b.is_integer() else isclose(a, b, rel_tol=1e-5, abs_tol=1e-6) for a, b in pairs
    )
