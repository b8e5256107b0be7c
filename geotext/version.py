"""The version of geotext."""

__version__ = "0.3.0"
