"""Operators: each checks, calls one action, and turns a `LifeError` into a report."""
