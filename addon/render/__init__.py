"""Films. A second Blender renders a saved copy of the scene, so the user's own is never changed."""
