"""A benchmark is a function `bench_NAME()` that yields `Row`s, in any module here.

The first line of a module's docstring heads its rows in the table.
"""
