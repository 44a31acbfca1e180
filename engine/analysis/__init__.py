"""What lives in a pattern or a run: objects, species, kinds and ancestry."""
