"""Which words, themes and names go with one of the user's own numbers, such as income or price."""

from collections.abc import Sequence
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.name_map import NameMap
from geotext.places.areas import members_of
from geotext.places.columns import numbers_of
from geotext.places.findings import discoveries
from geotext.places.strata import Strata
from geotext.places.themes import Theme, find_theme
from geotext.places.usage import MIN_TERM_AUTHORS, WORD_KIND
from geotext.significance import FALSE_DISCOVERY_RATE, q_values
from geotext.spatial.anonymity import KAnonymity, rounded
from geotext.spatial.blocked_test import blocked_test, compact_blocks
from geotext.spatial.space import Space

HIGHER, LOWER, NO_LINK = "higher", "lower", "no clear link"
MIN_AUTHORS = 100
_BLOCKS, _MIN_BLOCK = 128, 6
_MIN_USERS, _MIN_SHARE = 15, 0.005
_MIN_EDGE_AUTHORS = 40
_EDGE_RADII = 0.5  # how far beyond its outline a name's edge runs
_RINGS = 3
# Words, themes and names share the false-discovery rate, so that all three together stay within it.
_RATE_FOR_WORDS, _RATE_FOR_OTHERS = 0.6, 0.2
_MAX_UNPROVEN, _MIN_GAP = 6, 0.1  # the gap is between the square roots of the shares
_COLUMNS = ["term", "goes_with", "authors", "share_at_low", "share_at_high", "q_value", "score"]


@dataclass(frozen=True, eq=False)
class Association:
    """The result of `associate`, among so many `authors`. Values up to `low` are low, and those from `high` are high.

    Each table has a row per `term`, the strongest first: whether it `goes_with` higher or lower values, the `authors`
    who use it, its `share_at_low` and `share_at_high`, its `q_value`, and its z `score`. `words` has only findings,
    with their `variants`. `themes` and `names` have all that could be tested. A name's shares are of the authors around
    its edge who claim it, in the lower and the upper third of the values there. `unproven` has the single words
    whose shares differ most without being findings.
    """

    authors: int
    low: float
    high: float
    words: pd.DataFrame
    themes: pd.DataFrame
    names: pd.DataFrame
    unproven: pd.DataFrame

    def table(self) -> pd.DataFrame:
        """Return the three tables as one, with each row's `kind`."""
        kinds = {"word": self.words, "theme": self.themes, "name": self.names}
        joined = pd.concat([table.assign(kind=kind) for kind, table in kinds.items()], ignore_index=True)
        return joined[["kind", *_COLUMNS, "variants"]].fillna({"variants": ""})


def polygon_values(space: Space, polygons: gpd.GeoDataFrame, column: str) -> Floats:
    """Return, for each document, a column's value in the smallest polygon around it that has one."""
    numbers = numbers_of(polygons[column], column)
    usable = np.flatnonzero(np.isfinite(numbers) & (shapely.area(polygons.geometry.to_numpy()) > 0))
    shapes = np.array([space.project_shape(shape) for shape in polygons.geometry.iloc[usable]], object)
    members, values = members_of(space, shapes), np.full(len(space), np.nan)
    for row in np.argsort(-shapely.area(shapes), kind="stable"):
        values[members.indices[members.indptr[row] : members.indptr[row + 1]]] = numbers[usable[row]]
    return values


