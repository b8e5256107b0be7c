import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse, special

import geotext
from benchmarks import locator_training, score
from geotext.locate import conditional_logit, ridge
from geotext.locate.candidate_sites import CandidateSites
from geotext.locate.default import DefaultLocator
from geotext.locate.prediction import fit_locator, predict_positions
from geotext.locate.site_smoothing import SiteSmoother
from geotext.locate.split import split_by_author
from geotext.locate.weight_network import BANDWIDTHS
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import tokenise


@given(st.integers(0, 1000), st.integers(1, 70))
def test_ridge_reaches_the_exact_solution(seed, sites):
    random = np.random.default_rng(seed)
    texts = random.random((25, 12)) * (random.random((25, 12)) < 0.3)
    site, penalty = random.integers(0, sites, 25), random.uniform(0.5, 2, 25)
    exact = np.linalg.solve(texts.T / penalty @ texts + np.eye(12), texts.T / penalty @ np.eye(sites)[site])
    assert ridge.fit(sparse.csr_array(texts), site, np.eye(sites), penalty, passes=100) == pytest.approx(
        exact, abs=1e-4
    )


def test_a_sample_of_the_far_texts_gives_nearly_the_same_ridge(monkeypatch):
    random, sites = np.random.default_rng(0), 640
    site = random.integers(0, sites, 20_000)
    local, common = site // 8, 80 + random.integers(0, 5, len(site))
    texts = sparse.csr_array(np.eye(85, dtype=np.float32)[local] + np.eye(85, dtype=np.float32)[common])
    problem = (texts, site, np.eye(sites), np.ones(len(site)))
    exact = np.linalg.solve((texts.T @ texts).toarray() + np.eye(85), texts.T @ np.eye(sites)[site])
    monkeypatch.setattr(ridge, "_FAR_TEXTS", 2_000)
    found = ridge.fit(*problem, passes=60)
    assert np.linalg.norm(texts @ (found - exact)) < 0.03 * np.linalg.norm(texts @ exact)


@pytest.mark.parametrize("count", [30, 1500])
def test_the_logit_reaches_the_minimum_with_features_that_are_much_alike(count):
    random = np.random.default_rng(count)
    xy = np.column_stack([np.arange(50) * 1000.0, np.zeros(50)])
    sites = CandidateSites(Space(xy), xy, np.full(50, 1 / 50))
    scores = (random.normal(size=(count, 50)) + 0.3 * random.normal(size=(3, count, 50))).astype(np.float32)
    true_site = np.argmax(np.tensordot([2.0, -1.0, 0.5], scores, 1) + random.gumbel(size=(count, 50)), axis=1)
    target = np.exp(-0.5 * ((np.arange(50) - true_site[:, None]) / 0.45) ** 2)

    def loss(coefficients):
        logs = special.log_softmax(np.tensordot(coefficients, scores, 1), axis=1)
        return (coefficients @ coefficients / 2 - (target / target.sum(axis=1, keepdims=True) * logs).sum()) / count

    found = conditional_logit.fit([scores[:, :10], scores[:, 10:]], sites, xy[true_site], np.ones(count))
    assert loss(found) == pytest.approx(optimize.minimize(loss, np.zeros(3)).fun, abs=2e-4)


def test_unseen_authors_are_placed_and_their_radii_hold(saltmere):
    indexed = saltmere.indexed
    split = split_by_author(indexed)
    train, test = split.train, split.test
    model = DefaultLocator.train(indexed.stream.take(train), indexed.space.take(train), indexed.author_ids[train])
    found = model.predict(indexed.stream.take(test))
    error_m = indexed.space.distance_m(found[["x", "y"]].to_numpy(), indexed.space.xy[test])
    assert np.median(error_m) < indexed.space.scale_m / 3  # which is the error of always guessing the centre
    assert 0.72 < (error_m <= found["radius80_m"]).mean() < 0.88
    restored = DefaultLocator.from_tables(indexed.space, model.to_tables()).predict(indexed.stream.take(test))
    pd.testing.assert_frame_equal(restored, found)


def test_an_answer_explains_itself(saltmere):
    answer = geotext.explain_location(saltmere, "A sunny loft in Copper Quay")
    assert answer.informative
    assert answer.neighbourhoods["term"].iloc[0] == answer.reasons["term"].iloc[0] == "Copper Quay"
    assert answer.surface.values.sum() * answer.surface.grid.cell_m**2 / 1e6 == pytest.approx(1, abs=0.01)
    assert answer.surface.regions[0].area > answer.surface.regions[1].area > answer.surface.regions[2].area > 0
    for text in ("Fresh linen and towels are provided.", "", "🏠"):
        vague = geotext.explain_location(saltmere, text)
        assert not vague.informative
        assert vague.radius80_m > 2.5 * answer.radius80_m


