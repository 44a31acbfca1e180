"""A run's colours as a field of Geometry Nodes, for whatever cannot run its shaders: exports and drafts."""

from ....engine.analysis.kinds import Behaviour
from ....engine.film.palettes import BARRIER, linear
from ...blender.context import required
from ...blender.nodes import Socket, Tree
from .. import Run
from . import ramps, surface
from .finishes import blend


def ramp_colour(tree: Tree, run: Run) -> Socket:
    """What the run's surface hands to its finish."""

    def looked_up(tone: str) -> Socket:
        colour = tree.add("ShaderNodeValToRGB", tree.attribute(tone))
        ramps.copy(required(surface.ramp(run)), colour.node.color_ramp)
        return colour

    colour = blend(tree.attribute("life_fading"), looked_up("life_tone"), looked_up("life_earlier_tone"))
    return (tree.attribute("life_kind", "INT") < int(Behaviour.BARRIER)).pick(linear(BARRIER), colour)
