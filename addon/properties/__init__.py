"""Settings, on runs, scenes and the window manager."""
