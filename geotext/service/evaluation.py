"""Found names against the corpus's name lists: the paper's experiment, mistakes, and bias."""

from collections.abc import Mapping
from contextlib import suppress

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus import areas
from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists, official_areas
from geotext.names.comparison.audit import Audit as Audit
from geotext.names.paper import error_analysis
from geotext.names.paper.published_results import WHY_THEY_DIFFER as WHY_THEY_DIFFER
from geotext.result_tables import Tables
from geotext.service import names, proposals, terms
from geotext.service.study import Study
from geotext.spatial.anonymity import KAnonymity


def _anonymity(study: Study) -> KAnonymity | None:
    return None if study.access.detail else study.anonymity


def check(study: Study, method: names.Method = "default") -> Audit:
    found, paper = names.candidates(study, method), method == "paper"

    def build() -> Audit:
        listed, threshold = names.listed(study), names.THRESHOLDS[method]
        result = audit.audit_names(study.indexed, found, listed, threshold, paper=paper, anonymity=_anonymity(study))
        if paper and len(result.false_positives):
            return result.with_suggested_kinds(proposals.ranking(study).phrases)
        return result

    key = ("audit", method, tuple(found["score"]), tuple(found["term"]), tuple(found["status"]), study.access.detail)
    return study.recent(key, build)


def side_by_side(study: Study) -> pd.DataFrame:
    """For each method that the corpus is large enough for."""
    audits: dict[str, Audit] = {}
    for method in ("default", "paper"):
        with suppress(UnsuitableCorpusError, NotPreparedError):
            audits[method] = check(study, method)
    return audit.side_by_side(audits)


def polygon_lists(study: Study) -> list[str]:
    return areas.polygon_lists(study.corpus.references)


def named_areas(study: Study) -> dict[str, shapely.Geometry]:
    return study.once("named areas", lambda: name_lists.named_areas(study.corpus.references))


def bias(study: Study, title: str, result: Audit) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    polygons = study.corpus.references[official_areas.choose_list(study.corpus.references, title)]
    return study.recent(("bias", title, result), lambda: audit.bias(study.indexed, polygons, result, _anonymity(study)))


def experiment(studies: Mapping[str, Study], *, splits: int = 100, trees: int = 500) -> Tables:
    """The tables of McKenzie et al. The first corpus trains the model that the others test."""
    from geotext.names.paper import experiment  # it imports scikit-learn, which nothing else at run time waits for

    home = next(iter(studies.values()))
    listed = {title: names.listed(study) for title, study in studies.items()}

    def compute() -> Tables:
        cities = {t: experiment.LabelledNgrams.of(names.paper_ngrams(s), listed[t]) for t, s in studies.items()}
        return experiment.run_forests(cities, proposals.ranking(home).phrases, splits=splits, trees=trees)

    inputs = [
        (t, s.fingerprint or s.identity, s.part, tuple(listed[t]["key"]), tuple(listed[t]["common"]))
        for t, s in studies.items()
    ]
    tables = home.kept(("experiment", tuple(inputs), splits, trees), compute)
    if not home.access.detail:
        tables = error_analysis.withhold_rare_phrases(tables, terms.common(home))
    return error_analysis.add_error_analysis(tables, home.indexed, home.corpus.references, _anonymity(home))
