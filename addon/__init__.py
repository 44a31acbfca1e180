"""The Blender side: engine results as objects, nodes, keyframes and films."""
