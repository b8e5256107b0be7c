"""Which posts are most worth labelling, and how much labelling them helps."""

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.classify.labelled_texts import LabelledTexts
from geotext.classify.prediction import train_and_predict
from geotext.classify.validation import f1_scores
from geotext.errors import UnsuitableCorpusError
from geotext.progress import report

BATCH = 10  # labels between one training and the next
BUDGETS = (0, 20, 50, 100)
LEAST_SURE, AT_RANDOM = "least sure first", "at random"
_MIN_WORDS = 4
_MAX_POSTS = 4_000


def most_uncertain(texts: pd.Series, answers: pd.DataFrame, most: int) -> Ints:
    """Return the rows of the posts whose class is least sure, without copies of one text.

    Those of a word or two come last, since they are unsure only for saying little, and would teach as little.
    """
    wording = (
        texts.str.lower().str.replace(r"https?:\S*|@\w+|\brt\b|[!-/:-@]", " ", regex=True).str.split().str.join(" ")
    )
    is_short = (wording.str.count(" ") < _MIN_WORDS - 1) & (wording.str.len() < 4 * _MIN_WORDS)
    order = np.lexsort((wording, answers["probability"], is_short))
    return np.asarray(order[~wording.iloc[order].duplicated().to_numpy()][:most])


def learning_curve(training: LabelledTexts, new: LabelledTexts, *, seed: int = 0) -> pd.DataFrame:
    """Return the `weighted_f1` and `macro_f1` after so many `labels`, which are `chosen` as on the page or at random.

    Half of the new posts may have their labels revealed, ten at a time. The other half are only ever scored.
    """
    random = np.random.default_rng(seed)
    rows = random.permutation(np.flatnonzero(~new.texts.duplicated()))[:_MAX_POSTS]
    if len(rows) < 3 * BUDGETS[-1]:
        raise UnsuitableCorpusError(f"This takes {3 * BUDGETS[-1]} different labelled posts.")
    texts, truth = (
        new.texts.iloc[rows].reset_index(drop=True),
        np.array([label.casefold() for label in new.labels[rows]]),
    )
    half, scores = len(rows) // 2, []

    def answer(chosen: str, revealed: list[int]) -> pd.DataFrame:
        answers = train_and_predict(training, texts, taught=[(texts[row], truth[row]) for row in revealed])
        if len(revealed) in BUDGETS:
            figures = f1_scores(truth[half:], answers["label"].str.casefold().to_numpy()[half:])
            scores.append({"chosen": chosen, "labels": len(revealed), **figures})
        return answers

    revealed: list[int] = []
    for done in range(0, BUDGETS[-1] + 1, BATCH):
        answers = answer(LEAST_SURE, revealed)
        report("Labelling and training again", done / BUDGETS[-1])
        hidden = np.setdiff1d(np.arange(half), revealed)
        revealed += hidden[most_uncertain(texts.iloc[hidden], answers.iloc[hidden], BATCH)].tolist()
    for budget in BUDGETS:
        answer(AT_RANDOM, list(range(budget)))
    return pd.DataFrame(scores)
