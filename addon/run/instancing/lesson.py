"""What the teaching version of a run's node group adds: fates, an explained site, a slicer and exploded layers.

The plain version has none of these nodes, so that they cost nothing to a run that does not use them.
"""

from typing import NamedTuple

from ....engine.fates import Fate
from ....engine.film.explaining import KIND_OF_FATE, tone_of
from ....engine.film.table import Header
from ...blender.nodes import Socket, Tree, shared
from ..placement import SITE
from . import effects, fates, opening
from .colouring import KINDS, is_chosen
from .fates import World, at_site, has_fate
from .reading import anchors, column, header

MOST_COUNTS = 2000  # numbers in one picture
_OPEN_SIZE, _NEIGHBOUR_SIZE = 0.68, 0.54  # of their usual size, for cells that must be seen past
_NEAR_SIZE, _FAR_SIZE, _FAR = 0.26, 0.09, 5  # the same for those that are dimmed, and how many sites away "far" is
_CENTRE_SIZE, _EMPTY_SIZE, _GHOST_SIZE = 0.74, 0.3, 0.8  # a ghost's is a share of its cell's
_LIT, _DIMMED = 0.3, -0.3  # glows


class Moment(NamedTuple):
    """What a lesson needs of the group around it."""

    table: Socket
    time: Socket
    lead_in: Socket
    is_stacked: Socket
    colour: Socket
    cutaway: Socket


class Plain:
    """No lesson: all is left as it is."""

    def __init__(self, moment: Moment) -> None:
        pass

    def is_stepped(self, by_kind: Socket) -> Socket:
        return by_kind

    def coloured(self, points: Socket) -> Socket:
        return points

    def focused(self, cells: Socket, scale: Socket) -> tuple[Socket, Socket]:
        return cells, scale

    def opened(self, points: Socket, scale: Socket) -> tuple[Socket, Socket]:
        return points, scale

    def exploded(self, points: Socket) -> Socket:
        return points

    def extras(self, *meshes: Socket) -> tuple[Socket, ...]:
        return meshes

    def ghosts(self, mesh: Socket, size: Socket) -> tuple[Socket, ...]:
        return ()


