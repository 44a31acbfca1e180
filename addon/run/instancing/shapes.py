"""Node groups for the shape of a cell, and for one copy of it in each colour."""

from ...blender.nodes import Socket, Tree, shared

TONES = 14  # twice the number of kinds, so that each kind falls on a swatch of its own
SWATCHES = (*(f"Swatch {number + 1}" for number in range(TONES)), "Barrier")
_BEVEL = 0.1


def _smooth(mesh: Socket) -> Socket:
    return mesh.tree.add("GeometryNodeSetShadeSmooth", mesh)


def _scaled(mesh: Socket, scale: Socket | float) -> Socket:
    return mesh.tree.add("GeometryNodeTransform", mesh, Scale=scale)


@shared("Life3D Shape", revision=2)
def shape(tree: Tree) -> None:
    """One cell, sized to touch its nearest neighbours."""
    choice, custom = tree.input("Shape", "Int"), tree.input("Object", "Object")
    is_fcc, low_poly = tree.input("FCC", "Int"), tree.input("Light", "Bool", "Use few faces")
    with tree.frame("Bevelled cube"):
        # The outer ring of each face rounds the edge; the next keeps the face's shading flat.
        position = tree.add("GeometryNodeInputPosition")
        core = (position * 9).min(1).max(-1) * (0.5 - _BEVEL)
        outward = tree.math("NORMALIZE", position - position.min(0.3).max(-0.3))
        grid = tree.add("GeometryNodeMeshCube", 1, 6, 6, 6)
        cube = _smooth(tree.add("GeometryNodeSetPosition", grid, Position=core + outward * _BEVEL))
        cube = low_poly.pick(cube, tree.add("GeometryNodeMeshCube")).store(life_edged=tree.value(1))
    with tree.frame("Sphere"):
        pitch = tree.math("SQRT", is_fcc + 1.0)
        rings = low_poly * -19 + 24
        sphere = _smooth(tree.add("GeometryNodeMeshUVSphere", rings * 2, rings, pitch / 2))
    with tree.frame("Rhombic dodecahedron"):
        # A cube whose face centres are pulled out to twice their distance.
        centre = tree.math("LENGTH", position) < 0.6
        spiked = tree.add("GeometryNodeSetPosition", tree.add("GeometryNodeMeshCube", 1, 3, 3, 3), centre, position * 2)
        dodecahedron = _scaled(tree.add("GeometryNodeConvexHull", spiked), (is_fcc + 1) / 2)
    with tree.frame("The user's object"):
        own = tree.add("GeometryNodeRealizeInstances", tree.add("GeometryNodeObjectInfo", custom)["Geometry"])
        box = tree.add("GeometryNodeBoundBox", own)
        sides = tree.add("ShaderNodeSeparateXYZ", box["Max"] - box["Min"])
        longest = sides.max(sides["Y"]).max(sides["Z"])
        centred = tree.add("GeometryNodeTransform", own, Translation=(box["Min"] + box["Max"]) * -0.5)
        fitted = (longest > 0.0).pick(cube, _scaled(centred, pitch / longest))
    tree.output("Mesh", choice.pick(cube, sphere, dodecahedron, sphere, fitted, sphere))


@shared("Life3D Swatches")
def swatches(tree: Tree) -> None:
    """An instance of a mesh for each swatch. Solid mode takes colour from materials alone."""
    mesh = tree.input("Mesh", "Geometry")
    copies = [tree.add("GeometryNodeSetMaterial", mesh, Material=tree.input(name, "Material")) for name in SWATCHES]
    tree.output("Instances", tree.add("GeometryNodeGeometryToInstance", copies))


@shared("Life3D Swatched Mesh")
def swatched(tree: Tree) -> None:
    """A mesh, with the swatch of its tone on each face."""
    mesh, swatch = tree.input("Mesh", "Geometry"), tree.input("Swatch", "Int")
    stored = "GeometryNodeStoreNamedAttribute", mesh, None, "life_swatch", swatch
    mesh, swatch = tree.add(*stored, data_type="INT", domain="FACE"), tree.attribute("life_swatch", "INT")
    for number, name in enumerate(SWATCHES):
        mesh = tree.add("GeometryNodeSetMaterial", mesh, swatch.compare("EQUAL", number), tree.input(name, "Material"))
    tree.output("Mesh", mesh)
