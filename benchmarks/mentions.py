"""Trains the location tagger and scores it on the test parts: python -m benchmarks.mentions"""

from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pycrfsuite

from benchmarks import real_data
from geotext.arrays import Bools
from geotext.classify import location_tagger
from geotext.classify.preprocessing import TokenisedPosts

TRAINING = ("btc.train", "wnut17train.conll")
TESTS = ("btc.test", "emerging.test.annotated")


def read(*files: str) -> tuple[TokenisedPosts, Bools]:
    """Return the posts, and for each of their tokens whether people tagged it as a location."""
    words, tags = [], []
    for file in files:
        lines = (real_data.root() / "mentions" / file).read_text(encoding="utf-8").split("\n")
        for filled, rows in groupby(lines, lambda line: bool(line.strip())):
            if filled:
                cells = [row.split("\t") for row in rows]
                cells = [cell for cell in cells if cell[0].strip()]
                words.append([cell[0] for cell in cells])
                tags += [cell[-1].strip().endswith(("-LOC", "-location")) for cell in cells]
    # Each word's tokens take its tag. Spaces between words do not change how one is cut.
    pieces = TokenisedPosts.of(pd.Series([word for post in words for word in post])).stream
    posts = TokenisedPosts.of(pd.Series([" ".join(post) for post in words]))
    if len(pieces) != len(posts.stream):
        raise ValueError("The words and the posts were cut differently.")
    return posts, np.array(tags)[pieces.document]


def spans(posts: TokenisedPosts, inside: Bools) -> set[tuple[int, ...]]:
    """Return each mention as the tuple of its tokens' numbers."""
    runs = (groupby(range(*bounds), inside.__getitem__) for bounds in posts.bounds)
    return {tuple(tokens) for post in runs for tagged, tokens in post if tagged}


def main() -> None:
    """Train the tagger, write its model file, and print its precision and recall."""
    posts, inside = read(*TRAINING)
    trainer = pycrfsuite.Trainer(params={"c1": 0.3, "c2": 0.3, "max_iterations": 200}, verbose=False)
    labels = np.where(inside, location_tagger.INSIDE, location_tagger.OUTSIDE).tolist()
    for features, (first, last) in zip(
        location_tagger.token_features(posts.stream), pairwise(posts.stream.indptr), strict=True
    ):
        trainer.append(features, labels[first:last])
    trainer.train(str(location_tagger.MODEL))
    for file in TESTS:
        posts, inside = read(file)
        found, truth = spans(posts, location_tagger.tag(posts.stream)), spans(posts, inside)
        right = len(found & truth)
        print(f"{file}: {len(truth)} mentions, precision {right / len(found):.3f}, recall {right / len(truth):.3f}")


if __name__ == "__main__":
    main()
