"""A run as it is shown: its table of cells, its pace, its looks and its camera moves. None of it needs Blender."""
