"""A run: one mesh of cell lifetimes under a Geometry Nodes modifier, with its materials and keyframes."""

from .run import Run

__all__ = ["Run"]
