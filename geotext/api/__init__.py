"""The functions that `geotext` itself exports: the commands, for Python."""