def test_the_world_and_the_antimeridian():
    random = np.random.default_rng(0)
    towns = {"Suva": (-18, 179.9), "Oslo": (60, 10.7), "Lima": (-12, -77), "Apia": (-13.8, -171.8)}
    names = random.choice(list(towns), 600)
    place = np.array([towns[name] for name in names]) + random.normal(0, 0.3, (600, 2))
    texts = [f"note {random.integers(1e6)} {random.integers(1e6)} from {name}" for name in names]
    corpus = geotext.read(pd.DataFrame({"text": texts, "lat": place[:, 0], "lon": (place[:, 1] + 180) % 360 - 180}))
    found = geotext.TextLocator().fit(corpus).predict(list(towns))
    assert np.abs((found - np.array(list(towns.values())) + 180) % 360 - 180).max() < 0.3
    assert np.abs(found[:, 1]).max() <= 180


def test_the_number_of_workers_changes_nothing(saltmere, monkeypatch):
    indexed, results = saltmere.indexed, []
    for workers in ("1", "3"):
        monkeypatch.setenv("GEOTEXT_WORKERS", workers)
        model = DefaultLocator.train(indexed.stream, indexed.space, indexed.author_ids)
        results.append(model.predict(tokenise(saltmere.mapped.texts.rows(slice(900)))))
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_a_name_counts_for_more_where_a_text_claims_it():
    random = np.random.default_rng(0)
    names = np.array(["Alder", "Birch", "Cedar", "Damson", "Elder", "Fir"])
    own, other = random.integers(0, 6, (2, 1500))
    clauses = [
        [f"We live inside {names[a]}.", f"We commute towards {names[b]}."] for a, b in zip(own, other, strict=True)
    ]
    texts = [
        f"{' '.join(random.permutation(two))} {' '.join(random.integers(1e6, size=6).astype(str))}" for two in clauses
    ]
    table = pd.DataFrame({"text": texts, "lat": random.normal(40, 0.002, 1500), "lon": random.normal(own / 30, 0.002)})
    context = fit_locator(geotext.read(table)).context
    stream = tokenise(pd.DataFrame({"text": ["We live inside Zed.", "We commute towards Zed."]}))
    claimed, mentioned = context.factors(stream, np.array([3, 7]), np.array([1, 1]))
    assert claimed > 2 * mentioned


def test_a_clue_that_widens_the_circle_is_not_telling(saltmere):
    locator = fit_locator(saltmere)
    sites = locator.sites
    outskirts = np.linalg.norm(sites.xy - sites.share @ sites.xy, axis=1)
    probabilities = sites.share * (outskirts > np.quantile(outskirts, 0.8))
    found = locator.summarise(np.array([probabilities / probabilities.sum(), sites.share]), np.ones(2, bool))
    assert found["radius80_m"][0] > found["radius80_m"][1]
    assert not found["telling"].any()


def test_templates_that_chain_the_authors_leave_some_to_hold_out():
    random = np.random.default_rng(0)
    author = np.arange(900) // 3
    # Each author has a text in common with the one before, and another with the one after.
    template = np.where(np.arange(900) % 3 == 2, 1000 + author, author + np.arange(900) % 3)
    texts = [f"{'east' if n % 2 else 'west'} room {n} a{n} b{n} c{n}" for n in template]
    table = pd.DataFrame({"text": texts, "author": author, "lat": random.normal(40, 0.01, 900), "lon": template % 2})
    indexed = IndexedCorpus.of(geotext.read(table))
    split = split_by_author(indexed)
    assert split.test.sum() > 150
    assert not set(author[split.test]) & set(author[split.train])
    assert fit_locator(indexed).predict(tokenise(pd.DataFrame({"text": ["east"]})))["telling"].all()


