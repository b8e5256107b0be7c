"""Published lists of names, and which phrases match them (McKenzie et al., sections 3.2 and 4.2)."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.corpus import areas
from geotext.corpus.model import Corpus
from geotext.errors import UnsuitableCorpusError
from geotext.names.spelling import lexicon, string_similarity
from geotext.text.normalisation import fold
from geotext.text.stream import keys

_JOINED = r"\s*(?:,|/| - |–|—)\s*"
_COMPOUND = re.compile(rf"[-‐+&;()]|\s(?:{'|'.join(sorted(lexicon.CONTEXT['conjunction']))})\s")
_MOST_PIECES = 8
# These belong to the piece that follows, as in Mid-Beacon Hill and Saint-Henri.
_PREFIXES = {"saint", "sainte", "st", "ste"}.union(*(lexicon.CONTEXT[cue] for cue in ("qualifier", "article", "link")))


def polygon_lists(corpus: Corpus) -> list[str]:
    """Return the titles of the corpus's name lists that have polygons."""
    return [title for title, names in corpus.references.items() if names.geom_type.str.contains("Polygon").any()]


def named_areas(corpus: Corpus) -> dict[str, shapely.Geometry]:
    """Return every polygon of the corpus's name lists, in degrees, under the label "name (title of the list)"."""
    return {
        f"{name} ({title})": shape
        for title in polygon_lists(corpus)
        for name, shape in areas.by_name(corpus.references[title]).itertuples(index=False)
    }


def entries(names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """A list with a row per name, under its entry's index: `name`, `key`, canonical `form`, and if it is `shared`."""
    parts = names[["name", "geometry"]].assign(name=names["name"].str.split(_JOINED, regex=True))
    parts = parts.assign(shared=parts["name"].str.len() > 1)
    parts = gpd.GeoDataFrame(pd.DataFrame(parts).explode("name").astype({"name": "str"}))
    parts["name"] = parts["name"].mask(
        parts["name"].str.isupper() & (parts["name"].str.len() > 4), parts["name"].str.title()
    )
    parts["key"] = pd.array(keys(parts["name"].tolist()), dtype="str")
    parts = parts[parts["key"].str.len() > 1]
    return parts.assign(form=parts["key"].map(lexicon.canonical))


def components(names: pd.Series) -> pd.DataFrame:
    """The phrases that compound names are made of, each as a `key` and `form` under its name's index.

    Au-Haidhausen gives Au and Haidhausen. Whether a piece is a name, as those of Ville-Marie are not, is for the
    texts to show. A piece such as West never is.
    """
    runs = {}
    for row, name in enumerate(names):
        pieces = [piece for piece in _COMPOUND.split(name) if piece.strip()]
        spans = combinations(range(min(len(pieces), _MOST_PIECES) + 1), 2)
        bound = {at for at, piece in enumerate(pieces, 1) if at < len(pieces) and fold(piece.strip()) in _PREFIXES}
        runs[row] = [" ".join(pieces[a:b]) for a, b in spans if b - a < len(pieces) and not bound & {a, b}]
    phrases = pd.Series(runs, dtype=object).explode().dropna()
    table = pd.DataFrame({"key": pd.array(keys(phrases.tolist()), dtype="str")}, names.index[phrases.index.astype(int)])
    table = table[np.array([not is_ordinary(key) for key in table["key"]], bool)]
    return table.assign(form=table["key"].map(lexicon.canonical))


def is_ordinary(key: str) -> bool:
    """Whether a phrase has only words such as West, Hill and District, which name no place by themselves."""
    return (
        set(string_similarity.core(key))
        <= string_similarity.QUALIFIERS | string_similarity.GENERIC | string_similarity.HEADS
    )


def combine(lists: Mapping[str, gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    """A row per distinct name: `name`, `key`, how many `sources` have it, and whether a majority do (`common`).

    An entry that joins several names counts for each. A name's geometry is the best that any source gives: its own
    polygons, else a shared one, else a point.
    """
    if not lists:
        raise UnsuitableCorpusError(
            "This needs a list of neighbourhood names. Add one on the Load page, or with --reference."
        )
    every = pd.concat([entries(names).assign(source=title) for title, names in lists.items()], ignore_index=True)
    sources = every.groupby("form")["source"].nunique()
    every = every.assign(bare=every.geometry.isna(), flat=~every.geom_type.isin(["Polygon", "MultiPolygon"]))
    best = every.sort_values(["bare", "flat", "shared"], kind="stable").drop_duplicates("form")
    namesakes = every[~every["flat"]].merge(best[["form", "source", "shared"]])
    united = namesakes[namesakes["form"].duplicated(keep=False)].dissolve("form").geometry
    best["geometry"] = [united.get(form, shape) for form, shape in zip(best["form"], best.geometry, strict=True)]
    best = best.assign(sources=best["form"].map(sources))
    best = best.assign(common=best["sources"] > len(lists) / 2).sort_values("key", ignore_index=True)
    return best[["name", "key", "form", "sources", "common", "geometry"]]


def match(terms: pd.DataFrame, names: pd.DataFrame, *, containing: bool) -> np.ndarray:
    """For each term (`key`, `documents`), the row of `names` that it spells, or -1.

    Abbreviations and misspellings match, and so does a name without its generic word ("Dupont") where most uses of
    it are of the whole name. With `containing`, so do phrases around any of these, such as "to Dupont".
    """
    cores = [string_similarity.core(key) for key in terms["key"]]
    documents: dict[tuple[str, ...], int] = defaultdict(int)
    for words, count in zip(cores, terms["documents"], strict=True):
        documents[words] = max(documents[words], count)
    listed = [string_similarity.core(key) for key in names["key"]]
    spellings = {"".join(words): row for row, words in enumerate(listed)}
    by_initial = defaultdict(list)
    for row, words in enumerate(listed):
        by_initial[words[0][0]].append(row)
        if (
            len(words) > 1
            and words[-1] in string_similarity.GENERIC
            and 2 * documents[words] >= documents[words[:-1]] > 0
        ):
            spellings.setdefault("".join(words[:-1]), row)
    for words in set(cores):
        for row in by_initial[words[0][0]]:
            full = listed[row]
            # A slip is rarer than the name, and a short word is too easily some other word.
            slip = (
                len("".join(words)) > 7
                and documents[words] <= documents[full]
                and string_similarity.misspelt(words, full, most=1)
            )
            if slip or (
                len(words) == len(full) > 1 and words[-1] == full[-1] and string_similarity.abbreviates(words, full)
            ):
                spellings.setdefault("".join(words), row)
    found = np.full(len(cores), -1)
    for term, words in enumerate(cores):
        sizes = range(len(words), 0, -1) if containing else [len(words)]
        parts = ("".join(words[start : start + size]) for size in sizes for start in range(len(words) - size + 1))
        found[term] = next((spellings[part] for part in parts if part in spellings), -1)
    return found
