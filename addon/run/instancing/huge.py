"""The node group that finds a huge run's cells: without those that are buried, or only a sample of them."""

from ....engine.film.table import Header
from ...blender.nodes import Tree, shared
from .reading import column, header, row_range, showing


@shared("Life3D Huge Moment")
def huge_moment(tree: Tree) -> None:
    """A point for each cell that is to be drawn at a time, and how much wider a sample's points must be."""
    table, time, trails = tree.input("Table", "Geometry"), tree.input("Time", "Float"), tree.input("Trails", "Int")
    most, hides = tree.input("Most Rows", "Int", "0 for all"), tree.input("Hide Buried", "Bool")
    with tree.frame("One row in so many"):
        # A power of two, so that the same rows are read from one frame to the next.
        now = time.rounded("CEILING")
        first, count = row_range(table, now, trails)
        doublings = tree.math("CEIL", tree.math("LOGARITHM", (count / most).max(1.0), 2.0))
        step = tree.math("POWER", 2.0, doublings).rounded("ROUND")
        is_flat = header(table, Header.LOW + 2).compare("EQUAL", header(table, Header.HIGH + 2))
        widening = tree.math("POWER", step, (is_flat * -1.0).remap(0, -1, 1 / 3, 1 / 2))
    with tree.frame("Read this chunk"):
        index = tree.add("GeometryNodeInputIndex")
        jitter = tree.math("FLOORED_MODULO", tree.add("FunctionNodeHashValue", index), step)  # or stripes would show
        points = tree.add("GeometryNodePoints", count // step).store(life_row=index * step + jitter + first)
    with tree.frame("Buried before and after"):
        row = tree.attribute("life_row", "INT")
        is_buried = (column(table, "buried_since", row) <= time) & (now < column(table, "buried_until", row))
        hidden = (hides & (step < 2)).pick(None, is_buried)
    tree.output("Points", showing(points, table, time, now, trails, hidden))
    tree.output("Widening", widening)
