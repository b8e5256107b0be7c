"""Speed beside the peers, in one run: python -m benchmarks.speed"""

from dataclasses import replace

import numpy as np
import pandas as pd
from KDEpy import FFTKDE
from scipy import sparse
from scipy.spatial import ConvexHull, QhullError, cKDTree
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import real_data
from benchmarks.real_data import best_time
from geotext.arrays import Floats
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.spatial.density import Grid, kde
from geotext.spatial.predictors import PAPER, RipleySettings, predictors
from geotext.text import ngrams
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import tokenise

_PEER_PAIRS = 1e9  # past this many, both sides take an even sample of the terms, or the peer would need an hour


def tenfold(corpus: Corpus) -> Corpus:
    """Ten jittered copies. Each has its own authors and its own rare words, so that the vocabulary grows too."""
    random, documents, texts = np.random.default_rng(0), [], []
    for copy in range(10):
        moved = corpus.documents[["latitude", "longitude"]] + random.normal(0, 0.001, (len(corpus), 2))
        documents.append(corpus.documents.assign(**moved, author=corpus.documents["author"] + f"-{copy}"))
        texts.append(
            corpus.texts.frame().apply(
                lambda field, copy=copy: field.str.replace(r"(\w{10,})", rf"\1{'abcdefghij'[copy]}", regex=True)
            )
        )
    stacked = pd.concat(documents, ignore_index=True)
    return replace(corpus, documents=stacked, texts=Texts.stack(map(Texts.of, texts)), attributes=stacked[[]])


def scipy_loop(xy: Floats, members: sparse.csr_array, area_m2: float) -> list[list[float]]:
    rows = []
    for documents in np.split(members.indices, members.indptr[1:-1]):
        points = xy[documents]
        if len(points) < 4:
            continue
        pairs, nearest = pdist(points), cKDTree(points).query(points, 4)[0][:, 1:]
        within = np.cumsum(np.bincount(np.ceil(pairs / 50).astype(int), minlength=101)[:101])
        curve = np.sqrt(area_m2 * within / len(pairs) / np.pi)
        try:
            hull = ConvexHull(points).volume
        except QhullError:
            hull = np.nan
        centred = curve - curve.mean()
        shape = [(centred**power).mean() / (centred.std() ** power or np.nan) for power in (3, 4)]
        spread = np.sqrt(points.var(axis=0).sum())
        rows.append(
            [len(points), spread, *nearest.mean(axis=0), *np.median(nearest, axis=0), pairs.mean(), np.median(pairs)]
        )
        rows[-1] += [*curve[1:].reshape(10, 10).mean(axis=1), *shape, hull, len(points) / hull]
    return rows


def compare(title: str, corpus: Corpus) -> list[tuple[str, str, float, float, str]]:
    indexed, least = IndexedCorpus.of(corpus), ngrams.default_min_documents(len(corpus))
    space, texts = indexed.space, corpus.text().tolist()
    vectorizer = CountVectorizer(ngram_range=(1, 3), min_df=least, strip_accents="unicode")
    ours = best_time(lambda: ngrams.build(tokenise(corpus.texts), min_documents=least).matrix, 5)
    rows = [
        (
            title,
            "1-3-gram index",
            best_time(lambda: vectorizer.fit_transform(texts), 2),
            ours,
            f"{len(corpus):,} documents",
        )
    ]

    index = ngrams.paper_index(indexed.stream)
    step = int((index.terms["documents"].astype(float) ** 2 / 2).sum() // _PEER_PAIRS) + 1
    members, keys = index.matrix[::step], index.terms["key"].tolist()[::step]
    peer = best_time(lambda: scipy_loop(space.xy, members, space.window.area), 2)
    exact = predictors(space, members, keys, RipleySettings(exact_up_to=int(np.diff(members.indptr).max())))
    error = (predictors(space, members, keys, PAPER) / exact - 1).abs().drop(columns=["l_skewness", "l_kurtosis"])
    remark = f"{len(keys):,} of {len(index):,} terms; estimates within {error.max().max():.2%}"
    rows.append((title, "24 predictors", peer, best_time(lambda: predictors(space, members, keys), 5), remark))

    grid = Grid.around(space, margin_m=1500, cell_m=25)
    nodes = np.stack(np.meshgrid(grid.x, grid.y, indexing="ij"), axis=-1).reshape(-1, 2)

    def theirs() -> Floats:
        # In units of the bandwidth, since KDEpy cannot find the support of a kernel hundreds of units wide.
        density: Floats = FFTKDE(bw=1).fit(space.xy / 300).evaluate(nodes / 300) / 300**2
        return density.reshape(grid.columns, grid.rows).T

    surface = kde(grid, space.xy, 300) / len(space)
    remark = (
        f"{grid.columns} x {grid.rows} nodes; "
        f"differ by {np.abs(surface - theirs()).max() / surface.max():.0e} of the peak"
    )
    return [*rows, (title, "KDE surface", best_time(theirs, 5), best_time(lambda: kde(grid, space.xy, 300), 5), remark)]


def main() -> None:
    washington = real_data.read("washington-dc")
    corpora = {"Washington": washington, "New York": real_data.read("new-york"), "Washington x 10": tenfold(washington)}
    rows = [row for title, corpus in corpora.items() for row in compare(title, corpus)]
    table = pd.DataFrame(rows, columns=["corpus", "work", "peer_s", "geotext_s", "remark"])
    table.insert(4, "times", (table["peer_s"] / table["geotext_s"]).round(1))
    print(table.round(4).to_string(index=False))


if __name__ == "__main__":
    main()
