"""The node group that wraps the cells in one smooth surface.

It does not flicker, because its voxels keep to one grid, each cell swells from nothing, and each vertex fades from
the colour of its nearest cell in one generation to that of its nearest in the next.
"""

from ...blender import compat
from ...blender.nodes import Socket, Tree, shared

_RADIUS = 1.04  # of a whole cell, in sites; smoothing takes some of that away
_SMOOTHING = 0.75  # sites
_COLOUR_ATTRIBUTES = ("life_glow", "life_newborn")


def voxel_for(cells: int) -> float:
    """Fine enough to look smooth in a picture of so many."""
    return 0.2 if cells <= 1500 else 0.32 if cells <= 20_000 else 0.5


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
