"""The conventional levels of the statistical tests that no paper or method sets for itself."""

SIGNIFICANCE_LEVEL = 0.05
FALSE_DISCOVERY_RATE = 0.05
