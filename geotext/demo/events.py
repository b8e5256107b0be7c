"""Plants words with known patterns in space and time among an island's listings."""

import numpy as np

from geotext.arrays import Bools, Floats, Ints

PLANTED = {
    "regatta": "recurring",
    "eclipse": "transient",
    "funfair": "moving",
    "oysterbeds": "permanent",
    "sunsets": "widespread",
}
REGATTA_DAYS = 182.6
_SENTENCES = {
    "regatta": "Come for the regatta.",
    "eclipse": "A fine spot to watch the eclipse.",
    "funfair": "The funfair is in town.",
    "oysterbeds": "Wade out to the oysterbeds.",
    "sunsets": "We get lovely sunsets.",
}


def sentences(xy: Floats, days: Ints, centres: Floats, seed: int) -> list[str]:
    """Return the sentences, if any, that each listing adds to its description, given its position and its day."""
    random = np.random.default_rng([seed, 1])

    def near(centre: Floats, reach_m: float = 950) -> Bools:
        return np.asarray(np.hypot(*(xy - centre).T) < reach_m)

    in_season = (days + 60) % REGATTA_DAYS < 70
    eclipse = np.abs(days - 450) < 35
    chances = {
        "regatta": np.where(in_season, 0.95 * near(centres[0], 1_250), 0.08),
        "eclipse": np.where(eclipse, 0.95 * near(centres[1], 1_400), 0.03),
        "funfair": 0.9 * near(centres[np.array([2, 1, 0, 7, 8])[days // 147]]),
        "oysterbeds": 0.6 * near(centres[2]),
        "sunsets": np.full(len(days), 0.08),
    }
    said = [np.where(random.random(len(days)) < chance, f" {_SENTENCES[word]}", "") for word, chance in chances.items()]
    return ["".join(parts) for parts in zip(*said, strict=True)]
