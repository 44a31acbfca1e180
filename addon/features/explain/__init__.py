"""Explaining a run: one cell, fates, phases side by side, the slicer and the exploded view."""
