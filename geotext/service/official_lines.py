"""People's names against the official lines."""

import geopandas as gpd

from geotext.names.comparison import official_areas
from geotext.service import names
from geotext.service.study import Study

Lines = official_areas.OfficialComparison


def against_lines(study: Study, title: str | None = None) -> Lines:
    title = official_areas.choose_list(study.corpus.references, title)
    found, anonymity = names.gazetteer(study), None if study.access.detail else study.anonymity
    return study.recent(
        ("lines", found, title),
        lambda: official_areas.compare_with_official(found, study.corpus.references[title], anonymity=anonymity),
    )


def lines_layer(study: Study, lines: Lines, *, by_name: bool) -> gpd.GeoDataFrame:
    return official_areas.official_layer(lines, by_name=by_name)
