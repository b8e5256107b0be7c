"""Neighbourhood names: the method of McKenzie et al. (2018), a better default, and footprints."""
