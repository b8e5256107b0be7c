from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.naive_bayes import MultinomialNB

import geotext
from benchmarks import planted
from geotext.demo import events
from geotext.spatial.space import Space
from geotext.temporal import experiment, geotagging, paper, spread
from geotext.temporal.timeline import Timeline
from geotext.temporal.words import words_in_time


@pytest.fixture(scope="module")
def invented():
    return planted.invent(7, each=3)


def test_planted_patterns_are_found(invented):
    documents, truth = invented
    marks = planted.check_patterns(words_in_time(documents), truth)
    assert marks["right"].mean() >= 0.95
    assert marks["period_right"].mean() == 1
    assert marks["falsely_recurring"].mean() <= 0.05


def test_the_example_city_has_every_pattern(saltmere):
    words = geotext.words_in_time(saltmere).set_index("term")
    assert words.loc[list(events.PLANTED), "pattern"].to_dict() == events.PLANTED
    row, series = words.loc["regatta"], geotext.word_series(saltmere, "regatta")
    assert row["period_days"] == pytest.approx(events.REGATTA_DAYS, rel=0.05)
    days = (series["date"] - pd.Timestamp("2024-01-01")).dt.days
    formula = row["c_m"] + row["amplitude_m"] * np.sin(2 * np.pi * days / row["period_days"] + row["phase"])
    assert series["fitted_m"].to_numpy() == pytest.approx(formula.to_numpy())


@pytest.mark.parametrize("method", ["default", "sin-median"])
def test_the_library_gives_what_the_application_does(saltmere, method):
    pd.testing.assert_frame_equal(
        words_in_time(saltmere, method=method), geotext.words_in_time(saltmere, method=method)
    )


def test_stray_dates_order_and_workers_change_nothing(saltmere, monkeypatch):
    table = saltmere.corpus.to_frame()
    clean = geotext.words_in_time(geotext.read(table)).set_index("term")["pattern"]
    monkeypatch.setenv("GEOTEXT_WORKERS", "1")
    strays = table.head(40).assign(time=pd.Timestamp("1970-01-01"))
    messy = geotext.words_in_time(geotext.read(pd.concat([table[::-1], strays]))).set_index("term")["pattern"]
    assert messy[list(events.PLANTED)].equals(clean[list(events.PLANTED)])
    assert (messy.reindex(clean.index) == clean).mean() > 0.97


@given(st.integers(2, 40), st.integers(0, 99))
def test_the_log_spread_is_the_mean_over_all_pairs(size, seed):
    points = np.random.default_rng(seed).normal(0, 1e6, (size, 3))
    plain = np.mean([np.log(np.hypot(1, np.linalg.norm(a - b) / 50)) for a, b in combinations(points, 2)])
    assert spread.mean_log_distance(points, np.arange(size), 50.0, 2_000) == pytest.approx(plain)


def test_the_papers_series_follow_its_rules():
    random = np.random.default_rng(0)
    day = np.sort(random.integers(0, 120, 3_000))
    space = Space(np.column_stack([random.uniform(0, 900, len(day)), np.zeros(len(day))]))
    timeline = Timeline.of(space, pd.Series(pd.to_datetime(day, unit="D")), np.arange(len(day)))
    used = random.random((30, len(day))) < np.linspace(0.02, 0.09, 30)[:, None]
    counts = np.array([[row[(day >= t) & (day < t + 14)].sum() for t in range(107)] for row in used])
    members = sparse.csr_array(used)
    assert paper.is_frequent(timeline, members).tolist() == ((counts >= 20).sum(axis=1) >= 20).tolist()
    series = paper.sample_distances(timeline, members, np.arange(30))
    assert (series.count == counts).all()
    assert (np.isnan(series.mean_m) == (counts < 20)).all()
    # Two uniform points on a line are a third of its length apart on average, and 1 - 1/√2 in the median.
    assert np.nanmean(series.mean_m) == pytest.approx(300, rel=0.03)
    assert np.nanmean(series.median_m) == pytest.approx(264, rel=0.05)


