"""The Geometry Nodes modifier that turns a run's table into cells."""
