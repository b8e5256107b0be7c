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
from geotext.errors import UnsuitableCorpusError
from geotext.names.spelling import lexicon, string_similarity
from geotext.text.normalisation import fold
from geotext.text.stream import keys

NAME_SEPARATOR = r"\s*(?:,|/| - |–|—)\s*"
_PIECE_SEPARATOR = re.compile(rf"[-‐+&;()]|\s(?:{'|'.join(sorted(lexicon.CONTEXT['conjunction']))})\s")
_MAX_PIECES = 8
_ORDINARY_WORDS = string_similarity.QUALIFIERS | string_similarity.GENERIC | string_similarity.HEADS
# These belong to the piece that follows, as in Mid-Beacon Hill and Saint-Henri.
_PREFIXES = {"saint", "sainte", "st", "ste"}.union(*(lexicon.CONTEXT[cue] for cue in ("qualifier", "article", "link")))


def named_areas(lists: Mapping[str, gpd.GeoDataFrame]) -> dict[str, shapely.Geometry]:
    """Return every polygon of some name lists, in degrees, under the label "name (title of the list)"."""
    return {
        f"{name} ({title})": shape
        for title in areas.polygon_lists(lists)
        for name, shape in areas.dissolve_by_name(lists[title]).itertuples(index=False)
    }


