"""The Locate page."""
