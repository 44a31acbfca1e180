"""What features share: the bases of operators and panels, the active run, and the state of the window."""
