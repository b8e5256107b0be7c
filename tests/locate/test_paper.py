import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import distance
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.manifold import ClassicalMDS
from sklearn.preprocessing import normalize

import geotext
from geotext.locate.paper import bag_of_words
from geotext.locate.paper.cells import GridCells
from geotext.locate.paper.concepts import ConceptualSpace, weigh
from geotext.locate.paper.lda import TopicModel
from geotext.locate.split import split_by_author
from geotext.service.analyses import topics as topic_results
from geotext.spatial.autocorrelation import moran
from geotext.text.stream import tokenise


@settings(max_examples=5)
@given(st.integers(0, 1000))
def test_moran_agrees_with_esda(seed):
    import esda
    import libpysal

    random, lattice = np.random.default_rng(seed), libpysal.weights.lat2W(6, 7, rook=False)
    values = random.random((42, 3)) + np.outer(np.arange(42) / 42, [0, 0.4, 3])
    ours = moran(values, sparse.csr_array(lattice.sparse))
    for column, row in zip(values.T, ours.itertuples(), strict=True):
        theirs = esda.Moran(column, lattice, permutations=999)
        assert row.moran_i == pytest.approx(theirs.I)
        assert min(row.p_value, 1 - row.p_value) == pytest.approx(theirs.p_sim, abs=0.12)
    assert ours["p_value"].iloc[-1] == 0.001


def test_words_used_at_random_are_not_geo_indicative(saltmere):
    cells = GridCells.of(saltmere.space, saltmere.indexed.author_ids)
    random = np.random.default_rng(0)
    used = random.random((len(saltmere.space), 400)) < 0.05
    used[:, 0] = saltmere.space.xy[:, 0] < -2000
    used[:, 1] = True
    table = cells.indicativeness(cells.means(used.astype(float), by_author=True))
    assert table["geo_indicative"].sum() <= 2
    assert (table["p_value"] < 0.05).mean() < 0.09
    assert table["moran_i"].idxmax() == table["entropy"].idxmin() == 0
    assert table.at[1, "p_value"] == 1
    assert table.at[1, "entropy"] == pytest.approx(np.log(len(cells.xy)))


def test_weights_follow_the_papers_formulas():
    counts = np.array([[2.0, 1, 0], [0, 1, 3]])
    bags, joint = sparse.csr_array(counts), counts / 7
    tfidf = counts / counts.sum(axis=1, keepdims=True) * np.log(2 / np.array([1, 2, 1]))
    assert weigh(bags, "tfidf", (counts > 0).mean(axis=0)).toarray() == pytest.approx(tfidf)
    ppmi = np.log(np.maximum(joint / np.outer(joint.sum(axis=1), joint.sum(axis=0)), 1))
    assert weigh(bags, "ppmi", joint.sum(axis=0)).toarray() == pytest.approx(ppmi)


def test_the_space_is_classical_mds():
    bags = sparse.csr_array(np.random.default_rng(0).poisson(0.4, (60, 300)).astype(float))
    space = ConceptualSpace.fit(bags, "ppmi", 5)
    unit = normalize(weigh(bags, "ppmi", space.share)[:, space.words]).toarray()
    expected = ClassicalMDS(5, metric="precomputed").fit_transform(distance.squareform(distance.pdist(unit)))
    assert len(space.words) == 30
    assert distance.pdist(space.transform(bags)) == pytest.approx(distance.pdist(expected))


def test_only_nouns_and_adjectives_are_kept():
    nouns = ["garden", "kitchen", "balcony", "piano", "river", "bridge", "tower", "market", "harbour", "window"]
    texts = [f"We quickly admired the beautiful {noun} and enjoyed it." for noun in nouns] * 50
    stream = tokenise(pd.DataFrame({"text": texts}))
    zipf = np.zeros(len(stream.words))
    assert set(bag_of_words.vocabulary(stream, zipf, "en")["key"]) == {*nouns, "beautiful"}
    assert "quickly" in set(bag_of_words.vocabulary(stream, zipf, "fa")["key"])
    assert "is off" in bag_of_words.tagger_note("fa")


def test_the_experiment(saltmere, small_fits):
    tables = geotext.evaluate_locate(saltmere)
    median = tables["summary"].set_index(["place_names", "method"])["median_m"]
    assert len(median) == 12
    assert median["kept", "default"] < median["removed", "default"] < median["removed", "centre"]
    assert median["kept", "centre"] < median["kept", "random"]
    assert tables["summary"].eval("median_low_m <= median_m <= median_high_m").all()
    assert set(tables["spaces"]["weighting"]) == {"tfidf", "ppmi"}
    assert not {"fenwick", "ropery"} & set(topic_results.models(saltmere.view).vocabulary["key"])
    split = split_by_author(saltmere.indexed)
    assert not set(saltmere.indexed.author_ids[split.train]) & set(saltmere.indexed.author_ids[split.test])


def test_similar_texts_are_elsewhere(saltmere):
    alike = geotext.similar_texts(saltmere, "In Fenwick. The kitchen has a dishwasher and a coffee machine.")
    texts = saltmere.corpus.to_frame().set_index("id").loc[alike["id"], "text"]
    assert texts.str.contains("kitchen").all()
    assert (alike["distance_m"] >= 1000).all()


def test_tehran(real_data, small_fits):
    tables = geotext.evaluate_locate(geotext.read(real_data / "cities/tehran/ads.csv"))
    median = tables["summary"].set_index(["place_names", "method"])["median_m"]
    assert median["kept", "default"] < median["kept", "centre"] / 5
    assert "lda" in median["removed"]


@pytest.mark.parametrize("topics", [2, 6, 10])
def test_topics_and_their_shares_are_scikit_learns(topics):
    random = np.random.default_rng(topics)
    counts = random.poisson(random.gamma(0.1, 2, (3, 40))[random.integers(0, 3, 120)])
    counts[7] = 0
    bags = sparse.csr_array(counts.astype(float))
    model = LatentDirichletAllocation(topics, max_iter=12, mean_change_tol=0.01, random_state=0).fit(bags)
    own = TopicModel.fit(bags, topics)
    assert own.word_counts == pytest.approx(model.components_, rel=1e-4)
    assert own.shares(bags) == pytest.approx(model.transform(bags), abs=1e-6)
