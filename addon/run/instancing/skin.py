"""The node group that wraps the cells in one smooth surface.

It does not flicker, because its voxels keep to one grid, each cell swells from nothing, and each vertex fades from
the colour of its nearest cell in one generation to that of its nearest in the next.

Its cost follows its faces, at about 2 microseconds and 240 bytes each, and those follow its area: a lone cell has sixty
times as many as a cell of a solid body. So the area is estimated first, and a skin that is too large is made coarser.
"""

from math import pi

from ...blender import compat
from ...blender.nodes import Socket, Tree, shared

_RADIUS = 1.04  # of a whole cell, in sites; smoothing takes some of that away
_SMOOTHING = 0.75  # sites
_PROBES = 2000  # cells from which the area is estimated
_FACES_BY_AREA = 1.5  # that a ball has in the area of one side of a voxel
_STEP = 0.25  # sites. The voxels grow in steps, so that they keep to one grid for long
_COARSEST = 0.75  # of the distance between cells. At 1 the skin falls into crumbs
_COLOUR_ATTRIBUTES = ("life_glow", "life_newborn")


def voxel_for(cells: int) -> float:
    """Fine enough to look smooth in a picture of so many."""
    return 0.2 if cells <= 1500 else 0.32 if cells <= 20_000 else 0.5


@shared("Life3D Affordable Skin")
def affordable(tree: Tree) -> None:
    """The voxel at which a skin has at most about so many faces, and its cells: none, if no voxel will do."""
    cells, scale, voxel = tree.input("Cells", "Geometry"), tree.input("Scale", "Float"), tree.input("Voxel", "Float")
    most, radius = tree.input("Faces", "Float"), scale * _RADIUS
    coarsest = voxel.max(tree.input("Pitch", "Float", "The distance between cells") * _COARSEST)
    with tree.frame("Is a point on a cell's ball outside the nearest other?"):
        position = tree.add("GeometryNodeInputPosition")
        chance, way = (tree.add("ShaderNodeTexWhiteNoise", position + shift) for shift in (0.25, 0.5))
        probe = position + tree.math("NORMALIZE", tree.math("SUBTRACT", way["Color"], (0.5, 0.5, 0.5))) * radius
        nearest = tree.add("GeometryNodeSampleNearest", cells, probe)
        is_bare = tree.math("DISTANCE", probe, cells.sample(position, nearest)) > cells.sample(radius, nearest) * 0.99
    with tree.frame("Faces"):
        count = tree.add("GeometryNodeAttributeDomainSize", cells, component="POINTCLOUD")
        mean = tree.add("GeometryNodeAttributeStatistic", cells, chance * count < _PROBES, radius * radius * is_bare)
        least = tree.math("SQRT", mean * count * (4 * pi * _FACES_BY_AREA) / most.max(1.0))
        voxel = (least > voxel).pick(voxel, tree.math("CEIL", least / _STEP) * _STEP).min(coarsest)
    tree.output("Cells", (least > coarsest).pick(cells, None))
    tree.output("Voxel", voxel)


@shared("Life3D Skin")
def skin(tree: Tree) -> None:
    """One smooth surface around the cells."""
    cells, scale, voxel = tree.input("Cells", "Geometry"), tree.input("Scale", "Float"), tree.input("Voxel", "Float")
    time, is_stepped = tree.input("Time", "Float"), tree.input("Stepped", "Bool", "Tones must not be averaged")
    with tree.frame("Surface"):
        volume = tree.add("GeometryNodePointsToVolume", cells, Radius=scale * _RADIUS)
        compat.use_voxel_size(volume.node)
        tree.feed(volume.node.inputs["Voxel Size"], voxel)
        mesh, rounds = tree.add("GeometryNodeVolumeToMesh", volume), tree.math("POWER", voxel / _SMOOTHING, -2.0)
        position = tree.add("GeometryNodeInputPosition")
        smoothed = tree.add("GeometryNodeBlurAttribute", position, rounds, data_type="FLOAT_VECTOR")
        mesh = tree.add("GeometryNodeSetShadeSmooth", tree.add("GeometryNodeSetPosition", mesh, Position=smoothed))
    with tree.frame("The nearest cells before and after"):
        age, left = tree.attribute("life_age"), tree.attribute("life_left")
        before, after = (_or_all(cells, selection) for selection in (age > -1e-4, left > 1 - 1e-4))
        near_before, near_after = (tree.add("GeometryNodeSampleNearest", side) for side in (before, after))
        mesh = mesh.store(life_before=near_before, life_after=near_after)
        near_before, near_after = tree.attribute("life_before", "INT"), tree.attribute("life_after", "INT")
        waiting = tree.math("CEIL", time) - time

    def blurred(name: str) -> Socket:
        value = tree.attribute(name)
        mixed = waiting.remap(0, 1, after.sample(value, near_after), before.sample(value, near_before))
        return tree.add("GeometryNodeBlurAttribute", mixed, rounds)

    with tree.frame("Colours"):
        tone, earlier = tree.attribute("life_tone"), tree.attribute("life_earlier_tone")
        stepped = mesh.store(
            life_tone=after.sample(tone, near_after),
            life_earlier_tone=before.sample(earlier, near_before),
            life_fading=waiting,
        )
        mesh = is_stepped.pick(mesh.store(life_tone=blurred("life_tone")), stepped)
        tree.output("Mesh", mesh.store(**{name: blurred(name) for name in _COLOUR_ATTRIBUTES}))


def _or_all(cells: Socket, selection: Socket) -> Socket:
    chosen = cells.where(selection)
    count = cells.tree.add("GeometryNodeAttributeDomainSize", chosen, component="POINTCLOUD")
    return (count > 0).pick(cells, chosen)
