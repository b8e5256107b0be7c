"""Whether portraits find what is there and nothing else, on real cities: python -m benchmarks.places [CITY...]

Each check changes a real corpus and describes it afresh, with the areas and the place names of the unchanged one.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks import real_data
from geotext.arrays import Floats
from geotext.corpus.texts import Texts
from geotext.names.finding import find_gazetteer
from geotext.names.mapping import name_map
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.places import areas, association, portraits
from geotext.places.proper_names import PlaceNames
from geotext.places.strata import Strata
from geotext.places.tagged import TaggedCorpus
from geotext.places.themes import Theme
from geotext.places.usage import count_usage
from geotext.text.indexed import IndexedCorpus

CITIES = ("washington-dc", "dublin", "munich", "medellin-ads", "new-york", "seattle", "stockholm", "berlin", "antwerp")
PLANTS, SHUFFLES, FIELDS = 20, 40, 40
_WORD = "zorblax"
_THEMES = (Theme.of("Quiet", "quiet, calm, tranquilo, ruhig"), Theme.of("Nightlife", "bars, nightlife, restaurantes"))


@dataclass(frozen=True, eq=False)
class City:
    indexed: IndexedCorpus
    names: PlaceNames
    chosen: areas.AreaSet

    def strata(self, texts: pd.DataFrame | None = None) -> Strata:
        indexed = self.indexed
        if texts is not None:
            indexed = IndexedCorpus.of(replace(indexed.corpus, texts=Texts.of(texts))).with_inferred_authors()
        return Strata(count_usage(TaggedCorpus.of(indexed), self.names))


def prepare(name: str) -> tuple[City, tuple[Gazetteer, name_map.NameMap]]:
    gazetteer = find_gazetteer(real_data.read(name))
    indexed, drawn = gazetteer.indexed, name_map.draw(gazetteer, MIN_MAP_SCORE)
    return City(indexed, PlaceNames.of(gazetteer.names), areas.from_name_map(indexed, drawn)), (gazetteer, drawn)


def planted(city: City, random: np.random.Generator) -> tuple[int, bool]:
    """An area's size, and whether a word of 35% of its authors and 2% of the others is in its top ten."""
    author_ids = city.indexed.author_ids
    each = [np.unique(author_ids[city.chosen.documents(row)]) for row in range(len(city.chosen))]
    row = random.choice([row for row, own in enumerate(each) if len(own) >= 20])
    others = np.setdiff1d(author_ids, each[row])
    users = [
        random.choice(own, round(share * len(own)), replace=False) for own, share in ((each[row], 0.35), (others, 0.02))
    ]
    texts = city.indexed.corpus.texts.frame()
    texts[texts.columns[-1]] += np.where(np.isin(author_ids, np.concatenate(users)), f" {_WORD}", "")
    words = portraits.describe(city.strata(texts), city.chosen).words
    return len(each[row]), _WORD in words.loc[words["area"] == city.chosen.table["area"][row], "term"].head(10).tolist()


def shuffled(city: City, random: np.random.Generator) -> bool:
    """Whether anything is found once each author's positions have the texts of another author."""
    author_ids = city.indexed.author_ids
    by_author, sizes = np.argsort(author_ids, kind="stable"), np.bincount(author_ids)
    donor = random.permutation(len(sizes))[author_ids]
    turn = pd.Series(author_ids).groupby(author_ids).cumcount().to_numpy() % sizes[donor]
    texts = city.indexed.corpus.texts.rows(by_author[(np.cumsum(sizes) - sizes)[donor] + turn])
    found = portraits.describe(city.strata(texts), city.chosen)
    return any(map(len, (found.words, found.less, found.landmarks, found.alike)))


def smooth_field(xy: Floats, scale_m: float, random: np.random.Generator) -> Floats:
    """A random surface, whose hills are from a tenth of the city's size to twice it."""
    waves = random.normal(size=(2, 60)) / (scale_m * 10 ** random.uniform(-1, 0.3))
    return np.asarray(np.cos(xy @ waves + random.uniform(0, 2 * np.pi, 60)).sum(axis=1))


def main() -> None:
    print("| corpus | planted words in the top ten | shuffles with a finding | smooth columns with a finding |")
    print("|---|---|---|---|")
    for name in sys.argv[1:] or CITIES:
        (city, names), random = prepare(name), np.random.default_rng(0)
        plants = [planted(city, random) for _ in range(PLANTS)]
        shuffles = sum(shuffled(city, random) for _ in range(SHUFFLES))
        strata, links = city.strata(), 0
        for _ in range(FIELDS):
            values = smooth_field(city.indexed.space.xy, city.indexed.space.scale_m, random)
            found = association.associate(strata, values, themes=_THEMES, names=names).table()
            links += (found["goes_with"] != association.NO_LINK).any()
        missed = [size for size, is_found in plants if not is_found]
        note = f" (missed with {', '.join(map(str, sorted(missed)))} authors)" if missed else ""
        print(
            f"| {name} | {PLANTS - len(missed)} of {PLANTS}{note} | {shuffles} of {SHUFFLES} | {links} of {FIELDS} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
