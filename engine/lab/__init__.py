"""Searches through many universes at once: collisions, soups and rules."""
