"""Words in time: the method of Han et al. (2016), and a default that can be trusted. Pure functions."""
