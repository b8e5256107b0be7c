"""The analyses, each of which returns what its command writes."""

import copy
from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import pandas as pd

from geotext.api.reading import view_of
from geotext.corpus import areas, query_texts, reading, times, writing
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.name_files import NamesLike, read_own_names
from geotext.corpus.query_texts import TextInput
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.locate import methods
from geotext.locate.explanation import LocationExplanation
from geotext.names.comparison.changes import changes_layer
from geotext.names.comparison.official_areas import compare_with_official, official_layer
from geotext.names.export import Shape
from geotext.names.query_positions import PositionsLike, read_points
from geotext.service import report
from geotext.service.analyses import (
    changes,
    classify,
    documents,
    locate,
    name_lists,
    names,
    own_names,
    temporal,
    terms,
    topics,
)
from geotext.service.analyses.names import Method, spatial_export
from geotext.service.results import Results
from geotext.service.view import View
from geotext.temporal import words


def term_statistics(
    data: CorpusLike, *, min_count: int | None = None, paper: bool = False, border: bool = False
) -> pd.DataFrame:
    """Return how local each word and phrase is, as `geotext terms` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    min_count
        The fewest documents that a term needs. By default this follows the corpus's size.
    paper
        Whether to choose the terms as McKenzie et al. (2018) do: 50 uses, 3 characters, and within 4 standard
        deviations of the mean.
    border
        Whether to apply border correction to Ripley's L.

    Returns
    -------
    A row per n-gram, the most local first: `term`, `documents`, `uses`, `words`, `authors`, `locality`, `radius_m`,
    the paper's 24 predictors, and the `latitude` and `longitude` of its hot spot. `locality` is the share of the term's
    authors in that circle, less the share of all authors there, less 1.25 / sqrt(authors).

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> locality = geotext.term_statistics(city, min_count=100).set_index("term")["locality"]
    >>> bool(locality["Fenwick"] > locality["wifi"])
    True
    """
    return terms.statistics(view_of(data), min_count=min_count, paper=paper, border=border).copy()


def find_names(
    data: CorpusLike,
    *,
    names: NamesLike | None = None,
    method: Method = "default",
    shape: Shape = "outer",
    min_score: float | None = None,
) -> gpd.GeoDataFrame:
    """Return the neighbourhood names that the texts use, with their footprints, as `geotext names` does.

    No list of names is needed. Each phrase is scored by how it is written and where it is used, and its footprint is
    where a good share of the local authors say that they are in it.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    names
        Your own names, to draw footprints for with no ranking: a list, a DataFrame or a path. Other spellings of a
        name follow it after vertical bars, or stand in a column `variants`.
    method
        "default", or "paper" for the random forest of McKenzie et al. (2018), whose shapes are convex hulls.
    shape
        "outer" for the whole footprint, "core" for its middle, "band" for its uncertain edge, "exclusive" for its
        area on the map, which overlaps no other, or "point" for where its label goes.
    min_score
        Return every candidate from this score, with a footprint or without; 0 gives them all. By default only the
        names on the map are returned: those with a place that score 0.25 or more (0.35 by the paper's method),
        and any that reviewers accepted.

    Returns
    -------
    A row per name that was not rejected, best first, in EPSG:4326: `term`, `score`, `variants` (joined by a
    vertical bar), `kind`, `status`, `authors` (who use it), `claimants` (who say that they are in it), `documents`,
    `model_score`, `reasons` and `note`. A footprint adds `footprint_authors` (who claim it from within), `area_km2`,
    its `expected_overlap` with an outline that people would draw, and the name that it is `part_of`. The names on the
    map and the best 400 can have one. `shape_source` is "estimated"; "drawn", by `drawn_by` reviewers with some
    `agreement`; or "point" for a name that too few claim for a footprint.

    With `names`, a row for each in their order: `term` and `variants` as given, a `score` of 1, the spellings that were
    `also_counted`, the counts and measures above, and the `reason` if it has no footprint.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> names = geotext.find_names(city).set_index("term")
    >>> names.at["North Bellcote", "variants"], names.crs.to_epsg()
    ('NoBe', 4326)
    >>> geotext.find_names(city, names=["Fenwick", "Atlantis"])["reason"].tolist()
    ['', 'never mentioned']
    """
    if names is None:
        return spatial_export(view_of(data), method, shape=shape, min_score=min_score)
    if method != "default" or min_score is not None:
        raise InputError("Your own names are not ranked, so `names` cannot go with `method` or `min_score`.")
    given = read_own_names(names)
    return own_names.layer(view_of(data), given, shape=shape)