def associate(
    strata: Strata,
    values: Floats,
    *,
    themes: Sequence[Theme] = (),
    names: tuple[Gazetteer, NameMap] | None = None,
    anonymity: KAnonymity | None = None,
) -> Association:
    """Return what goes with a number, by `blocked_test` on its ranks. This is association, and not cause.

    Each author counts once, by their fullest text. The false-discovery rate is held to 5% over all three tables.

    Parameters
    ----------
    strata
        The corpus's terms and authors.
    values
        A number for each document, or NaN.
    themes
        Themes to test beside the words.
    names
        The found names and their map, to test whether each is claimed more at one edge.
    anonymity
        If given, no term or share is returned that rests on too few authors or positions.
    """
    usage = strata.usage
    documents = _one_each(strata, np.flatnonzero(np.isfinite(values)))
    if len(documents) < MIN_AUTHORS:
        raise UnsuitableCorpusError(f"This takes {MIN_AUTHORS} authors who have a value in that column.")
    if not np.ptp(values[documents]):
        raise InputError("That column has the same value for everyone, so nothing can go with it.")
    sample = _Sample(strata, documents, values[documents], strata.rows(np.arange(len(documents)), documents).stratum)
    marks = usage.matrix[documents]
    users = np.bincount(marks.indices, minlength=marks.shape[1])
    is_tested = (users >= max(_MIN_USERS, _MIN_SHARE * len(documents))) & (usage.terms["kind"] == WORD_KIND)
    tested = sample.test(marks[:, np.flatnonzero(is_tested)], anonymity).assign(column=np.flatnonzero(is_tested))
    tested = tested.join(usage.terms, on="column")
    by_term = marks.T.tocsr()

    def authors_of(_: str, column: int) -> set[int]:
        return set(by_term.indices[by_term.indptr[column] : by_term.indptr[column + 1]].tolist())

    agreeing = tested[(tested["goes_with"] != NO_LINK) & tested["authors"].notna()]
    words = discoveries(agreeing, round(len(tested) / _RATE_FOR_WORDS), ["goes_with"], authors_of)
    words = _strongest_first(words)[[*_COLUMNS, "variants"]]

    used = np.array([find_theme(usage.tagged, theme).use[documents] for theme in themes], bool)
    by_theme = sample.test(sparse.csr_array(used.reshape(len(themes), len(documents)).T), anonymity)
    by_theme = _with_verdicts(by_theme.assign(term=pd.array([theme.name for theme in themes], "str")))
    by_name = _with_verdicts(_edges(strata, values, names, anonymity)) if names else by_theme[:0]
    low, high = thirds(sample.values) if anonymity is None else rounded(np.array(thirds(sample.values))).tolist()
    return Association(len(documents), low, high, words, by_theme, by_name, _unproven(tested, words))


