"""The node group on a run's modifier."""

from typing import Any

from ....engine.analysis.kinds import Behaviour
from ....engine.film.table import Header
from ....engine.hints import CHOICES, MAX_TRAILS
from ...blender.nodes import Socket, Tree, shared
from . import effects
from .colouring import colouring
from .neighbours import bonds, neighbours
from .reading import header, moment, placed, stack
from .shapes import SWATCHES, TONES, shape, swatches

NAME = "Life3D Cells"
NEWEST = 2  # revision
OLD_AGE = 8
_SHARE: dict[str, Any] = {"min_value": 0, "max_value": 1, "subtype": "FACTOR"}


def _choice(tree: Tree, name: str) -> Socket:
    choices = CHOICES[name.lower()]
    description = ", ".join(f"{number} {choice}" for number, choice in enumerate(choices))
    return tree.input(name, "Int", description, min_value=0, max_value=len(choices) - 1)


def _is(choice: Socket, name: str, value: str) -> Socket:
    return choice.compare("EQUAL", list(CHOICES[name]).index(value))


@shared(NAME, revision=NEWEST)
def cells(tree: Tree) -> None:
    """Shows the cells that are alive at a generation of a Life 3D run."""
    tree.raw.is_modifier = True
    table = tree.input("Table", "Geometry")
    # Files address inputs by the order they were made in, so new ones go last.
    generation = tree.input("Generation", "Float", "The moment to show. Retime the run by editing its keys")
    form, colour = _choice(tree, "Shape"), _choice(tree, "Colour")
    custom = tree.input("Object", "Object", "The object to use as a cell")
    own = tree.input("Own Materials", "Bool", "Show the object's own materials instead of the run's colours")
    size = tree.input("Size", "Float", "How much of its site a cell fills", default_value=0.92, **_SHARE)
    hold = tree.input(
        "Hold", "Float", "The share of each generation for which the cells stand still", default_value=0.3, **_SHARE
    )
    old = tree.input(
        "Old Age", "Float", "The age, in generations, at the end of the ramp", default_value=OLD_AGE, min_value=1
    )
    trails = tree.input(
        "Trails", "Int", "Generations for which a dead cell leaves a fading mark", min_value=0, max_value=MAX_TRAILS
    )
    bonded = tree.input("Bonds", "Bool", "Shrink the cells, and join those that touch with rods")
    cutaway = tree.input("Cutaway", "Float", "How deep to cut a corner out of the run, to see inside", **_SHARE)
    layers = tree.input("Stack", "Int", "How many generations to pile up, with time as height", min_value=0)
    barrier_size = tree.input("Barrier Size", "Float", "The size of a barrier's cells", default_value=0.14, **_SHARE)
    limit = tree.input(
        "Viewport Limit",
        "Int",
        "Above this many cells the viewport shows a lighter shape, and above ten times as many, points",
        default_value=15_000,
        min_value=0,
    )
    render_limit = tree.input(
        "Render Limit", "Int", "Above this many cells, renders use the lighter shape", default_value=10**6, min_value=0
    )
    clock = tree.input("Clock", "Bool", "Add a lone vertex that tells captions the generation")
    materials = [tree.input(name, "Material", "One step of the colour ramp", "Materials") for name in SWATCHES]

    with tree.frame("Find the cells"):
        time = tree.group(effects.ease(), table, generation, hold)
        stacked = layers > 0
        points = stacked.pick(tree.group(moment(), table, time, trails), tree.group(stack(), table, time, layers))
        trailing = trails > stacked * MAX_TRAILS  # there are trails, unless the generations are stacked
        left = tree.attribute("life_left")
        points = _is(colour, "colour", "neighbours").pick(points, tree.group(neighbours(), points, table))
    with tree.frame("Cut away and colour"):
        points = tree.group(effects.cutaway(), points, table, cutaway)
        points = tree.group(colouring(), points, table, colour, old, stacked)
        alive = trailing.pick(points, points.where(left > 0.0))
    with tree.frame("Size and swatch"):
        barrier = tree.attribute("life_kind", "INT").compare("EQUAL", int(Behaviour.BARRIER))
        full = barrier.pick(bonded.pick(size, size * 0.58), barrier_size)
        scale = (tree.attribute("life_age") + 1).min(left).clamp() * full
        swatch = barrier.pick((tree.attribute("life_tone") * TONES).rounded("FLOOR").min(TONES - 1), TONES)

    def instance(on: Socket, mesh: Socket, scale: Socket, rotation: Socket | None = None) -> Socket:
        copies = tree.group(swatches(), mesh, *materials)
        return tree.add("GeometryNodeInstanceOnPoints", on, None, copies, True, swatch, rotation, scale)

    with tree.frame("Cells"):
        is_fcc = header(table, Header.IS_FCC)
        count = tree.add("GeometryNodeAttributeDomainSize", alive, component="POINTCLOUD")
        viewport = tree.add("GeometryNodeIsViewport")
        mesh = tree.group(shape(), form, custom, is_fcc, count > viewport.pick(render_limit, limit))
        as_is = tree.add("GeometryNodeInstanceOnPoints", alive, Instance=mesh, Scale=scale)
        shown = (own & _is(form, "shape", "object")).pick(instance(alive, mesh, scale), as_is)
        dots = tree.add("GeometryNodeSetPointRadius", alive, Radius=scale * tree.math("SQRT", is_fcc + 1.0) / 2)
        dots = tree.add("GeometryNodeSetMaterial", dots, Material=materials[TONES // 2])
        shown = _is(form, "shape", "points").pick(shown, dots)
        shown = (viewport & (count // 10 > limit)).pick(shown, dots)  # too many for a viewport to draw as shapes
    # Trails and bonds are real mesh, so that every instance of a run is a live cell.
    with tree.frame("Trails"):
        dying = tree.group(effects.trails(), points, trails)
        marks = trailing.pick(
            None, tree.add("GeometryNodeRealizeInstances", instance(dying, dying["Bead"], dying["Scale"]))
        )
    with tree.frame("Bonds"):
        pairs = tree.group(bonds(), alive.where(barrier)["Inverted"], table)
        rod = tree.add("GeometryNodeMeshCylinder", 10, Radius=0.075, Depth=1.0, fill_type="NONE")
        rods = instance(pairs, tree.add("GeometryNodeSetShadeSmooth", rod), pairs["Scale"], pairs["Rotation"])
        rods = bonded.pick(None, tree.add("GeometryNodeRealizeInstances", rods))
    with tree.frame("Clock"):
        vertex = clock.pick(None, tree.add("GeometryNodeMeshLine", 1).store(life_generation=time))
    tree.output("Geometry", tree.group(placed(), tree.join(vertex, shown, marks, rods), table))
