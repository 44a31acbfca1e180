"""Finding a run's modifier, and putting it back if it was deleted."""

from typing import Any

from .. import compat, ownership
from ..nodes import REVISION, TAG, intact
from .cells import NAME, NEWEST, cells

_LABEL = "Life 3D"


def find(run: Any) -> Any:
    """The modifier that shows the run's cells, or None."""
    return next(
        (m for m in run.modifiers if m.type == "NODES" and m.node_group and m.node_group.get(TAG) == NAME), None
    )


def ensure(run: Any) -> bool:
    """Whether the modifier had to be made anew, and so has default inputs."""
    if found := find(run):
        if found.node_group.get(REVISION, 1) < NEWEST or not intact(found.node_group):
            found.node_group = cells()
        return False
    emptied = run.modifiers.get(_LABEL)
    if not emptied or emptied.type != "NODES" or emptied.node_group:
        emptied = run.modifiers.new(_LABEL, "NODES")
        run.modifiers.move(len(run.modifiers) - 1, 0)
    emptied.node_group = cells()
    ownership.forget_inputs(run)
    return True


def get(run: Any, name: str, default: Any = 0) -> Any:
    found = find(run)
    return compat.get_input(found, name) if found else default


def put(run: Any, values: dict[str, Any]) -> None:
    if found := find(run):
        compat.set_inputs(found, values)


def put_if_ours(run: Any, values: dict[str, Any], always: bool = False) -> None:
    """For inputs that follow a setting, unless the user has typed them into the modifier."""
    if found := find(run):
        ownership.write_inputs(found, values, always)
