"""The example cities: invented islands, generated from a seed, whose planted truths serve the tests."""
