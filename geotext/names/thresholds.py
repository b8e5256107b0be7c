"""The scores from which a candidate is treated as a name, for one purpose or another."""

MIN_PLAUSIBLE_SCORE = 0.03  # below this, fewer than one candidate in twenty is a name
MIN_MAP_SCORE = 0.25  # from this a name is put on the map, and its mentions teach the model of claims
MIN_LIKELY_SCORE = 0.5  # from this it is more likely a neighbourhood than not, and is shown on other maps to steer by
