"""docs/reference/scripting.md has every operator with its true arguments, and names only settings that exist."""

import ast
import re
from pathlib import Path

import bpy
import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "reference" / "scripting.md").read_text("utf-8")
STATED = dict(re.findall(r"^\| `(\w+)\((.*?)\)` \|", PAGE, re.M))
FOR_BLENDER_ITSELF = {"rna_type", "filter_glob", "check_existing"}


def test_the_page_lists_the_operators():
    assert sorted(STATED) == sorted(dir(bpy.ops.life3d))


def test_the_arguments_and_their_defaults_are_true():
    for name, text in STATED.items():
        real = getattr(bpy.ops.life3d, name).get_rna_type().properties
        arguments = dict(argument.partition("=")[::2] for argument in text.split(", ") if argument)
        assert arguments.keys() == set(real.keys()) - FOR_BLENDER_ITSELF, name
        for argument, default in arguments.items():
            assert not default or real[argument].default == pytest.approx(ast.literal_eval(default)), (name, argument)


def test_each_word_among_the_settings_is_a_setting_or_a_choice_of_one():
    owners = {"object": bpy.types.Object, "scene": bpy.types.Scene, "window_manager": bpy.types.WindowManager}
    rows = re.findall(r"^\| (?:`(\w+)\.(life3d\w*)` )?\| [\w ]+ \| (.*) \|$", PAGE.partition("## Settings")[2], re.M)
    assert len(rows) > 10
    for owner, attribute, words in rows:
        if owner:  # or else it is that of the row above
            settings = owners[owner].bl_rna.properties[attribute].fixed_type.properties
        choices = {item.identifier for setting in settings if setting.type == "ENUM" for item in setting.enum_items}
        assert set(re.findall(r"`(\w+)`", words)) - {"text"} <= {*settings.keys(), *choices}, words
