"""Registers every module of `properties`, `operators` and `panels`.

Each lists its `CLASSES`. It may name a group of settings as `ATTACHED = (owner, name, group)`,
and have its own `register` and `unregister` for anything else.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import bpy

from . import operators, panels, properties

_undo = ExitStack()


def register(command: Callable[[Sequence[str]], int]) -> None:
    modules = [
        import_module(f"{package.__name__}.{found.name}")
        for package in (properties, operators, panels)
        for found in iter_modules(package.__path__)
    ]
    classes = [cls for module in modules for cls in getattr(module, "CLASSES", ())]
    for cls in sorted(classes, key=lambda cls: hasattr(cls, "bl_parent_id")):  # a panel before its sub-panels
        bpy.utils.register_class(cls)
        _undo.callback(bpy.utils.unregister_class, cls)
    blender: Any = bpy  # its stubs say that these calls return nothing
    for module in modules:
        if hasattr(module, "ATTACHED"):
            owner, name, group = module.ATTACHED
            setattr(owner, name, blender.props.PointerProperty(type=group))
            _undo.callback(delattr, owner, name)
        if hasattr(module, "register"):
            module.register()
        if hasattr(module, "unregister"):
            _undo.callback(module.unregister)
    _undo.callback(bpy.utils.unregister_cli_command, blender.utils.register_cli_command("life3d", command))


def unregister() -> None:
    _undo.close()
