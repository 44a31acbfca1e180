"""A shader group for each look, which turns a colour into a surface."""

from ...blender.nodes import Socket, Tree, shared
from ...blender.nodes.builder import Value

_SHADER = "ShaderNodeTree"


def cell_attribute(tree: Tree, name: str) -> Socket:
    """Instances and real geometry hold their attributes apart; the one that is absent reads 0."""
    instanced, real = (
        tree.add("ShaderNodeAttribute", attribute_name=name, attribute_type=kind) for kind in ("INSTANCER", "GEOMETRY")
    )
    return tree.math("ADD", *(Socket(tree, found.node.outputs[2]) for found in (instanced, real)))


def blend(factor: Socket | float, first: Value, second: Value, mode: str = "MIX") -> Socket:
    tree = next(value.tree for value in (factor, first, second) if isinstance(value, Socket))
    return tree.add("ShaderNodeMix", factor, first, second, data_type="RGBA", blend_type=mode)


@shared("Life3D Studio", _SHADER)
def studio(tree: Tree) -> None:
    """Satin plastic, with enough glow to keep its colour in the shade."""
    colour = tree.input("Colour", "Color")
    surface = tree.add(
        "ShaderNodeBsdfPrincipled", Base_Color=colour, Roughness=0.34, Emission_Color=colour, Emission_Strength=0.07
    )
    tree.output("Surface", surface)


def _outline(tree: Tree, edge: float, rim: float) -> Socket:
    """1 on a cube's edges from `edge` outward, and on any other shape's outline from `rim` outward."""
    with tree.frame("Edges and outline"):
        cube = cell_attribute(tree, "life_edged")
        axes = tree.add("ShaderNodeSeparateXYZ", tree.math("ABSOLUTE", tree.add("ShaderNodeTexCoord")["Object"]))
        middle = axes.min(axes["Y"]).max(axes.max(axes["Y"]).min(axes["Z"]))
        facing = tree.add("ShaderNodeLayerWeight", 0.5)["Facing"].remap(rim, 0.85, curve="SMOOTHSTEP")
        return middle.remap(edge, 0.46, curve="SMOOTHSTEP") * cube + facing * (1 - cube)


@shared("Life3D Neon", _SHADER)
def neon(tree: Tree) -> None:
    """A dim body whose edges and outline glow."""
    colour = tree.input("Colour", "Color")
    glow = _outline(tree, 0.39, 0.1) * 2.0 + 0.14
    body = blend(0.85, colour, (0, 0, 0, 1))
    surface = tree.add(
        "ShaderNodeBsdfPrincipled", Base_Color=body, Roughness=0.25, Emission_Color=colour, Emission_Strength=glow
    )
    tree.output("Surface", surface)


@shared("Life3D Glass", _SHADER)
def glass(tree: Tree) -> None:
    """Tinted glass that casts a tinted shadow, since real caustics would be all noise."""
    colour = tree.input("Colour", "Color")
    tint = blend(_outline(tree, 0.36, 0.3), blend(0.2, colour, (1, 1, 1, 1)), colour)
    body = tree.add(
        "ShaderNodeBsdfPrincipled",
        Base_Color=tint,
        Roughness=0.06,
        IOR=1.45,
        Transmission_Weight=0.92,
        Emission_Color=colour,
        Emission_Strength=0.06,
    )
    shadow = tree.add("ShaderNodeBsdfTransparent", blend(0.45, colour, (1, 1, 1, 1)))
    tree.output(
        "Surface", tree.add("ShaderNodeMixShader", tree.add("ShaderNodeLightPath")["Is Shadow Ray"], body, shadow)
    )


@shared("Life3D Print", _SHADER)
def matt(tree: Tree) -> None:
    """Matt, with an inked edge."""
    colour = blend(_outline(tree, 0.43, 0.55) * 0.7, tree.input("Colour", "Color"), (0, 0, 0, 1))
    tree.output("Surface", tree.add("ShaderNodeBsdfDiffuse", colour))


FINISHES = {"studio": studio, "neon": neon, "glass": glass, "print": matt}
