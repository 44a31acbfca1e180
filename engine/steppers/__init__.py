"""Interchangeable ways to compute generations. `scheduler` picks among them."""
