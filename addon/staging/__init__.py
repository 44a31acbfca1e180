"""A scene made for one run: camera, lights, backdrop, guides and captions."""
