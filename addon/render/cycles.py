"""Puts Cycles on a device. It changes the preferences, so it runs only in a worker, which never saves them."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Scene

from ..blender import compat
from ..blender.context import current_context
from . import devices
from .devices import Device


def find_cards() -> list[Device]:
    preferences = _preferences()
    return devices.choose(
        built_in=[item[0] for item in preferences.get_device_types(bpy.context)],
        preferred=preferences.compute_device_type,
        unticked=[entry.id for entry in preferences.devices if not entry.use],
        find=lambda backend: [Device(*row[:3]) for row in preferences.get_device_list(backend)],
    )


def needs_cpu(scene: Scene) -> bool:
    """Most cards cannot run Open Shading Language, so there the scene's own choice stands."""
    settings: Any = scene.cycles
    return bool(settings.shading_system and settings.device == "CPU")


def use(cards: Sequence[Device]) -> None:
    """Render and denoise every scene on these cards, or with none on the CPU. A scene can show others."""
    preferences, ids = _preferences(), {card.id for card in cards}
    preferences.compute_device_type = backend = cards[0].backend if cards else "NONE"
    for entry in preferences.devices:
        if entry.type != "CPU":  # the user may have asked the CPU to help
            entry.use = entry.id in ids
    for scene in bpy.data.scenes:
        settings: Any = scene.cycles
        settings.device = "GPU" if cards and not needs_cpu(scene) else "CPU"
        settings.denoising_use_gpu = bool(cards) and preferences.has_oidn_gpu_devices()
        if backend != "OPTIX" or settings.denoiser != "OPTIX":
            _use_open_image_denoise(settings)
        scene.render.compositor_device = "CPU"  # the other needs OpenGL, which Cycles does not


def _use_open_image_denoise(settings: Any) -> None:
    if compat.has_denoiser():
        settings.denoiser = "OPENIMAGEDENOISE"
    else:
        settings.use_denoising = False


def _preferences() -> Any:
    context = current_context()
    return context.preferences.addons["cycles"].preferences
