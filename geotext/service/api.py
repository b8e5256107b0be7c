"""The Python interface, which `geotext` itself exports. What needs scikit-learn is imported late, to save a second."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from geotext.classify.knowledge import KnowledgeSource
from geotext.corpus import query_texts, reading
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions, Source
from geotext.errors import UnsuitableCorpusError
from geotext.service import (
    comparison,
    documents,
    evaluation,
    locating,
    names,
    official_lines,
    temporal,
    terms,
)
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace.database import Workspace

Subject = Corpus | Study


def read(source: Source | Sequence[Source], **options: Any) -> Corpus:
    """A corpus from a file, several files, or a DataFrame. The options are those of `geotext import`."""
    return reading.read(source if isinstance(source, list | tuple) else [source], ReadOptions.of(options))


def load(name: str, *, workspace: str | Path | None = None) -> Study:
    """A stored corpus or an example city, with its decisions and kept results. Its documents are in `.corpus`."""
    return Library(Workspace.at(workspace)).open(name)


def as_study(subject: Subject) -> Study:
    return subject if isinstance(subject, Study) else Study(subject)


def term_statistics(
    subject: Subject, *, min_count: int | None = None, paper: bool = False, border: bool = False
) -> pd.DataFrame:
    """A row per n-gram with its spatial statistics, as `geotext terms` writes."""
    return terms.statistics(as_study(subject), min_documents=min_count, paper=paper, border=border).copy()


def find_names(
    subject: Subject, *, method: names.Method = "default", shape: names.Shape = "outer", min_score: float = 0.0
) -> gpd.GeoDataFrame:
    """Ranked candidates with their footprints, as `geotext names` writes."""
    return names.table(as_study(subject), method, shape=shape, min_score=min_score)


def compare(
    earlier: Subject, later: Subject | None = None, *, at: str | pd.Timestamp | None = None, keep_order: bool = False
) -> gpd.GeoDataFrame:
    """How each name changed between two corpora, or within one `at` a date.

    Where the corpora's dates show that they were given the other way round they are exchanged, unless `keep_order`.
    """
    if (later is None) == (at is None):
        raise TypeError("Give either a later corpus or a date.")
    first = as_study(earlier)
    if later is None:
        return comparison.changes_layer(comparison.across(first, pd.Timestamp(at)))
    return comparison.changes_layer(comparison.between(first, as_study(later), keep_order=keep_order))


def against_official(subject: Subject, *, reference: str | None = None, by_name: bool = False) -> gpd.GeoDataFrame:
    """People's names against one of the corpus's lists of polygons, as `geotext official` writes."""
    study = as_study(subject)
    return official_lines.lines_layer(study, official_lines.against_lines(study, reference), by_name=by_name)


def evaluate_names(cities: Mapping[str, Subject], *, splits: int = 100, trees: int = 500) -> dict[str, pd.DataFrame]:
    """The tables of McKenzie et al., trained on the first city. Each corpus needs name lists."""
    return evaluation.experiment(
        {title: as_study(subject) for title, subject in cities.items()}, splits=splits, trees=trees
    )


def words_in_time(
    subject: Subject, *, method: temporal.Method = "default", window_days: float | None = None
) -> pd.DataFrame:
    """A row per word with its pattern and sinusoid, as `geotext time` writes."""
    return temporal.table(as_study(subject), method, window_days).drop(columns="spark")


def word_series(subject: Subject, term: str, *, method: temporal.Method = "default") -> pd.DataFrame:
    """A row per window for one word or phrase: `date`, `distance_m`, `smooth_m`, `fitted_m` and `uses`."""
    if course := temporal.course(as_study(subject), term, method):
        return course.series.copy()
    raise UnsuitableCorpusError(f"{term!r} is used too little for this method to follow it through time.")


def evaluate_time(
    subject: Subject,
    *,
    places_from: str | None = None,
    cell_m: float | None = None,
    at: str | pd.Timestamp | None = None,
) -> dict[str, pd.DataFrame]:
    """The geotagging tables of Han et al., as `geotext evaluate time` prints."""
    return temporal.experiment(as_study(subject), places_from=places_from, cell_m=cell_m, at=at and pd.Timestamp(at))


def locate_texts(
    subject: Subject, texts: query_texts.TextInput, *, method: locating.Method = "default"
) -> pd.DataFrame:
    """A row per text, as `geotext locate` writes. `texts` is a list of them, a DataFrame or a file."""
    return locating.locate(as_study(subject), query_texts.read(texts), method)


def explain_location(subject: Subject, text: str) -> locating.Answer:
    """One text's point, radius, surface, regions, likeliest neighbourhoods and deciding words."""
    return locating.answer(as_study(subject), text)


def similar_texts(subject: Subject, text: str, *, most: int = 8) -> pd.DataFrame:
    """The documents most like a text, away from where it is likely to be from."""
    from geotext.service import signatures

    study = as_study(subject)
    return documents.with_ids(study, signatures.similar(study, text, locating.answer(study, text).xy, most))


def geo_indicativeness(subject: Subject, *, kind: locating.Kind = "topics") -> pd.DataFrame:
    """The topics, regions, directions or words, with their entropy and Moran's I, as `geotext topics` writes."""
    from geotext.service import signatures

    study = as_study(subject)
    return documents.with_ids(study, signatures.table(study, kind))


def evaluate_locate(subject: Subject) -> dict[str, pd.DataFrame]:
    """The experiment of Abbasi and Alesheikh, as `geotext evaluate locate` prints."""
    from geotext.service import signatures

    study = as_study(subject)
    return {name: documents.with_ids(study, table) for name, table in signatures.experiment(study).items()}


def classify_texts(
    labelled: Subject | Sequence[Subject], texts: query_texts.TextInput, *, embeddings: bool = False, adapt: bool = True
) -> pd.DataFrame:
    """A row per text, as `geotext classify` writes, by what one labelled corpus or several teach."""
    from geotext.service import classifying

    teachers = [as_study(subject) for subject in (labelled if isinstance(labelled, Sequence) else [labelled])]
    return classifying.classify(teachers, query_texts.read(texts), embedded=embeddings, adapt=adapt)


def evaluate_classify(
    cities: Mapping[str, Subject],
    *,
    quick: bool = False,
    knowledge: KnowledgeSource | None = None,
    embeddings: bool = False,
) -> dict[str, pd.DataFrame]:
    """The tables of Schulz et al., as `geotext evaluate classify` prints. `knowledge` is WordNet unless given."""
    from geotext.service import transfer

    studies = {title: as_study(subject) for title, subject in cities.items()}
    return transfer.experiment(studies, knowledge=knowledge, quick=quick, embedded=embeddings)
