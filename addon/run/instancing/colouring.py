"""The node group that gives each cell the attributes that shaders read."""

from ....engine.analysis.kinds import Behaviour
from ....engine.film.table import Header
from ....engine.hints import CHOICES
from ...blender.nodes import Socket, Tree, shared
from .reading import column, header, header_vector

KINDS = int(Behaviour.BARRIER)  # barriers take no place on the ramp
_NEWBORN_GLOW = 0.6
_OUTERMOST, _INNERMOST = 1.7, -0.6  # standard deviations from the mean distance; deeper cells are seldom seen


@shared("Life3D Colouring", revision=2)
def colouring(tree: Tree) -> None:
    """Kind, state, part and ID for each cell, its glow, and its tone: its place on the colour ramp."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    colour, old, stacked = tree.input("Colour", "Int"), tree.input("Old Age", "Float"), tree.input("Stacked", "Bool")
    time = tree.input("Time", "Float")
    with tree.frame("Attributes"):
        row, decay = tree.attribute("life_row", "INT"), header(table, Header.DECAY)
        age, left = tree.attribute("life_age"), tree.attribute("life_left")
        kind, part = column(table, "kind", row), column(table, "part", row, "FLOAT")
        state = (decay + 2 - left).max(1).min(decay + 1)
        glow = tree.math("SQRT", age.remap(0, -1)) * _NEWBORN_GLOW - tree.math("SQRT", left.remap(1, 0))
        # Without a lasting ID, motion blur smears between unrelated cells.
        position = tree.add("GeometryNodeInputPosition")
        site = tree.add("FunctionNodeHashValue", position, data_type="VECTOR")
        cells = tree.add("GeometryNodeSetID", cells, ID=stacked.pick(column(table, "lifetime", row), site))
    with tree.frame("Tone"):
        low, high = header_vector(table, Header.LOW), header_vector(table, Header.HIGH)
        height, bottom, top = (tree.add("ShaderNodeSeparateXYZ", point)["Z"] for point in (position, low, high))
        outward = (position - (low + high) / 2) * tree.xyz(1.0, 1.0, 1.0 - stacked)
        tone = colour.pick(
            tree.math("SQRT", (age / old).clamp()),
            (kind + 0.5) / KINDS,
            (state - 1) / decay,
            (tree.attribute("life_neighbours") / header(table, Header.MOST_NEIGHBOURS)).clamp(),
            height.remap(top + header(table, Header.LAST) * stacked + 0.5, bottom - 0.5),
            part,
            _among_the_others(tree.math("LENGTH", outward), (age + 1).min(left).clamp()),
            column(table, "tint", row, "FLOAT"),
        )
        cells = cells.store(life_kind=kind, life_state=state, life_part=part, life_tone=tone)
        cells = cells.store(life_glow=stacked.pick(glow, 0.0), life_newborn=age.remap(1, 0))
    with tree.frame("A change of kind fades"):
        was = column(table, "was", row)
        fading = (column(table, "since", row) - time).clamp() * (was > stacked * int(Behaviour.BARRIER))
        changing = cells.store(life_earlier_tone=(fading > 0.0).pick(tone, (was - 0.5) / KINDS), life_fading=fading)
        tree.output("Cells", is_chosen(colour, "colour", "kind").pick(cells, changing))


def is_chosen(choice: Socket, name: str, value: str) -> Socket:
    return choice.compare("EQUAL", list(CHOICES[name]).index(value))


def _among_the_others(distance: Socket, weight: Socket) -> Socket:
    """0 for the furthest cells and 1 for the nearest. Each counts by its size, so that births make no jump."""
    tree = distance.tree
    terms = tree.xyz(1.0, distance, distance * distance) * weight
    total = tree.add("GeometryNodeAccumulateField", terms, data_type="FLOAT_VECTOR")["Total"]
    sums = tree.add("ShaderNodeSeparateXYZ", total)
    mean = sums["Y"] / sums
    spread = tree.math("SQRT", sums["Z"] / sums - mean * mean + 0.1)
    return distance.remap(mean + spread * _OUTERMOST, mean + spread * _INNERMOST)
