"""The Rule Editor, and random rules."""
