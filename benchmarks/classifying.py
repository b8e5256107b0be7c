"""The default's accuracy and speed on the paper's tweets: python -m benchmarks.classifying [embeddings]"""

import re
import sys
import time
from itertools import permutations

import pandas as pd

from benchmarks import real_data
from geotext.classify import validation
from geotext.classify.default import SelfTrainingSVM
from geotext.classify.labelled_texts import LabelledTexts

DESIGN_CITIES = {"Boston", "Brisbane", "Chicago", "Dublin", "Memphis"}


def read(task: str) -> dict[str, LabelledTexts]:
    """Return each city's tweets for one task."""
    files = sorted((real_data.root() / "incidents" / task).glob("*.csv"))
    return {re.sub(r"\d.*", "", file.stem): LabelledTexts.of_corpus(file) for file in files}


def accuracy(task: str, *, embedded: bool) -> None:
    """Print each method's F1 from each city to each other."""
    rows = []
    for (a, train), (b, test) in permutations(read(task).items(), 2):
        model = SelfTrainingSVM.train(train.texts, train.labels, unlabelled=test.texts, embedded=embedded)
        guesses = {"default": model.predict(test.texts)["label"].to_numpy()}
        if not embedded:
            guesses["not adapted"] = (
                SelfTrainingSVM.train(train.texts, train.labels).predict(test.texts)["label"].to_numpy()
            )
            guesses["plain"] = validation.plain_svm(train.texts, train.labels, test.texts)
        part = ("held back", "mixed", "design")[len({a, b} & DESIGN_CITIES)]
        rows += [
            {"method": name, "pairs": part, **validation.f1_scores(test.labels, guess)}
            for name, guess in guesses.items()
        ]
    table = pd.DataFrame(rows)
    both = pd.concat([table.assign(pairs="all"), table[table["pairs"] != "mixed"]])
    print(task, both.groupby(["method", "pairs"]).agg(["median", "min"]).round(3).to_string(), sep="\n", flush=True)


def speed() -> None:
    """Print how long training takes, and how fast posts are classified."""
    cities = read("four-class")
    train, asked = cities.pop("London"), pd.concat([city.texts for city in cities.values()])
    began = time.perf_counter()
    model = SelfTrainingSVM.train(train.texts, train.labels, unlabelled=asked)
    between = time.perf_counter()
    model.predict(asked)
    rate = len(asked) / (time.perf_counter() - between)
    print(f"Trained and adapted in {between - began:.1f} s; {rate:,.0f} posts a second")


if __name__ == "__main__":
    speed()
    for name in ("two-class", "four-class"):
        accuracy(name, embedded="embeddings" in sys.argv)