def test_a_street_that_one_author_names_is_a_clue_but_never_for_a_viewer(saltmere):
    table = saltmere.mapped.text().to_frame("text").assign(author=saltmere.indexed.author_ids)
    table[["lon", "lat"]] = saltmere.indexed.space.to_lonlat(saltmere.indexed.space.xy)
    table.loc[0, "text"] = "Skateboarders like this room on Zwirnerstrasse"
    locator = fit_locator(geotext.read(table))
    home = locator.space.project(*table.loc[[0], ["lat", "lon"]].to_numpy(float).T)
    nearness = locator.sites.kernels[1][locator.sites.nearest(home)[0]]
    matrices = locator.term_matrices(tokenise(pd.DataFrame({"text": ["On Zwirnerstrasse", "On Qwertzstrasse"]})))
    named, unknown = locator.probabilities(matrices) @ nearness
    assert named > 2 * unknown
    alone = locator.term_matrices(tokenise(pd.DataFrame({"text": ["Zwirnerstrasse", "Skateboarders"]})))
    assert locator.term_model.has_clue(alone).tolist() == [True, False]
    named, unknown = locator.probabilities(matrices.keep_terms(locator.term_model.widely_used))
    assert named == pytest.approx(unknown, rel=1e-5)


def test_a_real_city_that_trained_no_model(real_data, tmp_path):
    score.split(real_data / "cities/manchester", tmp_path)
    located = predict_positions(fit_locator(tmp_path / "train.csv"), tmp_path / "texts.csv")
    located.to_csv(tmp_path / "out.csv", index=False)
    figures = score.locate(tmp_path / "out.csv", tmp_path)
    assert figures["median_m"] < 0.75 * figures["cell_classifier_median_m"]
    assert 0.76 < figures["inside_radius80"] < 0.86


def test_training_finds_the_terms_that_tell_the_truth():
    random = np.random.default_rng(0)
    text = np.repeat(np.arange(300), 4)
    features = random.normal(size=(len(text), 3)).astype(np.float32)
    log_ratios = random.normal(size=(len(text), BANDWIDTHS, 6)).astype(np.float32)
    is_honest = features[:, 0] > 0
    log_ratios[is_honest, 1, 0] += 1
    nothing = np.zeros((300, 6))
    network = locator_training.fit(
        [locator_training.Examples(nothing, nothing, np.ones(300), text, features, log_ratios)]
    )
    weights = network.weights(features)[:, 1]
    assert weights[is_honest].mean() > 0.5 > 2 * abs(weights[~is_honest].mean())


def test_packed_weights_are_right_to_two_figures():
    random = np.random.default_rng(1)
    texts = sparse.random_array((60, 20), density=0.3, rng=random, format="csr")
    problem = (texts, random.integers(0, 70, 60), np.eye(70), np.ones(60))
    assert ridge.unpack(ridge.fit(*problem, packed=True)) == pytest.approx(ridge.fit(*problem), rel=2**-8)


def test_a_corpus_that_is_read_in_parts_teaches_as_much(saltmere, monkeypatch):
    city = saltmere.indexed
    whole = DefaultLocator.train(city.stream, city.space, city.author_ids)
    monkeypatch.setattr("geotext.locate.training_texts.PART_TOKENS", len(city.stream) // 7)
    parted = DefaultLocator.train(city.stream, city.space, city.author_ids)
    assert parted.terms.equals(whole.terms)
    assert (parted.term_model.authors != whole.term_model.authors).nnz == 0
    pd.testing.assert_frame_equal(parted.term_model.traits, whole.term_model.traits, atol=1e-5)
    apart_m = city.space.distance_m(*(own.predict(city.stream)[["x", "y"]].to_numpy() for own in (whole, parted)))
    assert np.median(apart_m) < whole.sites.spacing_m / 2


def test_a_rough_first_fit_leaves_the_regression_as_it_was_and_the_points_close(saltmere, monkeypatch):
    texts = (saltmere.indexed.stream, saltmere.space, saltmere.indexed.author_ids)
    thorough = DefaultLocator.train(*texts)
    monkeypatch.setattr("geotext.locate.default._DRAFT_ABOVE_TEXTS", 0)
    rough = DefaultLocator.train(*texts)
    np.testing.assert_array_equal(rough.term_model.coefficients, thorough.term_model.coefficients)
    assert not np.array_equal(rough.logit_coefficients, thorough.logit_coefficients)
    some = saltmere.indexed.stream.take(np.arange(200))
    points = [locator.predict(some)[["x", "y"]].to_numpy() for locator in (rough, thorough)]
    assert np.median(saltmere.space.distance_m(*points)) < thorough.sites.spacing_m


@given(st.integers(1, 130), st.floats(0, 1), st.integers(0, 9))
def test_smoothing_over_sites_is_a_product_of_matrices(sites, filled, seed):
    random = np.random.default_rng(seed)
    weights = random.random((sites, sites)) * (random.random((sites, sites)) < filled**4)
    counts = sparse.csr_array(random.poisson(0.2, (7, sites)).astype(np.float32))
    np.testing.assert_allclose(SiteSmoother.of(weights).smooth(counts), counts @ weights, rtol=1e-5)