def _unproven(tested: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    found = set(" ".join(words["term"]).split())
    others = tested[(tested["words"] == 1) & ~tested["term"].isin(found)]
    gap = np.sqrt(others["share_at_high"]) - np.sqrt(others["share_at_low"])
    rows = [*gap[gap > _MIN_GAP].nlargest(_MAX_UNPROVEN).index, *gap[gap < -_MIN_GAP].nsmallest(_MAX_UNPROVEN).index]
    return others.loc[rows, _COLUMNS[:5]].assign(goes_with=NO_LINK).reset_index(drop=True)


def thirds(values: Floats) -> tuple[float, float]:
    """Return the top of the lowest third of some values and the bottom of the highest, which always differ.

    >>> thirds(np.array([0.0, 1, 1, 1, 1, 1]))
    (0.0, 1.0)
    """
    low, high = np.quantile(values, [1 / 3, 2 / 3], method="lower")
    if low < high:
        return float(low), float(high)
    below, above = values[values < low], values[values > low]
    return (float(below.max()), float(low)) if len(below) > len(above) else (float(low), float(above.min()))


@dataclass(frozen=True, eq=False)
class _Sample:
    """One document for each of some authors, with its value and its stratum."""

    strata: Strata
    documents: Ints
    values: Floats
    stratum: Ints

    def test(self, marks: sparse.csr_array, anonymity: KAnonymity | None) -> pd.DataFrame:
        """Return a row for each column of marks. It goes with a side only if the plain shares say so too."""
        points = self.strata.usage.tagged.indexed.space.points[self.documents]
        block = compact_blocks(points, max(_MIN_BLOCK, -(-len(points) // _BLOCKS)))
        z, p = blocked_test(marks, pd.Series(self.values).rank(pct=True).to_numpy(), block, self.stratum)
        low, high = thirds(self.values)
        sides = {"share_at_low": self.values <= low, "share_at_high": self.values >= high}
        table = pd.DataFrame({name: side.astype(int) @ marks / side.sum() for name, side in sides.items()})
        agrees = np.sign(table["share_at_high"] - table["share_at_low"]) * z > 0
        table["goes_with"] = np.select([~agrees, z > 0], [NO_LINK, HIGHER], LOWER)
        table["authors"] = pd.array(np.bincount(marks.indices, minlength=len(table)), "Int64")
        if anonymity is not None:
            used = marks.tocoo()

            def are_safe(side: Bools) -> Bools:
                own = side[used.row]
                return anonymity.safe_groups(used.col[own], self.documents[used.row[own]], len(table))

            for name, side in (sides | {"authors": np.ones(len(points), bool)}).items():
                table[name] = table[name].where(are_safe(side))
        return table.assign(score=z, p_value=p)


def _one_each(strata: Strata, documents: Ints) -> Ints:
    """Return, for each author of some documents, the one that has the most terms."""
    usage = strata.usage
    xy = usage.tagged.indexed.space.xy[documents]
    fullest_first = documents[np.lexsort((*xy.T, -np.diff(usage.matrix.indptr)[documents]))]
    return np.asarray(fullest_first[~pd.Series(usage.tagged.author_ids[fullest_first]).duplicated()])


def _edges(
    strata: Strata, values: Floats, names: tuple[Gazetteer, NameMap], anonymity: KAnonymity | None
) -> pd.DataFrame:
    """Test each name's claims among the authors between its core and a little beyond its outline.

    They are compared only with others about as far out, since claims fall off with distance whatever the values.
    """
    gazetteer, name_map = names
    space, areas, rows = gazetteer.indexed.space, name_map.areas, []
    for name, term, outer, core in zip(areas.index, areas["term"], areas["outer"], areas["core"], strict=True):
        edge = outer.buffer(_EDGE_RADII * np.sqrt(outer.area / np.pi)) - core
        documents = members_of(space, np.array([edge], object)).indices
        documents = _one_each(strata, documents[np.isfinite(values[documents])])
        used, claim = gazetteer.claims_of(name)
        claims = np.isin(documents, used[claim >= CLAIM_THRESHOLD])
        if len(documents) < _MIN_EDGE_AUTHORS or claims.sum() < MIN_TERM_AUTHORS or not np.ptp(values[documents]):
            continue
        centre = core if core.area else outer.centroid
        distance_m = shapely.distance(centre.simplify(np.sqrt(outer.area) / 30), shapely.points(space.xy[documents]))
        ring = np.searchsorted(np.quantile(distance_m, np.arange(1, _RINGS) / _RINGS), distance_m)
        sample = _Sample(strata, documents, values[documents], ring)
        rows.append(sample.test(sparse.csr_array(claims[:, None]), anonymity).assign(term=term))
    return pd.concat(rows, ignore_index=True) if rows else pd.DataFrame(columns=[*_COLUMNS, "p_value"])


def _with_verdicts(tested: pd.DataFrame) -> pd.DataFrame:
    tested = tested.assign(q_value=q_values(tested["p_value"].to_numpy(float), round(len(tested) / _RATE_FOR_OTHERS)))
    tested["goes_with"] = tested["goes_with"].where(tested["q_value"] <= FALSE_DISCOVERY_RATE, NO_LINK)
    return _strongest_first(tested[tested["authors"].notna()])[_COLUMNS]


def _strongest_first(table: pd.DataFrame) -> pd.DataFrame:
    order = np.lexsort((-(table["score"].to_numpy(float) ** 2), table["goes_with"] == NO_LINK))
    return table.iloc[order].reset_index(drop=True)
