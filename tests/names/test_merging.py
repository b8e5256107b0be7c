"""One ranking from those of several settlements or kinds of text."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.names.detection import ranker
from geotext.names.detection.merging import RankedPart, merge
from geotext.names.detection.parts import Part
from geotext.names.detection.scoring import Ranking
from geotext.names.spelling.spellings import DetectedName
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus

SIZE = 100


def part(number, settlement, names, *, claims=SIZE):
    """Return a part of so many names, each a score and its keys. Its first documents claim every key in turn."""
    rows, detected = [], []
    for score, *keys in names:
        detected.append(DetectedName(len(rows), tuple(keys), keys[0], score))
        rows += [(key, score, detected[-1].phrase) for key in keys]
    phrases = pd.DataFrame(rows, columns=["key", "score", "head"]).assign(spelling=True, documents=10, extra=number)
    mentions = pd.DataFrame({"phrase": np.arange(claims) % len(rows), "document": range(claims), "probability": 1.0})
    ranking = Ranking(phrases, mentions, pd.DataFrame({"feature": phrases["score"] + number}))
    return RankedPart(Part(settlement, np.arange(SIZE) + number * SIZE), ranking, detected, np.arange(SIZE))


def groups(ranking):
    return sorted(ranking.phrases.groupby("head")["key"].agg(sorted))


def test_a_phrase_takes_every_column_from_the_part_where_it_scores_best():
    merged = merge([part(0, 0, [(0.9, "shaw"), (0.4, "hill")]), part(1, 1, [(0.8, "hill")])], 2 * SIZE)
    assert merged.phrases[["key", "score", "documents", "extra"]].to_numpy().tolist() == [
        ["shaw", 0.9, 10, 0],
        ["hill", 0.8, 20, 1],
    ]
    assert merged.evidence["feature"].tolist() == [0.9, 1.8]
    assert merged.mentions["document"].tolist() == list(range(2 * SIZE))
    assert merged.mentions["phrase"].tolist() == [0, 1] * (SIZE // 2) + [1] * SIZE


def test_names_of_one_spelling_pool_their_variants():
    merged = merge([part(0, 0, [(0.9, "hill", "the hill")]), part(1, 1, [(0.8, "hill", "hil")])], 2 * SIZE)
    assert groups(merged) == [["hil", "hill", "the hill"]]


def test_a_name_is_not_swallowed_by_another_towns_nickname():
    merged = merge([part(0, 0, [(0.9, "logan circle", "logan")]), part(1, 1, [(0.8, "logan")])], 2 * SIZE)
    assert groups(merged) == [["logan"], ["logan circle"]]
    mentioned = merged.phrases["key"].to_numpy()[merged.mentions["phrase"]]
    assert mentioned.tolist() == ["logan circle"] * SIZE + ["logan"] * SIZE


@pytest.mark.parametrize(("settlement", "on_map"), [(0, False), (1, True)], ids=["the same town", "another town"])
def test_a_source_that_seldom_says_where_it_is_counts_for_little_only_beside_a_better_one(settlement, on_map):
    merged = merge([part(0, 0, [(0.9, "shaw")]), part(1, settlement, [(0.7, "family dollar")], claims=3)], 2 * SIZE)
    score = merged.phrases.set_index("key")["score"]
    assert score["shaw"] == 0.9
    assert (score["family dollar"] >= MIN_MAP_SCORE) == on_map


def test_a_town_with_nothing_to_rank_costs_the_other_nothing(towns):
    silent = towns[1].assign(text="ok")
    alone, together = (
        ranker.rank(IndexedCorpus.of(geotext.read(table, text="text"))).phrases.set_index("key")["score"]
        for table in (towns[0], pd.concat([towns[0], silent]))
    )
    assert together.to_dict() == pytest.approx(alone.to_dict())