class Lesson(Plain):
    def __init__(self, moment: Moment) -> None:
        tree = self._tree = moment.table.tree
        self._moment, table = moment, moment.table
        explain = tree.input("Explain", "Bool", "Show why one site lives or dies")
        marker = tree.input("Marker", "Object", "The site nearest to this object is the one that is explained")
        counts = tree.input(
            "Counts", "Bool", f"Write each cell's number of neighbours on it, for up to {MOST_COUNTS:,}"
        )
        self._slices = tree.input("Slice", "Bool", "Take away the cells that the slicer covers")
        slicer = tree.input("Slicer", "Object", "A box from -1 to 1 in this object's own space, or its XY plane")
        cuts = ", ".join(f"{number} {cut.lower()}" for number, cut in enumerate(opening.CUTS))
        self._cut = tree.input("Cut", "Int", cuts, min_value=0, max_value=len(opening.CUTS) - 1)
        gap = tree.input("Explode", "Float", "The gap between layers, in sites", min_value=0, max_value=100)
        axis = tree.input("Axis", "Int", "Across the layers: 0 X, 1 Y, 2 Z", default_value=2, min_value=0, max_value=2)
        self._has_notes = tree.input("Notes", "Bool", "Add a lone vertex for each text that is to be written", "Rule")
        world = World.inputs(tree, "Rule")
        self._materials = {
            name: tree.input(name, "Material", description, "Materials")
            for name, description in (
                ("Ghost", "A cell that is about to be born"),
                ("Empty Site", "One around the explained site"),
                ("Outline", "The frame around the explained site"),
            )
        }
        spacing = tree.input(
            "Marker Spacing", "Vector", "Of the layers, when the marker was placed", "Rule", default_value=(1, 1, 1)
        )
        shift = tree.input("Marker Shift", "Vector", "Of site 0 in those layers", "Rule")
        with tree.frame("Slicer and layers"):
            self._slicer = opening.in_sites(slicer, table)
            self._explodes, self._exploding = gap > 0.0, tree.group(opening.exploding(), table, gap, axis)
        with tree.frame("Fates of the generations before and after"):
            self._explains, self._counts = explain > moment.is_stacked, counts > moment.is_stacked
            self._by_fate = is_chosen(moment.colour, "colour", "fate") > moment.is_stacked
            whole = tree.math("FLOOR", moment.time)
            self._passed = moment.time - whole
            is_between, self._is_late = self._passed > 0.0, self._passed > 0.4999
            before, after = (
                tree.group(fates.generation_cells(), table, at, moment.lead_in) for at in (whole, whole + 1)
            )
            self._nearest_cells = (self._explains.max(self._counts) > 0).pick(None, self._is_late.pick(before, after))
            number = tree.add("GeometryNodeAttributeDomainSize", self._nearest_cells, component="POINTCLOUD")
            self._has_counts = self._counts & (number <= MOST_COUNTS)
            # Blender 5 runs a group whose result a switch in another group looks at, even if nothing needs either.
            wanted = self._by_fate.max(self._has_counts) > self._explains * (1 - self._by_fate)
            self._before, self._after = (
                tree.group(fates.fates(), is_needed.pick(None, cells), table, *world)
                for is_needed, cells in ((wanted, before), (wanted & is_between, after))
            )
        with tree.frame("The explained site"):
            place = tree.add("FunctionNodeSeparateTransform", opening.in_sites(marker, table))
            self._site = tree.group(fates.nearest_site(), (place - shift) / spacing, table)
            self._around = tree.group(fates.neighbourhood(), self._nearest_cells, table, self._site, *world)

    def is_stepped(self, by_kind: Socket) -> Socket:
        """Whether the ramp has flat colours, which must not be averaged."""
        return by_kind.max(self._by_fate)

    def coloured(self, points: Socket) -> Socket:
        told = self._tree.group(_in_fate_colours(), points, self._moment.table, self._before, self._after, self._passed)
        return self._by_fate.pick(points, told)

    def focused(self, cells: Socket, scale: Socket) -> tuple[Socket, Socket]:
        """The cells, dimmed but for those around the explained site, and their new scale."""
        tree = self._tree
        sized = cells.store(life_size=scale)
        focused = tree.group(_focused(), sized, self._moment.table, self._site, self._around)
        size = tree.attribute("life_size")
        roomy = self._counts.pick(sized, sized.store(life_size=size * _OPEN_SIZE))
        return self._explains.pick(roomy, focused), size

    def opened(self, points: Socket, scale: Socket) -> tuple[Socket, Socket]:
        """The points that the slicer leaves, in their exploded places, and their new scale."""
        tree, points = self._tree, self.exploded(points)
        sliced = tree.group(opening.sliced(), points, self._slicer, self._cut)
        return self._slices.pick(points, sliced), scale * (1 - tree.attribute("life_cut"))

    def exploded(self, points: Socket) -> Socket:
        return self._explodes.pick(points, self._tree.group(opening.exploded(), points, self._exploding))

    def extras(self, *meshes: Socket) -> tuple[Socket, ...]:
        """Trails, ribbons and flashes have no fate, and would only distract from an explanation."""
        beads, rods, ribbons, flashes, sheets = meshes
        decorations = self._tree.join(beads, ribbons, self._explodes.pick(flashes, None))
        is_busy = self._explains.max(self._by_fate) > 0
        sheets = self._explodes.pick(sheets, sheets.transformed(self._exploding))
        return self._explains.pick(rods, None), sheets, is_busy.pick(decorations, None)

    def ghosts(self, mesh: Socket, size: Socket) -> tuple[Socket, ...]:
        """Real mesh for what is not a cell, and the vertices from which the scene writes its notes."""
        tree, moment, materials = self._tree, self._moment, self._materials
        with tree.frame("Ghosts of cells to be born"):
            unborn = tree.group(_unborn(), self._before, self._after, self._passed)
            unborn = tree.group(effects.cutaway(), unborn, moment.table, moment.cutaway)
            shrunk = self._counts.pick(size, size * _OPEN_SIZE) * _GHOST_SIZE
            unborn, scale = self.opened(unborn, tree.attribute("life_size") * shrunk)
            births = (self._by_fate > self._explains).pick(None, _copies(unborn, mesh, scale, materials["Ghost"]))
        with tree.frame("The neighbourhood"):
            around, centre = self.exploded(self._around), self.exploded(self._around["Centre"])
            empty = _copies(around, mesh, size * _EMPTY_SIZE, materials["Empty Site"])
            is_born = has_fate(tree.attribute("life_fate", "INT"), Fate.BORN)
            coming = _copies(centre.where(is_born), mesh, size * (_CENTRE_SIZE * _GHOST_SIZE), materials["Ghost"])
            lines = tree.group(_outline(), centre, around, header(moment.table, Header.IS_FCC), self._passed)
            explained = self._explains.pick(None, tree.join(empty, coming, lines.with_material(materials["Outline"])))
        with tree.frame("Notes"):
            told = self._is_late.pick(self._before, self._after)
            told = told.where((tree.attribute("life_totals", "FLOAT_VECTOR") * (0, 1, 0) > 0.0).max(self._by_fate) > 0)
            told, share = self.opened(tree.group(effects.cutaway(), told, moment.table, moment.cutaway), tree.value(1))
            settled = tree.math("ABSOLUTE", self._passed * 2 - 1).remap(0.2, 0.9)
            counts = self._has_counts.pick(None, told.store(life_note=share * settled))
            notes = self._explains.pick(counts, centre.store(life_note=tree.value(-1)))
            spacing = tree.math("SQRT", header(moment.table, Header.IS_FCC) + 1.0)
            placement = tree.group(anchors(), moment.table)
            gaps = tree.add("FunctionNodeSeparateTransform", self._exploding)["Scale"] - 1
            gap = tree.add("FunctionNodeTransformDirection", gaps, placement)
            notes = notes.store(life_pitch=placement["Scale"] * spacing, life_gap=gap)
            vertices = self._has_notes.pick(None, tree.add("GeometryNodePointsToVertices", notes))
        return births, explained, vertices


