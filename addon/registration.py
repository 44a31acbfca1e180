"""Registers every module under `features`, and the few below them that Blender must know of.

A module may list `CLASSES`, map names of `bpy.app.handlers` to functions in `HANDLERS`, and have its own `register`
and `unregister` for anything else.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib import import_module
from inspect import get_annotations
from pkgutil import walk_packages
from types import ModuleType
from typing import Any

import bpy

from . import features
from .blender.settings import Settings
from .run import settings as run_settings
from .run import storage
from .scene import settings as scene_settings
from .ui import state, tasks

_undo = ExitStack()


def register(command: Callable[[Sequence[str]], int]) -> None:
    found = walk_packages(features.__path__, f"{features.__name__}.")
    modules = [run_settings, scene_settings, storage, state, tasks, *(import_module(each.name) for each in found)]
    classes = [cls for module in modules for cls in getattr(module, "CLASSES", ())]
    others = [cls for cls in classes if not issubclass(cls, Settings)]
    for cls in sorted(others, key=lambda cls: hasattr(cls, "bl_parent_id")):  # a panel before its sub-panels
        _register_class(cls)
    _attach([cls for cls in classes if issubclass(cls, Settings)])
    for module in modules:
        _call_hooks(module)
    utils: Any = bpy.utils  # its stubs say that this call returns nothing
    _undo.callback(utils.unregister_cli_command, utils.register_cli_command("life3d", command))


def unregister() -> None:
    _undo.close()


def _register_class(cls: type) -> None:
    bpy.utils.register_class(cls)
    _undo.callback(bpy.utils.unregister_class, cls)


def _attach(classes: list[type[Settings]]) -> None:
    """Each place gets one group, with the properties of every class that names it."""
    by_place = defaultdict(list)
    for cls in classes:
        by_place[cls.OWNER, cls.ATTRIBUTE].append(cls)
    props: Any = bpy.props  # its stubs say that these calls return nothing
    for (owner, attribute), parts in by_place.items():
        names = Counter(name for part in parts for name in get_annotations(part))
        if clashes := [name for name, count in names.items() if count > 1]:
            raise TypeError(f"Two features declare {owner.__name__}.{attribute}.{clashes[0]}")
        group = type(f"{owner.__name__}_{attribute}", tuple(parts), {"__module__": __name__})
        _register_class(group)
        setattr(owner, attribute, props.PointerProperty(type=group))
        _undo.callback(delattr, owner, attribute)


def _call_hooks(module: ModuleType) -> None:
    for event, function in getattr(module, "HANDLERS", {}).items():
        handlers = getattr(bpy.app.handlers, event)
        handlers.append(bpy.app.handlers.persistent(function))
        _undo.callback(handlers.remove, function)
    if hasattr(module, "register"):
        module.register()
    if hasattr(module, "unregister"):
        _undo.callback(module.unregister)
