"""Life3D: the Game of Life in three dimensions, as a Python package and a Blender extension."""


def __getattr__(name: str) -> str:
    """`__version__` is read on first use, so that importing the package costs nothing."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .version import VERSION

    return VERSION


def register() -> None:
    """Called by Blender. The add-on is imported here so that the package works without bpy."""
    from . import cli
    from .addon import registration

    registration.register(cli.main)


def unregister() -> None:
    from .addon import registration

    registration.unregister()
