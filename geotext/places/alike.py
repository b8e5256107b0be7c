"""Which areas are described most alike."""

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Ints
from geotext.places.areas import AreaSet

_MAX_ALIKE, _MAX_TERMS = 3, 5
_MIN_SIMILARITY = 0.1
_MAX_SHARED_AUTHORS = 0.25


def most_alike(
    said_more: pd.DataFrame, found: pd.DataFrame, areas: AreaSet, authors: Ints, offsets: Ints
) -> pd.DataFrame:
    """Return `Portraits.alike`, by the cosine of the areas' scores on the terms that are a finding anywhere.

    Two areas must have a finding in common. Those that share many authors are alike for that reason alone, and are
    passed over. The authors of area a are `authors[offsets[a]:offsets[a + 1]]`.
    """
    profiles = said_more[said_more["column"].isin(found["column"])]
    shape = (len(areas), int(found["column"].to_numpy().max(initial=0)) + 1)
    scores = sparse.csr_array((profiles["score"], (profiles["row"], profiles["column"])), shape)
    scores = sparse.diags_array(1 / np.maximum(np.sqrt(scores.power(2).sum(axis=1)), 1e-9)) @ scores
    terms_of: dict[int, list[str]] = {}
    for row, term in zip(found["row"].tolist(), found["term"].tolist(), strict=True):
        terms_of.setdefault(row, []).append(term)
    described = np.array(list(terms_of), int)
    members = sparse.csr_array(
        (np.ones(len(authors), np.int32), authors, offsets), (len(areas), authors.max(initial=0) + 1)
    )[described]
    sizes, names = np.diff(offsets)[described], areas.table["area"].to_numpy(object)[described]
    similarity = (scores[described] @ scores[described].T).toarray()
    similarity[(members @ members.T).toarray() > _MAX_SHARED_AUTHORS * np.minimum.outer(sizes, sizes)] = 0
    terms, rows = list(terms_of.values()), []
    for row, own in enumerate(terms):
        matches: list[tuple[str, str, float, str]] = []
        for other in np.argsort(-similarity[row], kind="stable").tolist():
            if similarity[row, other] < _MIN_SIMILARITY or len(matches) == _MAX_ALIKE:
                break
            if both := [term for term in own if term in terms[other]]:
                matches.append((names[row], names[other], similarity[row, other], "|".join(both[:_MAX_TERMS])))
        rows += matches
    table = pd.DataFrame(rows, columns=["area", "other", "similarity", "terms"])
    return table.astype({"area": "str", "other": "str", "similarity": float, "terms": "str"})
