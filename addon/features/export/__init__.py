"""A run as a mesh, a print, or an animation for other programs."""
