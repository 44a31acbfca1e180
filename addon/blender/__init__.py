"""What any add-on would need of Blender: versions, arrays, nodes, keyframes and ownership."""