def label_points(
    data: CorpusLike,
    points: PositionsLike,
    *,
    lat: str | None = None,
    lon: str | None = None,
    crs: str | int | None = None,
) -> pd.DataFrame:
    """Return your own rows with what people call each position, as `geotext label` does.

    Parameters
    ----------
    data
        The texts that the names come from: a DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    points
        A GeoDataFrame or GeoSeries in any CRS, a DataFrame, an (n, 2) array of latitude and longitude, a path or a
        corpus. A shape that is not a point stands for a point on its surface.
    lat, lon, crs
        The columns of `points` that hold the position, if they cannot be guessed, and their coordinate system.

    Returns
    -------
    The rows, in order and under their own index, with `name`, `share`, `second_name` and `second_share`. A share is
    that of the local authors who claim the name. All four are empty where there is too little data. A column of yours
    that has one of these names gains " (file)".

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> middle = geotext.find_names(city, shape="point").set_index("term").geometry["Fenwick"]
    >>> geotext.label_points(city, [[middle.y, middle.x], [48.14, 11.58]])["name"].tolist()
    ['Fenwick', '']
    """
    asked = read_points(points, lat=lat, lon=lon, crs=crs)
    return asked.with_answers(names.labels(view_of(data), asked))


def compare(
    earlier: CorpusLike,
    later: CorpusLike | None = None,
    *,
    at: str | pd.Timestamp | None = None,
    keep_order: bool = False,
) -> gpd.GeoDataFrame:
    """Return how each name changed between two snapshots of a city, or across a date, as `geotext compare` does.

    A permutation test deals authors between the periods within small blocks of the map, so that more texts in one
    place are no change. The false-discovery rate is held to 5%.

    Parameters
    ----------
    earlier, later
        Each a DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    at
        A date at which to divide `earlier`, in place of `later`.
    keep_order
        Whether to keep the two as they were given, even if their dates show that the first is the later.

    Returns
    -------
    A row per name, the surest change first: `term`, `change` (new, gone, grown, shrunk, moved or none), `p_value`,
    `q_value`, and for each side its share, claimants, documents and area. The geometry is the later footprint.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> changes = geotext.compare(city, at="2025-01-01").set_index("term")["change"]
    >>> changes[["Gasworks", "Lantern Quarter"]].tolist()
    ['gone', 'new']
    """
    if (later is None) == (at is None):
        raise TypeError("Give either a later corpus or a date.")
    if later is None:
        return changes_layer(changes.across_date(view_of(earlier), times.to_timestamp(at)).changes)
    return changes_layer(changes.between_corpora(view_of(earlier), view_of(later), keep_order=keep_order).changes)


