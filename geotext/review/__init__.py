"""Reviewers' decisions on names: the log, the queue, applying them, and retraining."""
