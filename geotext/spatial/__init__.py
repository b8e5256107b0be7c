"""Projection and distances, kernel density, Ripley's L, Moran's I and other point-pattern statistics."""
