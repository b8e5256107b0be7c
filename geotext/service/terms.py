"""Where terms are used."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.parallel import shards
from geotext.progress import report
from geotext.service import documents as quoting
from geotext.service.study import Study
from geotext.service.surfaces import Surface
from geotext.spatial import ripley
from geotext.spatial.density import Grid, default_bandwidth_m, kde, round_figure
from geotext.spatial.locality import locality
from geotext.spatial.predictors import RipleySettings, predictors
from geotext.text import ngrams, phrase_filters
from geotext.text.scanner import PAUSE
from geotext.text.stream import keys, tokenise

SHARE = "Share of local authors"


@dataclass(frozen=True, eq=False)
class Term:
    """One phrase as asked for. `circle` is its row of `locality`, or None if no document uses it.

    `across` is the least gap that it may not span.
    For someone without detail, a phrase that too few use is as one that none does, and is marked `withheld` either way.
    """

    text: str
    key: str
    across: int
    documents: Ints
    circle: pd.Series | None
    withheld: bool = False


def index(study: Study, min_documents: int | None = None) -> ngrams.NgramCounts:
    if min_documents is not None and min_documents < 1:
        raise InputError("The least number of documents must be 1 or more.")
    least = min_documents or ngrams.default_min_documents(len(study.mapped))
    return study.once(("index", least), lambda: ngrams.build(study.stream, min_documents=least).counts())


def statistics(
    study: Study, *, min_documents: int | None = None, paper: bool = False, border: bool = False
) -> pd.DataFrame:
    """A row per n-gram, most local first, with the paper's 24 predictors and the centre of its circle."""

    def compute() -> dict[str, pd.DataFrame]:
        indexed = study.indexed
        report("Counting phrases")
        chosen = (
            ngrams.paper_index(indexed.stream, min_uses=min_documents or ngrams.PAPER_MIN_USES).counts()
            if paper
            else index(study, min_documents)
        )
        if chosen.terms.empty:
            raise UnsuitableCorpusError("No term is used often enough to measure. Lower the bar with --min-count.")
        report("Measuring where each term is used")
        circles = locality(indexed.space, chosen.matrix, indexed.author_ids)
        if study.workspace and not paper and min_documents is None:
            study.kept("catalogue", lambda: _catalogue(study, circles))
        report("Measuring how each term is spread")
        measured = predictors(indexed.space, chosen.matrix, chosen.terms["key"].tolist(), RipleySettings(border=border))
        longitude, latitude = study.mapped.documents[["longitude", "latitude"]].to_numpy()[circles["centre"]].T
        table = pd.concat(
            [
                chosen.terms[["term", "documents", "uses", "words"]],
                circles[["authors", "locality", "radius_m"]],
                measured,
            ],
            axis=1,
        )
        table = table.assign(latitude=latitude, longitude=longitude)
        return {
            "terms": table.sort_values(["locality", "documents"], ascending=False, kind="stable", ignore_index=True)
        }

    table = study.kept(("terms", min_documents, paper, border), compute)["terms"]
    if study.access.detail:
        return table
    known = common(study)
    return table[[key in known for key in keys(table["term"].tolist())]].drop(columns=["latitude", "longitude"])


def common(study: Study) -> set[str]:
    """The keys of the indexed phrases that enough authors use for anyone to be shown them."""

    def count() -> dict[str, pd.DataFrame]:
        counted = index(study)
        return {"keys": counted.terms.loc[study.anonymity.safe_rows(counted.matrix), ["key"]]}

    return study.once("common", lambda: set(study.latest("common", "", count)["keys"]["key"].tolist()))


def catalogue(study: Study) -> pd.DataFrame:
    """The terms that stand on their own, most local first, under their numbers in the index."""
    table = study.kept("catalogue", lambda: _catalogue(study))["catalogue"]
    return table if study.access.detail else study.once("open terms", lambda: table[table["key"].isin(common(study))])


def _catalogue(study: Study, circles: pd.DataFrame | None = None) -> dict[str, pd.DataFrame]:
    """`circles` are those of all the indexed terms, if they are known."""
    report("Counting phrases")
    whole, weights = phrase_filters.is_whole_phrase(index(study).terms), study.indexed.weights
    members = index(study).matrix
    share = np.concatenate([members[rows].astype(bool) @ weights for rows in shards(np.diff(members.indptr), 5e6)])
    if circles is None:
        report("Finding the most local terms")
        circles = locality(study.space, members[whole], study.indexed.author_ids).set_axis(np.flatnonzero(whole))
    table = index(study).terms[whole].join(circles).assign(author_share=share[whole] / weights.sum())
    return {"catalogue": table.sort_values(["locality", "documents"], ascending=False, kind="stable")}


