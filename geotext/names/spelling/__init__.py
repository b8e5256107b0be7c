"""Cue words, string similarity, and the spellings of each name."""
