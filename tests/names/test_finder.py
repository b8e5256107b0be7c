"""The example cities' planted truths. These show that the parts work; accuracy is measured on real cities."""

import numpy as np
import pandas as pd
import pytest
import shapely
from sklearn.base import clone

import geotext
from geotext.demo.cities import EXAMPLES
from geotext.names.detection import claims
from geotext.service.analyses import documents, names, ranking
from geotext.service.view import View
from geotext.text.indexed import IndexedCorpus

PLANTED = EXAMPLES["example-saltmere"]


@pytest.fixture(scope="module")
def found(saltmere):
    return geotext.find_names(saltmere, min_score=0).set_index("term")


@pytest.mark.parametrize("example", EXAMPLES)
def test_planted_names_outrank_everything_else(example):
    city = EXAMPLES[example]
    spoken = {area[0] for area in city["neighbourhoods"]} - {city["underserved"]} | {city["renamed"][1]}
    assert set(geotext.find_names(geotext.load(example), min_score=0.25)["term"]) == spoken


def test_nicknames_fold_and_neighbours_do_not(found):
    assert found.loc[["Tanner Hill", "North Bellcote", "Alder Heights", "Bellcote"], "variants"].tolist() == [
        "Tan Hill",
        "NoBe",
        "Alder Hts",
        "",
    ]


def test_kinds_and_reasons(found):
    kinds = found.loc[["Fenwick", "Fenwick Market", "Garrow Station", "Corvin University", "Saltmere"], "kind"]
    assert kinds.tolist() == ["neighbourhood", "landmark", "station", "institution", "broad region"]
    assert "mostly use another name" in found.at["Fenwick Market", "reasons"]
    assert "say that they are in it, not just near it" in found.at["Fenwick", "reasons"]


def test_footprints_cover_their_districts(saltmere, found):
    districts = saltmere.corpus.references["Official districts"].set_index("name").geometry
    cores = geotext.find_names(saltmere, shape="core", min_score=0.25).set_index("term").geometry
    assert found.geometry.dropna().is_valid.all()
    for name in ("Fenwick", "Tanner Hill", "Bellcote", "Old Wharf"):
        outer = found.geometry[name]
        assert (outer & districts[name]).area / (outer | districts[name]).area > 0.55
        assert outer.buffer(1e-6).contains(cores[name])
        assert 0.4 < found.at[name, "expected_overlap"] < 0.7
    assert found.geometry["Saltmere"] is None


def test_the_map_tells_parts_from_rivals_and_has_no_overlap(saltmere):
    areas = names.city_map(saltmere.view).areas
    by_term = areas.set_index("term")
    assert areas.at[by_term.at["Little Marl", "part_of"], "term"] == "Westerholm"
    assert areas.loc[by_term.at["Gasworks", "rivals"], "term"].tolist() == ["Lantern Quarter"]
    assert by_term.loc[["Gasworks", "Lantern Quarter"], "leads"].sum() == 1
    zones = areas.loc[areas["leads"], "zone"].to_numpy()
    assert shapely.union_all(zones).area == pytest.approx(shapely.area(zones).sum(), rel=0.005)


def test_silence_is_told_from_too_little_data(saltmere):
    corpus, districts = saltmere.corpus, saltmere.corpus.references["Official districts"].set_index("name").geometry
    silent = View.of(
        geotext.read(corpus.to_frame().assign(text=corpus.text().str.replace("Tanner Hill|Tan Hill", "", regex=True)))
    )
    unnamed = documents.projection(silent).shape_in_degrees(names.city_map(silent).unnamed)
    assert unnamed.contains(districts["Tanner Hill"].centroid)
    assert not unnamed.contains(districts[PLANTED["underserved"]].centroid)


def test_lists_do_not_touch_the_score(saltmere, found):
    without = geotext.Corpus(
        documents=saltmere.corpus.documents,
        texts=saltmere.corpus.texts,
        attributes=saltmere.corpus.attributes,
        boundary=saltmere.corpus.boundary,
    )
    np.testing.assert_array_equal(names.table(View.of(without))["score"], found["score"])


def test_one_hosts_copies_make_no_name(saltmere):
    table = saltmere.corpus.to_frame()
    spam = table[table["text"].str.contains("Quillmoor")].assign(
        text="Lovely flat in Zanthor, the best neighbourhood", author="one host"
    )
    assert "Zanthor" not in set(geotext.find_names(geotext.read(pd.concat([table, spam])), min_score=0)["term"])