def most_local(study: Study, most: int = 300) -> pd.DataFrame:
    return study.once(
        ("most local", most, study.access.detail),
        lambda: phrase_filters.drop_overlapping(catalogue(study).query("locality > 0"), most),
    )


def prepare(study: Study) -> pd.DataFrame:
    """Gives `most_local`, having done all the slow work that a first look at any term would wait for."""

    def first_look() -> None:
        report("Measuring the first term")  # which, on a first launch, compiles the kernels
        for text in most_local(study)["term"].head(1):
            l_curve(study, term := look_up(study, text))
            surface(study, term, default_bandwidth_m(study.space), relative=False)

    study.once("first look", first_look)
    return most_local(study)


def suggestions(study: Study) -> list[str]:
    """What a search offers: the most local terms, then the most used."""

    def build() -> list[str]:
        known = catalogue(study)
        return list(dict.fromkeys([*known["term"].head(1500), *known.nlargest(1500, "documents")["term"]]))

    return study.once(("suggestions", study.access.detail), build)


def look_up(study: Study, text: str) -> Term:
    """Any phrase, of any length and however rare."""

    def build() -> Term:
        (key,), indexed = keys([text]), study.indexed
        # Whoever types "B&B" or "Washington, DC" means the punctuation too.
        across = max(PAUSE, int(tokenise(pd.DataFrame({"text": [text]})).gap[1:].max(initial=0)) + 1)
        documents = pd.unique(indexed.stream.document[indexed.stream.find(key, across=across)])
        members = sparse.csr_array(
            (np.ones(len(documents)), documents, [0, len(documents)]), shape=(1, len(indexed.author_ids))
        )
        return Term(
            text,
            key,
            across,
            documents,
            locality(indexed.space, members, indexed.author_ids).iloc[0] if len(documents) else None,
        )

    term = study.recent(("term", text), build)
    if study.access.detail or study.anonymity.is_safe(term.documents):
        return term
    return Term(text, term.key, term.across, term.documents[:0], None, withheld=True)


def sentences(study: Study, term: Term, most: int = 60) -> pd.DataFrame:
    return quoting.sentences(study, [term.key], term.documents, across=term.across, most=most)


def l_curve(study: Study, term: Term, *, border: bool = False) -> pd.DataFrame:
    settings = RipleySettings(bin_m=ripley.default_bin_m(study.space), border=border)
    return study.recent(
        ("curve", term.text, border),
        lambda: ripley.curve(study.space, term.documents, study.indexed.author_ids, term.key, settings),
    )


def bandwidths_m(study: Study) -> tuple[list[float], float]:
    """Sensible choices, and the default among them."""
    usual = default_bandwidth_m(study.space)
    return sorted({round_figure(usual * factor) for factor in (0.33, 0.5, 0.7, 1, 1.4, 2, 3)}), usual


def surface(study: Study, term: Term, bandwidth_m: float, *, relative: bool) -> Surface:
    key = ("surface", term.text, bandwidth_m, relative, study.access.detail)
    return study.recent(key, lambda: density(study, term.documents, bandwidth_m, relative=relative))


def density(study: Study, documents: Ints, bandwidth_m: float, *, relative: bool = False) -> Surface:
    """Of some documents per km², or if `relative` the share of the local authors who wrote one."""
    space, indexed = study.space, study.indexed

    def everyone() -> tuple[Grid, Floats]:
        grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
        return grid, kde(grid, space.xy, bandwidth_m, indexed.weights)

    grid, authors = study.recent(("everyone", bandwidth_m), everyone)
    xy, weights = space.xy[documents], indexed.weights[documents]
    if relative:
        # Two imagined authors who do not use the term, so that a lone text is not a hot spot.
        values = kde(grid, xy, bandwidth_m, weights) / (
            authors + 2 / (2 * np.pi * max(bandwidth_m, grid.cell_m / 2) ** 2)
        )
    else:
        values = kde(grid, xy, bandwidth_m) * 1e6
    top = weighted_quantile(values[grid.nearest(xy)], weights, 0.95)
    levels = [float(f"{top * step:.2g}") for step in (0.15, 0.35, 0.6, 0.85)]
    return Surface.of(SHARE if relative else "Texts per km²", grid, values, levels).shown(study, documents)
