"""Stored corpora, kept results and reviewers' decisions."""
