"""Explains how one post is classified."""

from dataclasses import dataclass

import pandas as pd

from geotext.classify.default import SelfTrainingSVM
from geotext.classify.knowledge import KnowledgeSource
from geotext.classify.preprocessing import DATE, LOC, TIME, TokenisedPosts


@dataclass(frozen=True, eq=False)
class PostExplanation:
    """One post's classes, the words that decided, and what the paper's method sees in it.

    Attributes
    ----------
    probabilities
        By class, the likeliest first.
    familiar
        Whether it is like the texts that taught the model.
    reasons
        Each `word` that speaks for the likeliest class, and its `share` of the evidence.
    pieces
        The whole text in pieces, each with its kind of mention: "LOC", "DATE", "TIME" or "".
    tokens
        The paper's tokens, with places, dates and times replaced by their kinds.
    categories
        The categories of the things that it mentions. Empty without a knowledge source.
    """

    probabilities: pd.Series
    familiar: bool
    reasons: pd.DataFrame
    pieces: list[tuple[str, str]]
    tokens: list[str]
    categories: list[str]


def explain_post(model: SelfTrainingSVM, text: str, knowledge: KnowledgeSource | None = None) -> PostExplanation:
    """Return a trained model's explanation of one post. `knowledge`, such as `wordnet.find()`, gives categories."""
    texts = pd.Series([text])
    posts = TokenisedPosts.of(texts)
    categories = knowledge.look_up([text])[0].categories if knowledge else []
    (probabilities,), (is_familiar,) = model.probabilities(texts)
    return PostExplanation(
        probabilities=pd.Series(probabilities, model.classes).sort_values(ascending=False),
        familiar=bool(is_familiar),
        reasons=model.deciding_words(text),
        pieces=posts.split_at_mentions(0),
        tokens=posts.paper_tokens([LOC, DATE, TIME])[0],
        categories=list(dict.fromkeys(categories)),
    )