def _copies(points: Socket, mesh: Socket, scale: Socket, material: Socket) -> Socket:
    tree = points.tree
    copies = tree.add("GeometryNodeInstanceOnPoints", points, Instance=mesh.with_material(material), Scale=scale)
    return tree.add("GeometryNodeRealizeInstances", copies)


def _site_of_cell(table: Socket) -> Socket:
    return column(table, SITE, table.tree.attribute("life_row", "INT"), "FLOAT_VECTOR")


@shared("Life3D Fate Colours")
def _in_fate_colours(tree: Tree) -> None:
    """The cells, each fading from the colour of its fate in one generation to that in the next."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    before, after, passed = (
        tree.input("Before", "Geometry"),
        tree.input("After", "Geometry"),
        tree.input("Passed", "Float"),
    )
    fate, site = tree.attribute("life_fate", "INT"), _site_of_cell(table)
    tone = fate.pick(tree.value(0), *(tone_of(each) for each in Fate if each in KIND_OF_FATE))
    earlier, later = (at_site(sites, site) for sites in (before, after))
    cells = cells.store(life_earlier_tone=before.sample(tone, earlier[0]))
    is_there = later[1] & (tree.attribute("life_left") > 1 - passed + 1e-3)  # and is not just the site of a new birth
    cells = cells.store(life_tone=is_there.pick(tree.attribute("life_earlier_tone"), after.sample(tone, later[0])))
    tree.output("Cells", cells.store(life_fading=1 - passed, life_glow=tree.value(0), life_newborn=tree.value(1)))


@shared("Life3D Focus")
def _focused(tree: Tree) -> None:
    """The cells, lit where they are live neighbours of a site, and elsewhere small and as grey as a barrier."""
    cells, table = tree.input("Cells", "Geometry"), tree.input("Table", "Geometry")
    site, around = tree.input("Site", "Vector"), tree.input("Around", "Geometry")
    with tree.frame("How much each cell counts"):
        own, size = _site_of_cell(table), tree.attribute("life_size")
        distance = tree.math("DISTANCE", own, site)
        is_centre, is_around = distance < 0.5, at_site(around, own)[1]
        decayed = (tree.attribute("life_left") - header(table, Header.DECAY)).remap(1, 0) * (
            header(table, Header.DECAY) > 0
        )
        is_dim = is_centre.max(is_around > (decayed > 0.999)) < 1
    with tree.frame("Size and colour"):
        near = is_centre.pick(decayed.remap(0, 1, _NEIGHBOUR_SIZE, _NEAR_SIZE), _CENTRE_SIZE)
        cells = cells.store(life_size=size * is_dim.pick(near, distance.remap(2, _FAR, _NEAR_SIZE, _FAR_SIZE)))
        glow = is_dim.pick((1 - is_centre) * (1 - decayed) * _LIT, _DIMMED)
        kind = is_dim.pick(tree.attribute("life_kind", "INT").min(KINDS - 1), KINDS)
    tree.output("Cells", cells.store(life_glow=glow, life_newborn=1.0 - is_dim, life_kind=kind))


@shared("Life3D Unborn")
def _unborn(tree: Tree) -> None:
    """A point for each site that is about to be born. It stays until its cell fills it, as the next appear."""
    before, after, passed = (
        tree.input("Before", "Geometry"),
        tree.input("After", "Geometry"),
        tree.input("Passed", "Float"),
    )
    is_born = has_fate(tree.attribute("life_fate", "INT"), Fate.BORN)
    filling = before.where(is_born).store(life_size=passed.remap(1, 0.8))
    tree.output(
        "Points", tree.join(filling, after.where(is_born).store(life_size=passed.remap(0.4, 1, curve="SMOOTHSTEP")))
    )


@shared("Life3D Outline")
def _outline(tree: Tree) -> None:
    """A frame around a site, and a line from it to each live neighbour."""
    centre, around = tree.input("Centre", "Geometry"), tree.input("Around", "Geometry")
    is_fcc, passed = tree.input("FCC", "Int") > 0, tree.input("Passed", "Float")
    with tree.frame("Frame"):
        ring = tree.add("GeometryNodeCurvePrimitiveCircle", 48, Radius=0.56)
        turns = (0, 0, 0), (1.5708, 0, 0), (0, 1.5708, 0)
        rings = tree.join(*(tree.add("GeometryNodeTransform", ring, Rotation=turn) for turn in turns))
        box = tree.add("GeometryNodeMeshToCurve", tree.add("GeometryNodeMeshCube", 0.82))
        wire = tree.add("GeometryNodeCurvePrimitiveCircle", 6, Radius=0.02)
        frame = tree.add("GeometryNodeCurveToMesh", is_fcc.pick(box, rings), wire)
        frames = tree.add("GeometryNodeInstanceOnPoints", centre, Instance=frame)
    with tree.frame("Lines"):
        step, live = tree.attribute("life_step", "FLOAT_VECTOR"), around.where(tree.attribute("life_touch") > 0.0)
        midway = tree.add(
            "GeometryNodeSetPosition",
            live,
            Position=centre.sample(tree.add("GeometryNodeInputPosition"), 0) + step * 0.5,
        )
        width = tree.math("ABSOLUTE", passed * 2 - 1).remap(0.3, 1)
        lines = tree.add(
            "GeometryNodeInstanceOnPoints",
            midway,
            Instance=tree.add("GeometryNodeMeshCylinder", 8, Radius=0.022, Depth=1.0, fill_type="NONE"),
            Rotation=tree.add("FunctionNodeAlignRotationToVector", Vector=step),
            Scale=tree.xyz(width, width, tree.math("LENGTH", step)),
        )
    mesh = tree.add("GeometryNodeRealizeInstances", tree.join(frames, lines))
    tree.output("Mesh", tree.add("GeometryNodeSetShadeSmooth", mesh))
