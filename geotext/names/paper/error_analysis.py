"""The quick part of the experiment of McKenzie et al.: the names that the forests missed, and bias (section 6)."""

from collections.abc import Container, Mapping

import geopandas as gpd
import pandas as pd

from geotext.corpus.areas import polygon_lists
from geotext.names.comparison import audit, name_lists
from geotext.result_tables import Tables
from geotext.spatial.anonymity import KAnonymity
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import keys


def add_error_analysis(
    tables: Tables, indexed: IndexedCorpus, lists: Mapping[str, gpd.GeoDataFrame], anonymity: KAnonymity | None = None
) -> Tables:
    """Return the tables of `experiment.run_forests` with `misses` added, and `bias` if a name list has polygons.

    `indexed` is the experiment's first city and `lists` its name lists, by title. With `anonymity`,
    counts that rest on too few authors are missing; call `withhold_rare_phrases` first to hide the phrases too.
    """
    # These are the scores that each phrase got while it was in a test half, not those of the shipped forest.
    scores = tables["scores"].assign(keys=[(key,) for key in tables["scores"]["key"]])
    threshold = tables["forest"].at[0, "threshold"]
    result = audit.audit_names(indexed, scores, name_lists.combine(lists), threshold, paper=True, anonymity=anonymity)
    missed = result.outcomes[result.outcomes["common"] & (result.outcomes["outcome"] == audit.MISSED)]
    added = {"misses": pd.DataFrame(missed[["name", "cause", "mentions", "documents", "score"]])}
    if titles := polygon_lists(lists):
        _, added["bias"] = audit.bias(indexed, lists[titles[0]], result)
    return tables | added


def withhold_rare_phrases(tables: Tables, safe_keys: Container[str]) -> Tables:
    """Return the experiment's tables with only those phrases whose keys are among `safe_keys`."""
    shown = dict(tables)
    for name in ("scores", "false_positives"):
        shown[name] = tables[name].loc[[key in safe_keys for key in keys(tables[name]["term"].tolist())]]
    return shown
