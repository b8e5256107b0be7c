"""A portrait of each area: what its authors say more and less often than comparable authors elsewhere."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely
from scipy import special

from geotext.arrays import Bools, Floats, Ints
from geotext.places.alike import most_alike
from geotext.places.areas import DRAWN, MIN_AREA_AUTHORS, AreaSet
from geotext.places.exact_test import TermTests, compare_use
from geotext.places.findings import discoveries
from geotext.places.strata import AuthorRows, Strata
from geotext.places.usage import LANDMARK_KIND, MIN_TERM_AUTHORS, WORD_KIND, TermUsage
from geotext.result_tables import Tables
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity

MORE, LESS = "more", "less"
TOO_FEW, TOO_FEW_ELSEWHERE = "too few authors", "too few authors elsewhere"
FINDING_COLUMNS = [
    *("area", "term", "authors", "share", "share_elsewhere", "q_value"),
    *("share_low", "share_high", "share_expected", "score", "variants"),
]
_PRIOR_AUTHORS = 10
_MIN_ODDS_RATIO = 1.5
_NAME_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Portraits:
    """The result of `describe`.

    Attributes
    ----------
    areas
        A row per area: `area`, its number of `authors`, its number of `findings`, and the `reason` if it was not
        described.
    words, less, landmarks
        A row per `area` and `term` that is said more there, said less, or is a proper name, strongest first. So many
        `authors` use it there, which is a `share` of them all, with a 95% Wilson interval from `share_low` to
        `share_high`. `share_elsewhere` is among the authors with no text there, and `share_expected` among those of
        them who are comparable. `score` is the z-score of the shrunk log-odds ratio. `variants` are the overlapping
        terms that it stands for, joined by a vertical bar.
    alike
        For each `area`, up to three `other`s that are described most alike: their `similarity` from 0 to 1, and the
        `terms` that they share.
    """

    areas: pd.DataFrame
    words: pd.DataFrame
    less: pd.DataFrame
    landmarks: pd.DataFrame
    alike: pd.DataFrame

    def to_tables(self) -> Tables:
        """Return the tables by name, from which `Portraits(**tables)` makes it again."""
        return dict(vars(self))


def describe(strata: Strata, areas: AreaSet, *, anonymity: KAnonymity | None = None) -> Portraits:
    """Return the portraits of some areas, with the false-discovery rate held to 5% over them all.

    Each author counts once in an area. Terms are tested by `compare_use`, and ranked by the log-odds ratio with an
    informative prior of Monroe, Colaresi and Quinn (2008).

    Parameters
    ----------
    strata
        The corpus's terms and authors.
    areas
        The areas to describe.
    anonymity
        If given, no term or figure is returned that rests on too few authors or positions.

    Examples
    --------
    >>> import geotext
    >>> from geotext.places import areas, proper_names, tagged, usage
    >>> from geotext.text.indexed import IndexedCorpus
    >>> indexed = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> strata = Strata(usage.count_usage(tagged.TaggedCorpus.of(indexed), proper_names.PlaceNames()))
    >>> describe(strata, areas.from_column(indexed, "room_type")).areas["area"].tolist()
    ['Entire home', 'Private room']
    """
    inside, offsets = strata.within(areas.members)
    sizes = np.diff(offsets)
    too_few = [sizes < MIN_AREA_AUTHORS, len(strata.everyone.author) - sizes < MIN_AREA_AUTHORS]
    is_safe = np.ones(len(areas), bool) if anonymity is None else anonymity.safe_rows(areas.members)
    too_few[0] |= ~is_safe
    reason = np.select(too_few, [TOO_FEW, TOO_FEW_ELSEWHERE], "")
    tests = compare_use(inside, offsets, np.flatnonzero(reason == ""), strata.everyone, len(strata))
    tested = with_effects(tests, sizes, strata.usage)
    tested = tested[(tested["direction"] == MORE) | (tested["kind"] == WORD_KIND)]
    found = find(tested, tests.tests, strata.usage, areas, (inside, offsets), strata.everyone, anonymity)
    found = found[~_are_of_one_thing(found, strata.usage, areas)]
    found["area"] = areas.table["area"].to_numpy()[found["row"]]
    is_word = (found["kind"] == WORD_KIND) & (found["direction"] == MORE)
    summary = areas.table[["area"]].assign(
        authors=pd.Series(sizes, dtype="Int64").where(is_safe & ((sizes >= MIN_AUTHORS_SHOWN) | (anonymity is None))),
        findings=np.bincount(found.loc[is_word, "row"], minlength=len(areas)),
        reason=reason,
    )
    masks = (is_word, found["direction"] == LESS, found["kind"] == LANDMARK_KIND)
    words, less, landmarks = (found.loc[mask, FINDING_COLUMNS].reset_index(drop=True) for mask in masks)
    alike = most_alike(tested[tested["direction"] == MORE], found[is_word], areas, inside.author, offsets)
    return Portraits(summary, words, less, landmarks, alike)


def most_telling(areas: pd.DataFrame, shapes: pd.DataFrame | None = None, *, apart_from: str | None = None) -> str:
    """Return the area to show first, of `Portraits.areas`: a drawn one, or else a large one with many findings.

    It is not the very largest, which is usually as vague as "Downtown". Given their `shapes`, it is another than
    `apart_from`, and does not touch that if it can be helped.
    """
    size_rank = areas["authors"].astype(float).fillna(0).rank(ascending=False, method="first")
    merit = areas["findings"].clip(upper=12) - (size_rank - 2).abs() / len(areas) - 20 * (areas["reason"] != "")
    merit += 50 * (areas["area"] == DRAWN)
    if shapes is not None:
        is_first = shapes["area"] == apart_from
        merit -= 15 * shapely.intersects(shapes["shape"].to_numpy(object), shapes["shape"][is_first].iloc[0])
        merit -= 100 * is_first
    return str(areas["area"].iloc[merit.argmax()])


def _are_of_one_thing(found: pd.DataFrame, usage: TermUsage, areas: AreaSet) -> Bools:
    """Return a mask of the words that are about one thing in their area, and so do not describe it.

    Those have a capital there, as "Slice" has where it is a café, or are mostly used at one address, as a host's name
    is by the guests.
    """
    tagged, marks = usage.tagged, np.zeros(len(found), bool)
    stream, is_inside = tagged.indexed.stream, np.zeros(len(tagged.indexed), bool)
    position_ids, columns = tagged.indexed.space.position_ids, found["column"].to_numpy()
    is_word, is_more = (found["kind"] == WORD_KIND).to_numpy(), (found["direction"] == MORE).to_numpy()
    for row, at in found.groupby("row").indices.items():
        is_inside[:] = False
        is_inside[areas.documents(row)] = True
        has_addresses = len(np.unique(position_ids[areas.documents(row)])) >= MIN_AUTHORS_SHOWN
        for place in at[is_more[at]]:
            tokens = usage.uses(columns[place])
            tokens = tokens[is_inside[stream.document[tokens]]]
            documents = np.unique(stream.document[tokens])
            position = np.unique_counts(position_ids[documents])
            there = documents[position_ids[documents] == position.values[position.counts.argmax()]]
            marks[place] = has_addresses and 2 * len(set(tagged.author_ids[there])) > found["authors"].iat[place]
            if is_word[place] and not usage.has_place_names:
                tokens = tokens[tagged.case_tells[tokens] & ~tagged.indexed.in_title[tokens]]
                is_name = stream.capital[tokens] & ~tagged.is_capitalised_common_word[stream.word[tokens]]
                marks[place] |= len(tokens) >= 3 and is_name.mean() >= _NAME_SHARE
    return marks


def with_effects(tests: TermTests, sizes: Ints, usage: TermUsage) -> pd.DataFrame:
    """Return the tested terms that differ by enough to matter, with their shares, `score` and `direction`."""
    table = tests.table.join(usage.terms, on="column")
    used, size, expected = table["authors"], sizes[table["row"]], table["share_expected"]
    others = table["total_elsewhere"]
    table["share"], table["share_elsewhere"] = used / size, table["authors_elsewhere"] / others
    table["share_low"], table["share_high"] = wilson_interval(used.to_numpy(), size)
    prior = (used + expected * others) / (size + others)
    # Each count gains half an author too, or a rare word that one side lacks would have odds of next to nothing.
    prior_yes, prior_no = _PRIOR_AUTHORS * prior + 0.5, _PRIOR_AUTHORS * (1 - prior) + 0.5
    yes, no = used + prior_yes, size - used + prior_no
    yes_there, no_there = expected * others + prior_yes, (1 - expected) * others + prior_no
    log_odds = np.log(yes / no) - np.log(yes_there / no_there)
    table["score"] = log_odds / np.sqrt(1 / yes + 1 / no + 1 / yes_there + 1 / no_there)
    is_more = table["share"] > table["share_elsewhere"]
    table["direction"] = np.where(is_more, MORE, LESS)
    is_large = np.where(is_more, log_odds, -log_odds) >= np.log(_MIN_ODDS_RATIO)
    return table[is_large & (np.where(is_more, used, table["authors_elsewhere"]) >= MIN_TERM_AUTHORS)]


def wilson_interval(used: Ints, size: Ints) -> tuple[Floats, Floats]:
    """Return the ends of the 95% interval of each share, after Wilson (1927)."""
    z2 = special.ndtri(0.975) ** 2
    middle, half = used + z2 / 2, np.sqrt(z2 * (used * (1 - used / size) + z2 / 4))
    return np.maximum((middle - half) / (size + z2), 0), np.minimum((middle + half) / (size + z2), 1)


def find(
    tested: pd.DataFrame,
    tests: int,
    usage: TermUsage,
    areas: AreaSet,
    within: tuple[AuthorRows, Ints],
    compared: AuthorRows,
    anonymity: KAnonymity | None,
    others: Bools | None = None,
) -> pd.DataFrame:
    """Return the findings among the rows of `with_effects`, area by area and strongest first.

    `within` is the result of `Strata.within`. `compared` are the authors that the areas were set against, and
    `others` marks their documents, if those are not all.
    """
    inside, offsets = within
    by_term = {MORE: inside.terms.tocsc(), LESS: compared.terms.tocsc()}

    def authors_of(group: tuple[Any, ...], column: int) -> set[int]:
        row, direction, _ = group
        matrix = by_term[direction]
        users = matrix.indices[matrix.indptr[column] : matrix.indptr[column + 1]]
        if direction == MORE:
            users = users[slice(*np.searchsorted(users, offsets[row : row + 2]))]
        return set(users.tolist())

    if anonymity is not None:
        tested = _with_safety(tested[tested["p_value"] * tests <= len(tested)], usage, areas, anonymity, others)
        tested = tested[tested["is_safe"].where(tested["direction"] == MORE, tested["is_safe_elsewhere"])]
    found = discoveries(tested, tests, ["row", "direction", "kind"], authors_of)
    found = found.iloc[np.lexsort((-found["score"].abs(), found["row"]))].astype({"authors": "Int64"})
    if anonymity is not None:  # each of these would give the withheld count away
        found.loc[~found["is_safe"], ["authors", "share", "share_low", "share_high"]] = np.nan
        found.loc[~found["is_safe_elsewhere"], ["share_elsewhere", "share_expected"]] = np.nan
        found.loc[~(found["is_safe"] & found["is_safe_elsewhere"]), ["score", "q_value"]] = np.nan
    return found


def _with_safety(
    tested: pd.DataFrame, usage: TermUsage, areas: AreaSet, anonymity: KAnonymity, others: Bools | None
) -> pd.DataFrame:
    """Return the rows with whether enough authors and positions use each term in its area, and elsewhere."""
    author_ids, by_term = usage.tagged.author_ids, usage.matrix.T.tocsr()
    safe = np.zeros((len(tested), 2), bool)
    for row, at in tested.groupby("row").indices.items():
        is_inside = np.zeros(len(author_ids), bool)
        is_inside[areas.documents(row)] = True
        is_elsewhere = ~np.isin(author_ids, author_ids[is_inside]) & (True if others is None else others)
        users = by_term[tested["column"].to_numpy()[at]]
        for side, documents in enumerate((is_inside, is_elsewhere)):
            own = users.multiply(documents).tocsr()
            own.eliminate_zeros()
            safe[at, side] = anonymity.safe_rows(own)
    enough = tested[["authors", "authors_elsewhere"]].to_numpy() >= MIN_AUTHORS_SHOWN
    return tested.assign(is_safe=safe[:, 0] & enough[:, 0], is_safe_elsewhere=safe[:, 1] & enough[:, 1])
