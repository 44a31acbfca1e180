"""A shader group for each look, which turns a colour into a surface."""

from collections.abc import Callable
from functools import cache, partial

from ....engine.film.looks import CLAY, CLAY_SHARE
from ....engine.film.palettes import linear
from ...blender.nodes import Socket, Tree, shared
from ...blender.nodes.builder import Value

_SHADER = "ShaderNodeTree"
_WHITE, _ASH = (1, 0.96, 0.88, 1), (0.02, 0.02, 0.025, 1)


def cell_attribute(tree: Tree, name: str) -> Socket:
    """Instances and real geometry hold their attributes apart; the one that is absent reads 0."""
    instanced, real = (
        tree.add("ShaderNodeAttribute", attribute_name=name, attribute_type=kind) for kind in ("INSTANCER", "GEOMETRY")
    )
    return tree.math("ADD", *(Socket(tree, found.node.outputs[2]) for found in (instanced, real)))


def blend(factor: Socket | float, first: Value, second: Value, mode: str = "MIX") -> Socket:
    tree = next(value.tree for value in (factor, first, second) if isinstance(value, Socket))
    return tree.add("ShaderNodeMix", factor, first, second, data_type="RGBA", blend_type=mode)


def body_colour(look: str, colour: Socket, attribute: Callable[[str], Socket]) -> Socket:
    """Paler while a cell is born or near a flash, and darker as it dies. Shaders and drafts both use this."""
    if look == "clay":
        vivid = blend(1.0, colour, colour, "MULTIPLY")
        colour = blend(attribute("life_newborn"), blend(CLAY_SHARE, colour, linear(CLAY)), vivid)
    glow = attribute("life_glow")
    whitest = 0.25 if look in ("print", "clay") else 0.8  # white would be lost there
    return blend(glow.remap(0, -1, 0, 0.85), blend(glow.remap(0, 1, 0, whitest), colour, _WHITE), _ASH)


def _colour_and_glow(tree: Tree, look: str) -> tuple[Socket, Socket]:
    """The glow is a strength of emission."""
    with tree.frame("Births, deaths and flashes"):
        attribute = cache(partial(cell_attribute, tree))
        colour = body_colour(look, tree.input("Colour", "Color"), attribute)
        glow = attribute("life_glow").max(0.0)
        return colour, glow * (glow * 1.6 + 0.6)


def _in_crevices(colour: Socket, depth: float) -> Socket:
    """Darker where other cells are near, whatever the run's scale."""
    tree = colour.tree
    with tree.frame("Crevices"):
        site = tree.add("ShaderNodeVectorTransform", (1.6, 0, 0), convert_from="OBJECT", convert_to="WORLD")
        open_sky = tree.add("ShaderNodeAmbientOcclusion", Distance=tree.math("LENGTH", site), samples=2)["AO"]
        return blend(open_sky.remap(1, 0, 0, depth), colour, (0, 0, 0, 1))


@shared("Life3D Studio", _SHADER, revision=2)
def studio(tree: Tree) -> None:
    """Satin, with dark crevices."""
    colour, glow = _colour_and_glow(tree, "studio")
    surface = tree.add(
        "ShaderNodeBsdfPrincipled",
        Base_Color=_in_crevices(colour, 0.75),
        Roughness=0.45,
        Emission_Color=colour,
        Emission_Strength=glow,
    )
    tree.output("Surface", surface)


@shared("Life3D Clay", _SHADER)
def clay(tree: Tree) -> None:
    """Matt and neutral, but for the newborn, which glow in their colour."""
    colour, glow = _colour_and_glow(tree, "clay")
    surface = tree.add(
        "ShaderNodeBsdfPrincipled",
        Base_Color=_in_crevices(colour, 0.7),
        Roughness=0.9,
        Specular_IOR_Level=0.1,
        Emission_Color=colour,
        Emission_Strength=glow + cell_attribute(tree, "life_newborn") * 0.4,
    )
    tree.output("Surface", surface)


def _outline(tree: Tree, edge: float, rim: float) -> Socket:
    """1 on a cube's edges from `edge` outward, and on any other shape's outline from `rim` outward."""
    with tree.frame("Edges and outline"):
        cube, realized = (
            cell_attribute(tree, "life_edged"),
            tree.add("ShaderNodeAttribute", attribute_name="life_local"),
        )
        is_instance = tree.math("LESS_THAN", tree.math("LENGTH", realized["Vector"]), 1e-4)
        place = realized["Vector"] + tree.add("ShaderNodeTexCoord")["Object"] * is_instance
        axes = tree.add("ShaderNodeSeparateXYZ", tree.math("ABSOLUTE", place))
        middle = axes.min(axes["Y"]).max(axes.max(axes["Y"]).min(axes["Z"]))
        facing = tree.add("ShaderNodeLayerWeight", 0.5)["Facing"].remap(rim, 0.85, curve="SMOOTHSTEP")
        return middle.remap(edge, 0.46, curve="SMOOTHSTEP") * cube + facing * (1 - cube)


@shared("Life3D Neon", _SHADER, revision=2)
def neon(tree: Tree) -> None:
    """A dim body whose edges and outline glow."""
    colour, glow = _colour_and_glow(tree, "neon")
    glow = _outline(tree, 0.39, 0.1) * 2.0 + glow * 2 + 0.14
    body = blend(0.85, colour, (0, 0, 0, 1))
    surface = tree.add(
        "ShaderNodeBsdfPrincipled", Base_Color=body, Roughness=0.25, Emission_Color=colour, Emission_Strength=glow
    )
    tree.output("Surface", surface)


@shared("Life3D Glass", _SHADER, revision=2)
def glass(tree: Tree) -> None:
    """Tinted glass that casts a tinted shadow, since real caustics would be all noise."""
    colour, glow = _colour_and_glow(tree, "glass")
    tint = blend(_outline(tree, 0.36, 0.3), blend(0.2, colour, (1, 1, 1, 1)), colour)
    body = tree.add(
        "ShaderNodeBsdfPrincipled",
        Base_Color=tint,
        Roughness=0.06,
        IOR=1.45,
        Transmission_Weight=0.92,
        Emission_Color=colour,
        Emission_Strength=glow + 0.06,
    )
    shadow = tree.add("ShaderNodeBsdfTransparent", blend(0.45, colour, (1, 1, 1, 1)))
    tree.output(
        "Surface", tree.add("ShaderNodeMixShader", tree.add("ShaderNodeLightPath")["Is Shadow Ray"], body, shadow)
    )


@shared("Life3D Print", _SHADER, revision=2)
def matt(tree: Tree) -> None:
    """Matt, with an inked edge."""
    colour, _ = _colour_and_glow(tree, "print")
    colour = blend(_outline(tree, 0.43, 0.55) * 0.7, colour, (0, 0, 0, 1))
    tree.output("Surface", tree.add("ShaderNodeBsdfDiffuse", colour))


FINISHES = {"studio": studio, "neon": neon, "glass": glass, "print": matt, "clay": clay}