def against_official(
    data: CorpusLike, *, reference: str | Path | gpd.GeoDataFrame | None = None, by_name: bool = False
) -> gpd.GeoDataFrame:
    """Return how people's names differ from some official areas, as `geotext official` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    reference
        The official areas: the title of one of the corpus's name lists, or else a file or a GeoDataFrame of named
        polygons. By default the corpus's first list that has polygons.
    by_name
        Whether to give a row per found name, and not per area.

    Returns
    -------
    A row per `area`, the largest difference first: its `authors`, the shares who use (`says_official`) and claim
    (`claims_official`) its own name, the same for the `top_name`, a `verdict`, and all the `names_used`. By name:
    `term`, `official`, the `overlap` (intersection over union), `spill_share` and `unclaimed_share`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.against_official(city).set_index("area").at["Saint Aldric", "top_name"]
    'Marrowgate'
    """
    view = view_of(data)
    if reference is None or (isinstance(reference, str) and _is_title(reference, view)):
        return official_layer(name_lists.against_official(view, reference), by_name=by_name)
    # Kept out of the view's lists, which a retrained model learns from.
    polygons = reading.read_references(documents.corpus(view), {"given": reference})["given"]
    if not areas.polygon_lists({"given": polygons}):
        raise InputError("The reference holds no polygon near the corpus, so it cannot be its official areas.")
    return official_layer(compare_with_official(names.gazetteer(view), polygons), by_name=by_name)


def words_in_time(
    data: CorpusLike, *, method: words.Method = "default", window_days: float | None = None
) -> pd.DataFrame:
    """Return whether each word is local always, in season or once, as `geotext time` does.

    The distance between a word's authors is measured in sliding windows, and f(t) = C + α sin(ωt + φ) is fitted to it,
    after Han et al. (2016).

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with dates.
    method
        "default", or the paper's "sin-mean" or "sin-median".
    window_days
        The length of the default's window. It follows the corpus's density unless given.

    Returns
    -------
    A row per word, the most local first: `term`, `pattern` (permanent, recurring, transient, moving or widespread),
    `c_m`, `amplitude_m`, `period_days`, `phase`, `p_value`, `documents` and `authors`, and more from the default.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.words_in_time(city).set_index("term").at["regatta", "pattern"]
    'recurring'
    """
    return temporal.table(view_of(data), method, window_days).drop(columns="spark")


def word_series(data: CorpusLike, term: str, *, method: words.Method = "default") -> pd.DataFrame:
    """Return how far apart the authors of one word or phrase were, window by window.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with dates.
    term
        Any word or phrase.
    method
        "default", or the "sin-mean" or "sin-median" of Han et al. (2016).

    Returns
    -------
    A row per window: `date`, `distance_m`, its LOESS `smooth_m`, the sinusoid's `fitted_m`, and `uses`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> list(geotext.word_series(city, "regatta"))
    ['date', 'distance_m', 'smooth_m', 'fitted_m', 'uses']
    """
    found = temporal.word_series(view_of(data), term, method)
    if found is None:
        raise UnsuitableCorpusError(f"{term!r} is used too little for this method to follow it through time.")
    return found.series.copy()


def locate_texts(data: CorpusLike, texts: TextInput, *, method: methods.Method = "default") -> pd.DataFrame:
    """Return where each text is likely to be from, as `geotext locate` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, to learn from.
    texts
        A list, an array, a Series, a DataFrame, a file or a corpus.
    method
        "default", or the "lda", "rcs" or "dcs" of Abbasi and Alesheikh (2023).

    Returns
    -------
    A row per text: `id`, `latitude`, `longitude`, the `radius80_m` within which four texts in five lie, whether it is
    `telling` (by the default method), and then the texts' own columns.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.locate_texts(city, ["A loft in Fenwick", "A flat"])["telling"].tolist()
    [True, False]
    """
    return locate.positions(view_of(data), query_texts.read(texts), method)


