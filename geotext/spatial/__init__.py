"""Distances, Ripley's L, density and locality."""
