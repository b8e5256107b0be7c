"""Tokens, n-grams and excerpts."""
