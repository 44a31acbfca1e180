"""Several shots in one film: a scene whose sequencer plays other scenes, with title cards and cross-fades."""
