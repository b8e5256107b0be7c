import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import geotext
from geotext.names.comparison import audit, name_lists
from geotext.names.finding import find_gazetteer
from geotext.names.models import tree_training
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.paper import experiment, folding, random_forest
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.analyses import names
from geotext.service.view import View
from geotext.text.stream import keys


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(600, 5)), columns=list("abcde")).astype(np.float32).astype(float)
    labels = (x["a"] + x["b"] ** 2 + random.normal(size=600) > 1).to_numpy()
    return x.mask(random.random(x.shape) < 0.1), labels


def test_a_forest_predicts_the_same_from_plain_arrays(data, tmp_path):
    forest = tree_training.paper_forest(trees=20).fit(*data)
    tree_training.from_forest(forest).save(tmp_path / "forest.npz")
    np.testing.assert_allclose(
        TreeEnsemble.load(tmp_path / "forest.npz").predict(data[0]), forest.predict_proba(data[0])[:, 1], atol=1e-6
    )


def test_boosted_trees_do_too_and_their_reasons_add_up(data):
    model = tree_training.boost(*data, np.ones(600), rounds=50)
    trees = tree_training.from_boosting(model)
    np.testing.assert_allclose(expit(trees.predict(data[0])), model.predict(data[0]), atol=1e-5)
    assert np.ptp(trees.predict(data[0]) - trees.contributions(data[0]).sum(axis=1)) < 1e-4


def test_boosted_trees_split_as_the_originals_do_on_missing_values_and_at_thresholds(data):
    x, labels = data
    x = x.assign(e=x["e"].mask(labels & (x.index % 2 == 0)))  # so that some splits ask only whether it is missing
    model = tree_training.boost(x, labels, np.ones(600), rounds=50)
    trees = tree_training.from_boosting(model)
    rows = [x]
    for column, name in enumerate(x):
        at = trees.threshold[(trees.feature == column) & (np.abs(trees.threshold) < 1e6)]
        for values in (at, np.nextafter(at, np.float32(np.inf))):
            rows.append(x.assign(**{name: np.resize(values, len(x)).astype(float)}))
    rows = pd.concat(rows)
    np.testing.assert_allclose(trees.predict(rows), model.predict(rows, raw_score=True), atol=1e-5)
    # Contributions are measured from the mean training row.
    np.testing.assert_allclose(
        trees.contributions(x).sum(axis=1), trees.predict(x) - trees.predict(x).mean(), atol=1e-4
    )


def test_only_the_papers_method_drops_repeated_positions(saltmere):
    doubled = View.of(geotext.read(pd.concat([saltmere.corpus.to_frame()] * 2)))
    thinned, default = (names.table(doubled, method).set_index("term")["documents"] for method in ("paper", "default"))
    assert default["Quillmoor"] == 2 * thinned["Quillmoor"]


def test_the_experiment(saltmere):
    tables = geotext.evaluate_names({"home": saltmere, "away": geotext.load("example-tarnholm")}, splits=3, trees=40)
    f = tables["forest"].set_index("model")["f"]
    assert f["common names"] > f["random labels"] + 0.2
    assert tables["forest"]["paper_f"].tolist() == [0.807, 0.872, 0.047]
    by_phrase, by_name = tables["splits"]["f"]
    assert by_phrase == f["common names"] != by_name
    assert len(tables["predictors"]) == len(tables["importance"]) == len(tables["correlations"]) - 1 == 24
    assert tables["importance"]["gini_importance"].sum() == pytest.approx(1)
    transfer = tables["transfer"].iloc[0]
    assert transfer["threshold"] == tables["forest"].at[0, "threshold"]
    assert transfer["f"] == pytest.approx(2 / (1 / transfer["precision"] + 1 / transfer["recall"]))


def test_a_split_by_name_keeps_each_name_on_one_side(saltmere):
    listed = name_lists.combine(saltmere.corpus.references)
    city = experiment.LabelledNgrams.of(names.paper_ngrams(saltmere.view), listed)
    groups = city.name_groups()

    def names_on_both_sides(train):
        return set(city.listed_as[train & city.common]) & set(city.listed_as[~train & city.common])

    for seed in range(3):
        train = experiment.training_half(city.common, seed, groups)
        assert names_on_both_sides(experiment.training_half(city.common, seed))
        assert not names_on_both_sides(train)
        assert 0.2 < train[city.common].mean() < 0.8
        assert train[city.terms["key"].str.contains("tanner")].std() == 0  # with the fragment, which matches no name


def test_phrases_fold_into_names():
    uses = {
        "Adams Morgan": {"Adams Morgan": 200, "Adams": 210, "Morgan": 205, "in Adams": 90, "Morgan is": 60},
        "Petworth": {"Petworth": 400, "Petworth Metro": 60, "historic Petworth": 50, "The Petworth": 50},
        "North Petworth": {"North Petworth": 55},
        "Mt. Baker": {"Mt. Baker": 90, "Mount Baker": 50},
        "First Hill": {"First Hill": 60},
        "Hill": {"Hill": 900},
        "De Pijp": {"De Pijp": 100, "Pijp": 110},
        "downtown": {"downtown": 800, "to downtown": 500},
        "Dublin": {"Dublin": 900},
        "Dublin 4": {"Dublin 4": 70},
        "washer dryer": {"washer dryer": 70},
    }
    rows = [(name, term, count) for name, phrases in uses.items() for term, count in phrases.items()]
    ranked = pd.DataFrame(rows, columns=["name", "term", "uses"])
    ranked = ranked.assign(key=keys(ranked["term"].tolist()), score=np.random.default_rng(0).random(len(rows)))
    folded = folding.fold_into_names(ranked.drop(columns="name")).set_index("term")
    assert folded["score"].to_dict() == ranked.groupby("name")["score"].max().to_dict()
    assert folded["score"].is_monotonic_decreasing
    assert folded.at["Adams Morgan", "variants"] == "Adams|Morgan|in Adams|Morgan is"


def test_the_experiment_on_a_plain_corpus_equals_the_applications(saltmere):
    plain = experiment.evaluate_names({"home": saltmere.corpus}, splits=1, trees=30)
    served = geotext.evaluate_names({"home": saltmere}, splits=1, trees=30)
    assert list(plain) == list(served)
    for name, table in plain.items():
        pd.testing.assert_frame_equal(table, served[name])


def test_misses_have_causes_and_the_bias_shows(saltmere):
    listed = name_lists.combine(saltmere.corpus.references)
    result = audit.audit_names(saltmere, find_gazetteer(saltmere).names, listed, MIN_MAP_SCORE)
    missed = result.outcomes.query("outcome == 'missed'").set_index("name")["cause"]
    assert missed.to_dict() == dict.fromkeys(["Northern Ward", "Saint Aldric", "Slagfield"], "never mentioned")
    assert set(result.false_positives["term"]) == {"Hollin Green", "Marrowgate", "Lantern Quarter"}
    areas, contrast = audit.bias(saltmere.indexed, saltmere.corpus.references["Official districts"], result)
    assert areas.loc[areas["documents_per_km2"].idxmin(), "name"] == "Slagfield"
    assert set(contrast["attribute"]) == {"median_income", "documents_per_km2"}


def test_the_forest_does_not_mistake_a_larger_window_for_clustering(saltmere):
    described = random_forest.paper_ngrams(saltmere)
    widened = described.assign(**described.filter(regex=r"^l\d") * 2)
    pd.testing.assert_series_equal(random_forest.rank(widened)["score"], random_forest.rank(described)["score"])
