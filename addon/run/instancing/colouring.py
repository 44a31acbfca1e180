"""The node group that gives each cell the attributes that shaders read."""

from ....engine.analysis.kinds import Behaviour
from ....engine.film.table import Header
from ...blender.nodes import Tree, shared
from .reading import column, header, header_vector

KINDS = int(Behaviour.BARRIER)  # barriers take no place on the ramp


@shared("Life3D Colouring")
def colouring(tree: Tree) -> None:
    """Kind, state, part and ID for each cell, and its tone: its place on the colour ramp."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    colour, old, stacked = tree.input("Colour", "Int"), tree.input("Old Age", "Float"), tree.input("Stacked", "Bool")
    with tree.frame("Attributes"):
        row, decay = tree.attribute("life_row", "INT"), header(table, Header.DECAY)
        kind, part = column(table, "kind", row), column(table, "part", row, "FLOAT")
        state = (decay + 2 - tree.attribute("life_left")).max(1).min(decay + 1)
        # Without a lasting ID, motion blur smears between unrelated cells.
        position = tree.add("GeometryNodeInputPosition")
        site = tree.add("FunctionNodeHashValue", position, data_type="VECTOR")
        cells = tree.add("GeometryNodeSetID", cells, ID=stacked.pick(column(table, "lifetime", row), site))
    with tree.frame("Tone"):
        low = tree.add("ShaderNodeSeparateXYZ", header_vector(table, Header.LOW))["Z"]
        high = tree.add("ShaderNodeSeparateXYZ", header_vector(table, Header.HIGH))["Z"]
        height = tree.add("ShaderNodeSeparateXYZ", position)["Z"]
        tone = colour.pick(
            tree.math("SQRT", (tree.attribute("life_age") / old).clamp()),
            (kind + 0.5) / KINDS,
            (state - 1) / decay,
            (tree.attribute("life_neighbours") / header(table, Header.MOST_NEIGHBOURS)).clamp(),
            height.remap(high + header(table, Header.LAST) * stacked + 0.5, low - 0.5),
            part,
        )
        tree.output("Cells", cells.store(life_kind=kind, life_state=state, life_part=part, life_tone=tone))
