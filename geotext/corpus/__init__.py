"""The Corpus type, and reading files into it."""