def geotagging_documents(x, place, authors, counts=None):
    space, rows = Space(np.column_stack([x, 0.0 * x])), np.arange(len(x))
    return geotagging.GeotaggingDocuments(
        counts, space, place, 1.0 * rows, np.ones(len(x), int), pd.Series(authors), rows
    )


def test_the_geotagger_is_multinomial_naive_bayes():
    random = np.random.default_rng(0)
    counts, place, train = (
        sparse.csr_array(random.poisson(0.4, (400, 30))),
        random.integers(0, 5, 400),
        np.arange(400) < 300,
    )
    documents = geotagging_documents(np.zeros(400), place, [""] * 400, counts)
    cases = geotagging.select_cases(documents, train, ~train)
    expected = MultinomialNB().fit(counts[:300, :20], place[:300]).predict(counts[300:, :20])
    assert geotagging.predict(documents, train, cases, np.arange(20)).tolist() == expected.tolist()
    assert experiment.mcnemar(np.arange(30) < 21, np.arange(30) >= 21) == pytest.approx(stats.binomtest(9, 30).pvalue)


def test_an_authors_true_place_needs_eleven_texts_nearby_and_four_fifths_in_it():
    rows = [("", 0, 0), ("", 1, 0)]
    rows += [(f"settled {n}", int(k < 3), 0) for n in range(30) for k in range(15)]
    rows += [("few", 0, 0)] * 10 + [("roaming", int(k < 4), 0) for k in range(15)] + [("far", 0, 151_000)] * 15
    authors, place, x = map(np.array, zip(*rows, strict=True))
    cases = geotagging.select_cases(geotagging_documents(x, place, authors), authors == "", authors != "")
    assert (cases.unit, cases.true_place.tolist(), cases.members.sum()) == ("authors", [0] * 30, 450)


def test_the_date_helps_where_a_word_changes_place_with_the_season():
    random = np.random.default_rng(0)
    date = pd.Series(pd.to_datetime(random.integers(0, 1460, 6_000), unit="D"))
    east = random.random(len(date)) < 0.5
    text = np.where(east == date.dt.month.between(4, 9), "the market", "the harbour")
    table = pd.DataFrame(
        {
            "text": text,
            "date": date,
            "lat": 40 + random.normal(0, 0.002, len(date)),
            "lon": 9 + 0.1 * east,
            "side": east,
        }
    )
    right = (
        experiment.evaluate_geotagging(geotext.read(table, text="text"), places_from="side")["accuracy"]
        .groupby("method")["accuracy"]
        .max()
    )
    assert right[experiment.DATED] > 0.9 > 0.6 > right.drop(experiment.DATED).max()


def test_shuffled_dates_have_no_pattern_in_time(saltmere):
    table = saltmere.corpus.to_frame()
    shuffled = table.assign(time=np.random.default_rng(0).permutation(table["time"]))
    assert set(words_in_time(geotext.read(shuffled))["pattern"]) == {"permanent", "widespread"}


def test_the_whole_period_baseline_hardly_depends_on_the_draw():
    random = np.random.default_rng(0)
    space = Space(np.column_stack([random.uniform(0, 900, 3_000), np.zeros(3_000)]))
    timeline = Timeline.of(space, pd.Series(pd.to_datetime(np.arange(3_000) // 25, unit="D")), np.arange(3_000))
    medians = paper.whole_period_median_m(timeline, sparse.csr_array(np.ones((30, 3_000), bool)), np.arange(30))
    assert medians.std() < 0.02 * medians.mean()


def test_a_wrong_place_costs_its_distance():
    x, place = np.array([0, 1000, *[30, 1000] * 15]), np.array([0, 1] * 16)
    documents, train = geotagging_documents(x, place, [""] * 32), np.arange(32) < 2
    cases = geotagging.select_cases(documents, train, ~train)
    assert geotagging.errors_m(documents, train, cases, np.zeros(30, int)) == pytest.approx([30, 1000] * 15)
