"""Build with Gliders: words, objects and images, made by collisions."""
