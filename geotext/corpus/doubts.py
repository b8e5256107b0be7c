"""Why a position may not be trusted, and how that is put to the user."""

import pandas as pd

# By the values of the documents' `doubt` column.
DOUBTS = {
    "far": "far from all the others",
    "shared": "at a position that looks like a default, such as a city hall",
    "outside": "more than 1 km outside the boundary",
}


def describe_doubts(doubts: pd.Series) -> list[str]:
    """Return a note for each reason that some documents are left off the maps, the commonest first."""
    return [
        f"{count:,} documents are {DOUBTS[doubt]}. They stay in the corpus, but out of maps and spatial statistics."
        for doubt, count in doubts.value_counts().items()
        if doubt
    ]
