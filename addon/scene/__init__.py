"""A staged scene, with its camera, lights, guide and captions, and keeping it in step with its run."""
