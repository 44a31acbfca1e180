"""One file or folder a feature, with its settings, operators and panels. None imports another."""
