"""Reading and arranging the sequencer's strips."""

from collections.abc import Iterator
from itertools import count

from bpy.types import Scene

from . import compat
from .compat import Strip


def top_level(scene: Scene) -> list[Strip]:
    """In order of time. Unlike `compat.strips`, it leaves a scene without a sequencer as it is."""
    found = compat.strips_in(scene.sequence_editor) if scene.sequence_editor else ()
    return sorted(found, key=lambda strip: (frames(strip).start, strip.channel))


def playing(scene: Scene) -> Iterator[Strip]:
    """Those that are not muted, also within meta strips."""
    return _playing_in(scene.sequence_editor) if scene.sequence_editor else iter(())


def _playing_in(holder: Strip) -> Iterator[Strip]:
    for strip in compat.strips_in(holder):
        if not strip.mute and not holder.channels[strip.channel].mute:
            yield strip
            if strip.type == "META":
                yield from _playing_in(strip)


def is_edit(scene: Scene) -> bool:
    """Whether Blender renders its strips, and not what its camera sees."""
    return scene.render.use_sequencer and any(strip.type != "SOUND" for strip in playing(scene))


def inputs(strip: Strip) -> list[Strip]:
    """Those that an effect works on. They decide its frames."""
    return [getattr(strip, f"input_{number + 1}") for number in range(getattr(strip, "input_count", 0))]


def frames(strip: Strip) -> range:
    return range(getattr(strip, compat.STRIP_START), getattr(strip, compat.STRIP_END))


def set_length(strip: Strip, length: int) -> None:
    setattr(strip, compat.STRIP_END, frames(strip).start + length)


def move(strip: Strip, by: int) -> None:
    """With its keyframes."""
    setattr(strip, compat.STRIP_ORIGIN, getattr(strip, compat.STRIP_ORIGIN) + by)


def reload(strip: Strip) -> None:
    """Make a scene strip read its scene's frame range again, which Blender does when it is trimmed."""
    trim = getattr(strip, compat.STRIP_TRIM)
    setattr(strip, compat.STRIP_TRIM, trim + 1)
    setattr(strip, compat.STRIP_TRIM, trim)


def free_channel(scene: Scene, span: range, above: int = 0) -> int:
    """The lowest that is empty during those frames, and not muted."""
    taken = {strip.channel for strip in top_level(scene) if overlap(frames(strip), span)}
    if editor := scene.sequence_editor:
        taken |= {number for number, channel in enumerate(editor.channels) if channel.mute}
    return next(channel for channel in count(above + 1) if channel not in taken)


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def pixels(scene: Scene) -> tuple[int, int]:
    """The size at which a scene renders, and so that of its strip before any scaling."""
    render = scene.render
    return (
        max(1, render.resolution_x * render.resolution_percentage // 100),
        max(1, render.resolution_y * render.resolution_percentage // 100),
    )


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base
