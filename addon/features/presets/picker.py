"""`WindowManager.life3d`: the shelf and preset chosen in the sidebar. They are no part of the user's file."""

from collections.abc import Sequence

from bpy.props import EnumProperty, StringProperty
from bpy.types import WindowManager

from ....engine.library import index
from ....engine.library.index import Summary
from ...blender.settings import Settings
from ...ui.properties import MenuItem, keep_alive
from . import catalogue
from .catalogue import START_HERE, Shelf


def chosen_shelf(picker: "Picker") -> Shelf:
    """What a search found, until a group or rule is chosen again."""
    if picker.words and (found := catalogue.search(picker.words)).presets:
        return found
    return _last_shelf(picker)


def _last_shelf(picker: "Picker") -> Shelf:
    if picker.shelf_key != START_HERE and (shelf := catalogue.shelves().get(picker.shelf_key)):
        return shelf
    return catalogue.start_here()


def chosen_preset(picker: "Picker") -> Summary:
    """One of the user's may have been deleted since it was chosen."""
    return catalogue.summary(picker.preset) or chosen_shelf(picker).presets[0]


def choose(picker: "Picker", name: str) -> None:
    """The shelf stays if it has this preset, and else becomes the first that has."""
    picker.preset = name
    if (preset := catalogue.summary(name)) not in chosen_shelf(picker).presets:
        picker.words = ""
        picker.shelf_key = next(key for key, shelf in catalogue.shelves().items() if preset in shelf.presets)


def _shelf_items(_picker: object, _context: object) -> Sequence[MenuItem]:
    return keep_alive("shelves", [(key, shelf.title, shelf.about) for key, shelf in catalogue.shelves().items()])


def _shelf_number(picker: "Picker") -> int:
    return list(catalogue.shelves()).index(_last_shelf(picker).key)


def _choose_shelf(picker: "Picker", number: int) -> None:
    shelf = list(catalogue.shelves().values())[number]
    picker.shelf_key, picker.words = shelf.key, ""
    if catalogue.summary(picker.preset) not in shelf.presets:
        picker.preset = shelf.presets[0].name


class Picker(Settings):
    OWNER = WindowManager

    preset: StringProperty(name="Preset", description="The name of the one that is picked", default=index.START_HERE[0])
    shelf: EnumProperty(
        name="Show", description="The presets to choose from", items=_shelf_items, get=_shelf_number, set=_choose_shelf
    )
    shelf_key: StringProperty(default=START_HERE, options={"HIDDEN"}, description="The group or rule that is shown")
    words: StringProperty(options={"HIDDEN"}, description="What was searched for, while the results are shown")


CLASSES = (Picker,)
