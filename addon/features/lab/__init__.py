"""The Collision Lab."""
