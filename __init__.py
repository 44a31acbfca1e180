"""Life3D: the Game of Life in three dimensions, as a Python package and a Blender extension."""

from .version import VERSION

__version__ = VERSION


def register() -> None:
    """Called by Blender. The add-on is imported here so that the package works without bpy."""
    from . import cli
    from .addon import registration

    registration.register(cli.main)


def unregister() -> None:
    from .addon import registration

    registration.unregister()
