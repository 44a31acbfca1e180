"""The Blender side: engine results as objects, nodes, keys and films."""
