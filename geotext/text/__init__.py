"""Tokens, n-grams, phrase matching and excerpts, and the indexed corpus that joins them to positions."""