def test_a_town_astride_the_antimeridian(saltmere):
    table = saltmere.corpus.to_frame()
    moved = geotext.read(table.assign(longitude=(table["longitude"] - PLANTED["centre"][1] + 359.995) % 360 - 180))
    shape = geotext.find_names(moved, min_score=0.5).set_index("term").geometry["Fenwick"]
    assert shape.is_valid
    assert (shape.bounds[0], shape.bounds[2]) == (-180, 180)
    assert shape.area < 0.001


def test_the_estimator(saltmere):
    centre = saltmere.corpus.references["Official districts"].set_index("name").geometry["Fenwick"].centroid
    finder = clone(geotext.NameFinder(threshold=0.4)).fit(saltmere)
    assert finder.predict(pd.DataFrame({"latitude": [centre.y, 0], "longitude": [centre.x, 0]})).tolist() == [
        "Fenwick",
        "",
    ]


def test_text_without_capitals(saltmere):
    table = saltmere.corpus.to_frame()
    found = geotext.find_names(geotext.read(table.assign(text=table["text"].str.lower())), min_score=0.25)
    assert {"Fenwick", "Tanner Hill", "Quillmoor"} <= set(found["term"])


def test_a_host_whom_every_guest_thanks_is_no_neighbourhood(saltmere):
    listings = saltmere.corpus.to_frame().head(600)
    reviews = pd.concat([listings] * 8, ignore_index=True)
    host = "Wonderful stay in Zelda's home. " + reviews["text"]
    reviews = reviews.assign(author=reviews.index, text=reviews["text"].mask(reviews["id"] == "1", host))
    terms = geotext.find_names(geotext.read(reviews), min_score=0)["term"]
    assert "Fenwick" in set(terms.head(20))
    assert not terms.str.contains("Zelda").any()


def test_a_corpus_read_in_parts_gives_the_same_names_and_counts(saltmere, monkeypatch):
    whole = names.gazetteer(saltmere.view).names.query("score > 0.5").set_index("term")
    monkeypatch.setattr("geotext.names.detection.ranker.PART_TOKENS", len(saltmere.indexed.stream) * 2 // 3)
    parted = names.gazetteer(View.of(saltmere.corpus)).names.query("score > 0.25").set_index("term")
    both = whole.index.intersection(parted.index)
    assert len(both) >= 0.85 * len(whole) > 8
    assert np.median(parted.loc[both, "documents"] / whole.loc[both, "documents"]) == pytest.approx(1, abs=0.03)


def test_pooled_claims_equal_plain_grouping(saltmere):
    ranked = ranking.model_ranking(saltmere.view)
    found, phrases = names.gazetteer(saltmere.view), ranked.phrases
    mentions = ranked.mentions.join(phrases[["head", "spelling"]], on="phrase").query("spelling")
    plain = mentions.groupby(["head", "document"])["probability"].max().map(claims.strength)
    pooled = found.claims.assign(head=found.names["phrase"].to_numpy()[found.claims["name"]])
    assert pooled.set_index(["head", "document"])["claim"].to_dict() == plain.to_dict()
    by_author = pooled.groupby(["name", found.indexed.author_ids[pooled["document"]]])["claim"].max()
    counts = by_author.groupby("name").agg(
        authors="size", claimants=lambda claim: (claim >= claims.CLAIM_THRESHOLD).sum()
    )
    assert found.names.loc[counts.index, counts.columns].to_dict() == counts.to_dict()


def test_a_name_that_the_first_sample_lacks_is_found(saltmere, monkeypatch):
    frame = saltmere.indexed.corpus.to_frame()
    in_first = np.random.default_rng(0).permutation(len(frame)) % 2 == 0
    frame["text"] = frame["text"].where(in_first, frame["text"].str.replace("Fenwick", "Quillby"))
    indexed = IndexedCorpus.of(geotext.read(frame))
    monkeypatch.setattr("geotext.names.detection.ranker.PART_TOKENS", len(indexed.stream) * 2 // 3)
    found = geotext.find_names(indexed.corpus, min_score=0).set_index("term")["score"]
    assert min(found["Fenwick"], found["Quillby"]) > 0.3
