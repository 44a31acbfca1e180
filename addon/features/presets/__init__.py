"""Picking, starting and saving presets."""
