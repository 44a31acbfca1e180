"""Keeping our data whole as files open and objects come and go."""
