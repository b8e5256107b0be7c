"""The default's accuracy and speed on real tweets: python -m benchmarks.classifying [embeddings | events]"""

import re
import sys
import time
from itertools import permutations, product

import pandas as pd

from benchmarks import real_data
from geotext.classify import validation
from geotext.classify.active_learning import learning_curve
from geotext.classify.default import SelfTrainingSVM
from geotext.classify.labelled_texts import LabelledTexts
from geotext.classify.prediction import train_and_predict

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


def read_events(folder: str) -> dict[str, LabelledTexts]:
    """Return each disaster's tweets for one task."""
    files = sorted((real_data.root() / "events" / folder).glob("*.csv"))
    return {file.stem[5:]: LabelledTexts.of_corpus(file) for file in files}


def events(folder: str) -> None:
    """Print the default's F1 from each event to each other beside the plain SVM's, and how sure it was."""
    rows = []
    for train, test in permutations(read_events(folder).values(), 2):
        answers = train_and_predict(train, test.texts)
        own, plain = (
            validation.f1_scores(test.labels, guess)["weighted_f1"]
            for guess in (answers["label"].to_numpy(), validation.plain_svm(train.texts, train.labels, test.texts))
        )
        sureness = {"probability": answers["probability"].mean(), "right": (answers["label"] == test.labels).mean()}
        rows.append(
            {
                "default": own,
                "plain": plain,
                "gain": own - plain,
                **sureness,
                "familiar": answers["familiar"].mean(),
            }
        )
    table = pd.DataFrame(rows)
    print(folder, table.agg(["mean", "min"]).round(3).to_string(), sep="\n", flush=True)


def teaching(folder: str) -> None:
    """Print how F1 grows with labels, from each event to the next."""
    each = list(read_events(folder).values())
    curves = pd.concat(learning_curve(train, test) for train, test in zip(each, each[1:] + each[:1], strict=True))
    print(folder, curves.pivot_table("weighted_f1", "chosen", "labels").round(3).to_string(), sep="\n", flush=True)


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
    if "events" in sys.argv:
        for part, name in product((events, teaching), ("on-topic", "informative")):
            part(name)
    else:
        speed()
        for name in ("two-class", "four-class"):
            accuracy(name, embedded="embeddings" in sys.argv)
