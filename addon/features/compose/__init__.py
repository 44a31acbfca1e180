"""Rearranging a seed's parts by hand."""