def entries(names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return a row per name in a list, under the index of its entry, which may join several: "Shaw, Logan Circle".

    The columns are `name`, `geometry`, whether the entry is `shared` with other names, `key` and canonical `form`.
    """
    parts = names[["name", "geometry"]].assign(name=names["name"].str.split(NAME_SEPARATOR, regex=True))
    parts = parts.assign(shared=parts["name"].str.len() > 1)
    parts = gpd.GeoDataFrame(pd.DataFrame(parts).explode("name").astype({"name": "str"}))
    is_all_capitals = parts["name"].str.isupper() & (parts["name"].str.len() > 4)  # shorter ones may be acronyms
    parts["name"] = parts["name"].mask(is_all_capitals, parts["name"].str.title())
    parts["key"] = pd.array(keys(parts["name"].tolist()), dtype="str")
    parts = parts[parts["key"].str.len() > 1]
    return parts.assign(form=parts["key"].map(lexicon.canonical))


def components(names: pd.Series) -> pd.DataFrame:
    """Return the phrases that compound names are made of, each as a `key` and `form` under its name's index.

    Au-Haidhausen gives Au and Haidhausen. Whether a piece is a name, as those of Ville-Marie are not, is for the
    texts to show. A piece such as West never is.
    """
    phrases = pd.Series([_runs_of_pieces(name) for name in names], dtype=object).explode().dropna()
    table = pd.DataFrame({"key": pd.array(keys(phrases.tolist()), dtype="str")}, names.index[phrases.index.astype(int)])
    table = table[np.array([not is_ordinary(key) for key in table["key"]], bool)]
    return table.assign(form=table["key"].map(lexicon.canonical))


def _runs_of_pieces(name: str) -> list[str]:
    """Return every run of a compound name's pieces, short of the whole, that parts no prefix from its piece."""
    pieces = [piece for piece in _PIECE_SEPARATOR.split(name) if piece.strip()]
    after_prefix = {cut for cut, piece in enumerate(pieces[:-1], 1) if fold(piece.strip()) in _PREFIXES}
    cuts = [cut for cut in range(min(len(pieces), _MAX_PIECES) + 1) if cut not in after_prefix]
    return [" ".join(pieces[start:stop]) for start, stop in combinations(cuts, 2) if stop - start < len(pieces)]


def is_ordinary(key: str) -> bool:
    """Return whether a phrase has only words such as West, Hill and District, which name no place by themselves."""
    return set(string_similarity.core_words(key)) <= _ORDINARY_WORDS


def combine(lists: Mapping[str, gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    """Return a row per distinct name in some lists, such as a corpus's `references`.

    The columns are `name`, `key`, canonical `form`, how many `sources` have it, whether a majority do (`common`), and
    `geometry`. An entry that joins several names counts for each. A name's geometry is the best that any source gives:
    its own polygons, else a shared one, else a point.
    """
    if not lists:
        raise UnsuitableCorpusError(
            "This needs a list of neighbourhood names.", "Add one on the Load page, or with --reference."
        )
    all_entries = pd.concat([entries(names).assign(source=title) for title, names in lists.items()], ignore_index=True)
    sources = all_entries.groupby("form")["source"].nunique()
    all_entries = all_entries.assign(
        no_geometry=all_entries.geometry.isna(), not_polygon=~all_entries.geom_type.isin(["Polygon", "MultiPolygon"])
    )
    best = all_entries.sort_values(["no_geometry", "not_polygon", "shared"], kind="stable").drop_duplicates("form")
    namesakes = all_entries[~all_entries["not_polygon"]].merge(best[["form", "source", "shared"]])
    united = namesakes[namesakes["form"].duplicated(keep=False)].dissolve("form").geometry
    best["geometry"] = [united.get(form, shape) for form, shape in zip(best["form"], best.geometry, strict=True)]
    best = best.assign(sources=best["form"].map(sources))
    best = best.assign(common=best["sources"] > len(lists) / 2).sort_values("key", ignore_index=True)
    return best[["name", "key", "form", "sources", "common", "geometry"]]


def match(terms: pd.DataFrame, names: pd.DataFrame, *, containing: bool) -> np.ndarray:
    """Return for each term (`key`, `documents`) the row of `names` that it spells, or -1.

    Abbreviations and misspellings match, and so does a name without its generic word ("Dupont") where most uses of
    it are of the whole name. With `containing`, so do phrases around any of these, such as "to Dupont".
    """
    cores = [string_similarity.core_words(key) for key in terms["key"]]
    documents: dict[tuple[str, ...], int] = defaultdict(int)
    for words, count in zip(cores, terms["documents"], strict=True):
        documents[words] = max(documents[words], count)
    spellings = _accepted_spellings([string_similarity.core_words(key) for key in names["key"]], set(cores), documents)
    return np.array([_longest_match(words, spellings, containing=containing) for words in cores], int)


def _accepted_spellings(
    listed: list[tuple[str, ...]], terms: set[tuple[str, ...]], documents: Mapping[tuple[str, ...], int]
) -> dict[str, int]:
    """Return the row of the listed name for each spelling, without its spaces, that is taken to mean it."""
    spellings = {"".join(words): row for row, words in enumerate(listed)}
    by_initial = defaultdict(list)
    for row, words in enumerate(listed):
        by_initial[words[0][0]].append(row)
        ends_in_generic = len(words) > 1 and words[-1] in string_similarity.GENERIC
        if ends_in_generic and 2 * documents[words] >= documents[words[:-1]] > 0:
            spellings.setdefault("".join(words[:-1]), row)
    for words in terms:
        for row in by_initial[words[0][0]]:
            full = listed[row]
            # A typo is rarer than the name, and a short word is too easily some other word.
            is_typo = (
                len("".join(words)) > 7
                and documents[words] <= documents[full]
                and string_similarity.misspelt(words, full, max_edits=1)
            )
            is_abbreviation = (
                len(words) == len(full) > 1 and words[-1] == full[-1] and string_similarity.abbreviates(words, full)
            )
            if is_typo or is_abbreviation:
                spellings.setdefault("".join(words), row)
    return spellings


def _longest_match(words: tuple[str, ...], spellings: Mapping[str, int], *, containing: bool) -> int:
    if not containing:
        return spellings.get("".join(words), -1)
    for size in range(len(words), 0, -1):
        for start in range(len(words) - size + 1):
            part = "".join(words[start : start + size])
            if part in spellings:
                return spellings[part]
    return -1
