"""The review statuses that a name can have, and what each does to its score."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats

UNREVIEWED = "not reviewed"
ACCEPTED = "accepted"
REJECTED = "rejected"
DISPUTED = "disputed"
MISPLACED = "right name, wrong area"
OUTLINED = "drawn"
APPROVED = (ACCEPTED, MISPLACED, OUTLINED)


def reviewed_scores(status: pd.Series, model_score: pd.Series) -> Floats:
    """Return 1 for each approved name, 0 for each rejected one, and the model's score for the rest."""
    return np.select([status.isin(APPROVED), status == REJECTED], [1.0, 0.0], model_score)