def explain_location(data: CorpusLike, text: str) -> LocationExplanation:
    """Return where one text is likely to be from, and why.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, to learn from.
    text
        The text to locate.

    Returns
    -------
    An object with `latitude`, `longitude`, `radius80_m`, the probability `surface`, the likeliest `neighbourhoods`
    (`term`, `probability`) and the words that decided, as `reasons` (`term`, `share`, `authors`).

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.explain_location(city, "A loft in Fenwick").neighbourhoods["term"].iloc[0]
    'Fenwick'
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected one text, not {type(text).__name__}. `locate_texts` takes many.")
    return copy.deepcopy(locate.explain(view_of(data), text))


def similar_texts(data: CorpusLike, text: str, *, most: int = 8) -> pd.DataFrame:
    """Return the documents most like a text, away from where it is likely to be from.

    Likeness is measured in the conceptual space of Abbasi and Alesheikh (2023), without the names of places.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    text
        The text to match.
    most
        How many documents to return, one for each author.

    Returns
    -------
    A row per document, the most alike first: `similarity`, `distance_m`, `id`, `latitude` and `longitude`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> len(geotext.similar_texts(city, "In Fenwick. A studio with fresh linen and towels for guests.", most=3))
    3
    """
    view = view_of(data)
    return documents.with_ids(view, locate.similar_texts(view, text, most))


def geo_indicativeness(data: CorpusLike, *, kind: methods.Kind = "topics") -> pd.DataFrame:
    """Return how far each topic belongs to one part of the map, as `geotext topics` does.

    The measures are the entropy and Moran's I over a grid of 1 km, after Abbasi and Alesheikh (2023).

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    kind
        "topics", "regions", "directions" or "words".

    Returns
    -------
    A row for each, the most clustered first: `words`, `entropy`, `moran_i`, `p_value`, `q_value` and `geo_indicative`.
    Regions and directions add the `id` and position of a typical text.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> table = geotext.geo_indicativeness(city, kind="words")
    >>> table["moran_i"].is_monotonic_decreasing
    True
    """
    view = view_of(data)
    return documents.with_ids(view, topics.table(view, kind))


def classify_texts(
    labelled: CorpusLike | Sequence[CorpusLike], texts: TextInput, *, embeddings: bool = False, adapt: bool = True
) -> pd.DataFrame:
    """Return each text's class, as some labelled texts teach it and as `geotext classify` does.

    Parameters
    ----------
    labelled
        A DataFrame, a GeoDataFrame, a path or a corpus with a label column, or a list of those with the same labels.
    texts
        A list, an array, a Series, a DataFrame, a file or a corpus.
    embeddings
        Whether to also use a language model, which needs the extra named embeddings and downloads 90 MB once.
    adapt
        Whether to also learn from the surest guesses about `texts` themselves.

    Returns
    -------
    A row per text: `id`, `label`, `probability`, and then the texts' own columns.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.classify_texts(city, ["Two cars collided on Vane Street, lane blocked"])["label"].tolist()
    ['crash']
    """
    training = [view_of(data) for data in (labelled if isinstance(labelled, list | tuple) else [labelled])]
    if not training:
        raise InputError("Give at least one labelled corpus to learn from.")
    return classify.classify(training[0], training, query_texts.read(texts), embeddings=embeddings, adapt=adapt)


def write_report(
    data: CorpusLike,
    path: str | Path,
    *,
    title: str | None = None,
    summary: str | None = None,
    credit: str | None = None,
    excerpts: bool = False,
) -> None:
    """Write the standalone report, as `geotext report` does.

    It is one HTML file that needs no network. It names no author, gives no exact position, and shows nothing that
    rests on fewer than five authors.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    path
        The .html file to write.
    title, summary, credit
        Your own words. For a stored corpus, the summary and the credit are by default those of the Share page.
    excerpts
        Whether to quote a few sentences for each name and term.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.write_report(city, "report.html", summary="Two districts go by other names.")
    """
    from geotext.views.report import page  # slow to import

    writing.check_format(Path(path), page.FORMATS)
    contents = report.collect(Results(view_of(data)), excerpts=excerpts)
    writing.write_bytes(page.render(contents, title=title, summary=summary, credit=credit), Path(path))


def _is_title(reference: str, view: View) -> bool:
    """Return whether a string is meant as the title of a name list, and not as a path."""
    path = Path(reference).expanduser()
    return reference in view.name_lists or not (path.suffix or path.exists())
