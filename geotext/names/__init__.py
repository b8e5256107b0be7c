"""Neighbourhood names: the method of McKenzie et al. (2018), a better default, and footprints.

Start at `finding.find_gazetteer`, `export.names_table` or `estimator.NameFinder`.
"""
