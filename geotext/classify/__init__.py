"""Classifying posts across cities: the semantic abstraction of Schulz, Guckelsberger and Janssen, and the default."""
