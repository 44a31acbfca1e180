"""What to build with gliders, and how."""

from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Image, WindowManager

from ....engine.lab.construction import ORDERS
from ....engine.seeds.dots import PARTS_OF_A_SOLID
from ...blender.settings import Settings
from ...ui.properties import choice, rule_field

_SOURCES = {
    "text": "Typed words, in bold capitals",
    "object": "The selected objects: meshes, curves, or text in a font of yours",
    "image": "What is opaque in an image, or what differs from the colour of its border",
}


class BuildSettings(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_build"

    source: choice("From", "What to build", _SOURCES)
    text: StringProperty(name="Text", description="The words to build. \\n starts a new line", default="LIFE3D")
    then: StringProperty(name="Then", description="Other words, to take the place of the first. May be empty")
    part: choice("Build Its", "Which part of the objects to build", PARTS_OF_A_SOLID)
    image: PointerProperty(name="Image", description="The image to build", type=Image)
    across: IntProperty(
        name="Dots Across", description="Along the longest side. 0 chooses by the shape", min=0, max=128, soft_max=80
    )
    own_colours: BoolProperty(
        name="Own Colours", description="Colour the dots as the image, or the objects' materials", default=True
    )
    rule: rule_field("5766, 4555, or another rule under which two gliders make a small object", default="5766")
    order: choice("Order", "The order in which the dots are made", ORDERS)
    generations: IntProperty(
        name="Generations",
        description="How long building should take, if the gliders can be so quick. 0 chooses",
        min=0,
        max=5000,
        soft_max=400,
    )
    seed: IntProperty(name="Random Seed", description="Another number sends the gliders by other ways", min=0)
    erase: BoolProperty(name="Erase and Loop", description="More gliders then erase it all, and the film is a loop")


CLASSES = (BuildSettings,)
