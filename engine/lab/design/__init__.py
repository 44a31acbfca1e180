"""Objects made to order by a SAT solver: gliders, oscillators, and still lifes around a shape."""
