"""Ways to make and change a seed."""
