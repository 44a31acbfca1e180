"""What Python the open file has, and whether its user lets that run."""

from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

import bpy
from _bpy import _driver_secure_code_test  # type: ignore[import-not-found]
from bpy.types import FCurve, Scene

from ..blender import compat
from ..blender.context import required

_NEEDS_TRUST = "int(frame).bit_length() * 0 + 1"  # harmless, but only a trusted file's driver may call a method


def trusted() -> bool:
    """Whether the file has scripts, and this Blender runs them. The preference does not say: a file can differ."""
    has_scripts = any(text.use_module for text in bpy.data.texts) or not all(
        _driver_secure_code_test(code, namespace=dict.fromkeys(variables)) for code, variables in _driver_expressions()
    )
    if not has_scripts:
        return False  # without a trial, whose failure makes Blender ask about scripts
    if (allowed := compat.scripts_allowed()) is not None:
        return allowed
    return not bpy.app.autoexec_fail and _runs_a_script()


def driver_names() -> set[str]:
    """The functions and values that the drivers take from Blender's namespace, to which scripts can add."""
    used = {name for code, variables in _driver_expressions() for name in code.co_names if name not in variables}
    return used.intersection(bpy.app.driver_namespace) - {"frame", "self", "depsgraph"}


def _driver_expressions() -> Iterator[tuple[CodeType, list[str]]]:
    for curve in (curve for block in _animated() for curve in block.animation_data.drivers):
        driver = curve.driver
        if driver.type == "SCRIPTED" and not driver.is_simple_expression and not curve.mute:
            with suppress(SyntaxError):
                yield compile(driver.expression, "driver", "eval"), ["frame", *driver.variables.keys()]


def _animated() -> Iterator[Any]:
    for kind in bpy.data.bl_rna.properties:
        for block in getattr(bpy.data, kind.identifier) if kind.type == "COLLECTION" else ():
            for part in (block, getattr(block, "node_tree", None)):
                if block.users and getattr(part, "animation_data", None):
                    yield part


def _runs_a_script() -> bool:
    """Before 5.3, Blender tells only by running one."""
    scene: Scene = bpy.data.scenes.new("Trial")
    try:
        scene["ran"] = 0.0
        curve = scene.driver_add('["ran"]')
        assert isinstance(curve, FCurve)
        required(curve.driver).expression = _NEEDS_TRUST
        layer = scene.view_layers[0]
        layer.update()
        return bool(scene.evaluated_get(required(layer.depsgraph))["ran"])
    finally:
        bpy.data.scenes.remove(scene)
