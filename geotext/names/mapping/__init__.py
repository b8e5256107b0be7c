"""Where names apply: the gazetteer, footprints, and the map of the whole city."""
