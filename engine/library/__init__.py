"""Scenarios from presets and files, and back to preset files."""
