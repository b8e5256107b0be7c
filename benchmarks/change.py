"""Whether `geotext compare` finds what is planted in real cities, and nothing else: python -m benchmarks.change"""

from dataclasses import replace

import numpy as np
import pandas as pd

import geotext
from benchmarks import real_data
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts

# For each city: a name to replace, and one whose area gets a boom in listings.
PLANTS = {
    "washington-dc": ("Petworth", "Shaw"),
    "seattle": ("Fremont", "Ballard"),
    "boston": ("Dorchester", "Allston"),
    "new-york": ("Bushwick", "Astoria"),
}
NEW_NAME = "Quillmoor"


def halves(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    side = np.random.default_rng(seed).random(int(corpus.author_ids.max()) + 1)[corpus.author_ids] < 0.5
    return corpus.take(side), corpus.take(~side)


def renamed(corpus: Corpus, name: str) -> Corpus:
    return replace(corpus, texts=Texts.of(corpus.texts.frame().replace(f"(?i){name}", NEW_NAME, regex=True)))


def before_a_boom(corpus: Corpus, name: str) -> Corpus:
    """Without three in four of the hosts around a name, whatever they wrote: the later half has four times as many."""
    place = corpus.documents[["latitude", "longitude"]]
    centre = place[corpus.texts.frame()["name"].str.contains(name)].median()
    near = np.hypot(*((place - centre) * [111, 111 * np.cos(np.radians(centre["latitude"]))]).to_numpy().T) < 1
    return corpus.take(~near | (corpus.author_ids % 4 == 0))


def main() -> None:
    rows = []
    for city, (old, booming) in PLANTS.items():
        corpus = real_data.read(city).mapped()
        shares = [(geotext.compare(*halves(corpus, seed))["change"] != "none").mean() for seed in range(5)]
        first, second = halves(corpus, 0)
        renaming = geotext.compare(first, renamed(second, old)).set_index("term")["change"]
        boom = geotext.compare(before_a_boom(first, booming), second).set_index("term")["change"]
        rows.append(
            (
                city,
                np.mean(shares),
                max(shares),
                renaming.get(old),
                renaming.get(NEW_NAME),
                boom.get(booming),
                (boom != "none").sum(),
            )
        )
    columns = ["city", "halves_mean", "halves_worst", "old_name", "new_name", "booming_name", "changes_in_boom"]
    print(pd.DataFrame(rows, columns=columns).round(3).to_string(index=False))
    seattle = geotext.compare(real_data.read("seattle", "listings-2016.csv.gz"), real_data.read("seattle"))
    print(
        f"\nSeattle, 2016 to 2021: {seattle['change'].value_counts().to_dict()}, "
        f"{seattle['carried_over'].iloc[0]:.0%} carried over"
    )


if __name__ == "__main__":
    main()
