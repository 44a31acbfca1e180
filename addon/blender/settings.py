"""Settings that hang on a kind of datablock."""

from typing import ClassVar, Self

from bpy.types import ID, PropertyGroup


class Settings(PropertyGroup):
    """Properties at `OWNER.ATTRIBUTE`. Several classes may name the same place, and are merged there."""

    OWNER: ClassVar[type[ID]]
    ATTRIBUTE: ClassVar[str] = "life3d"

    @classmethod
    def of(cls, block: ID) -> Self:
        settings: Self = getattr(block, cls.ATTRIBUTE)
        return settings
