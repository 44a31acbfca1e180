"""Rendering a scene to a file."""
