"""Two areas side by side."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geotext.errors import InputError, UnsuitableCorpusError
from geotext.places.areas import MIN_AREA_AUTHORS, AreaSet
from geotext.places.exact_test import compare_use
from geotext.places.portraits import MORE, find, with_effects
from geotext.places.strata import AuthorRows, Strata
from geotext.places.usage import MIN_TERM_AUTHORS, WORD_KIND
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity


@dataclass(frozen=True, eq=False)
class AreaPair:
    """The result of `compare_pair`: the two areas' `names`, their numbers of `authors`, and the `terms` of both.

    `terms` has the `term`, its `first_authors`, `first_share`, `second_authors` and `second_share`. A term that sets
    them apart is `said_more_in` one, and has a `q_value` and a `score`, which is positive for the first. These come
    first, strongest first, and the rest are single words. `shared` says whether any author has texts in both.
    """

    names: tuple[str, str]
    authors: tuple[int, int]
    shared: bool
    terms: pd.DataFrame


def compare_pair(
    strata: Strata, areas: AreaSet, first: str, second: str, *, anonymity: KAnonymity | None = None
) -> AreaPair:
    """Return how two areas' words differ, by the test and the ranking of `portraits.describe`.

    An author with texts in both counts for the smaller only, so a part can be set against the rest of its whole.
    """
    rows = np.array([areas.find(first), areas.find(second)])
    if rows[0] == rows[1]:
        raise InputError("Choose two different areas.")
    usage, pair = strata.usage, areas.take(rows)
    author_ids = usage.tagged.author_ids
    documents = [pair.documents(0), pair.documents(1)]
    small = int(len(np.unique(author_ids[documents[1]])) < len(np.unique(author_ids[documents[0]])))
    is_shared = np.isin(author_ids[documents[1 - small]], author_ids[documents[small]])
    documents[1 - small] = documents[1 - small][~is_shared]
    sides = [strata.rows(np.unique(author_ids[own], return_inverse=True)[1], own) for own in documents]
    names = tuple(pair.table["area"])
    for side, (name, own) in enumerate(zip(names, sides, strict=True)):
        if len(own.author) < MIN_AREA_AUTHORS or (anonymity and not anonymity.is_safe(documents[side])):
            apart = f" apart from those of {names[small]}" if side != small and is_shared.any() else ""
            raise UnsuitableCorpusError(f"{name} has too few authors{apart} to compare. It takes {MIN_AREA_AUTHORS}.")

    table = usage.terms[["term", "words", "kind"]].copy()
    for label, own, within in zip(("first", "second"), sides, documents, strict=True):
        table[f"{label}_authors"] = pd.array(np.bincount(own.terms.indices, minlength=len(table)), "Int64")
        table[f"{label}_share"] = table[f"{label}_authors"].astype(float) / len(own.author)
        if anonymity is not None:
            users = usage.matrix[within].tocoo()
            is_safe = anonymity.safe_groups(users.col, within[users.row], len(table))
            is_safe &= table[f"{label}_authors"].to_numpy(int) >= MIN_AUTHORS_SHOWN
            table.loc[~is_safe, [f"{label}_authors", f"{label}_share"]] = np.nan
    table = table.join(_differences(strata, pair, sides, documents, anonymity))
    is_common = table[["first_authors", "second_authors"]].fillna(0).max(axis=1) >= MIN_TERM_AUTHORS
    is_shown = table["said_more_in"].notna() | ((table["words"] == 1) & is_common)
    table = table.assign(use=table["first_share"] + table["second_share"])[is_shown & (table["kind"] == WORD_KIND)]
    table = table.sort_values(["rank", "use"], ascending=[True, False], kind="stable", ignore_index=True)
    table["said_more_in"] = table["said_more_in"].astype("str").fillna("")
    sizes = (len(sides[0].author), len(sides[1].author))
    return AreaPair(names, sizes, bool(is_shared.any()), table.drop(columns=["words", "kind", "use", "rank"]))


def _differences(
    strata: Strata, pair: AreaSet, sides: list[AuthorRows], documents: list[np.ndarray], anonymity: KAnonymity | None
) -> pd.DataFrame:
    """Return `said_more_in`, `q_value`, `score` and `rank` for the terms that differ, indexed by their columns."""
    offsets = np.array([0, len(sides[0].author)])
    tests = compare_use(sides[0], offsets, np.array([0]), sides[1], len(strata))
    tested = with_effects(tests, offsets[1:], strata.usage)
    tested = tested[tested["kind"] == WORD_KIND]
    members = pair.members[[0]].multiply(np.isin(np.arange(pair.members.shape[1]), documents[0])).tocsr()
    members.eliminate_zeros()
    found = find(
        tested,
        tests.tests,
        strata.usage,
        replace(pair, members=members),
        (sides[0], offsets),
        sides[1],
        anonymity,
        np.isin(np.arange(members.shape[1]), documents[1]),
    )
    found["said_more_in"] = np.where(found["direction"] == MORE, *pair.table["area"])
    return found.assign(rank=np.arange(len(found))).set_index("column")[["said_more_in", "q_value", "score", "rank"]]
