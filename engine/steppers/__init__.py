"""Interchangeable ways to compute generations. `World` picks among them."""
