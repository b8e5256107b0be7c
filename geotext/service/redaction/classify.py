"""Classified posts, as viewers get them."""

from geotext.classify import class_counts
from geotext.service.analyses import (
    classify,
    documents,
    terms,
)
from geotext.service.analyses.documents import indexed
from geotext.service.redaction.common import anonymity_of, on_safe_grid
from geotext.service.redaction.registry import replaces
from geotext.service.view import View


@replaces(classify.class_map)
def _class_map(view: View) -> classify.ClassMap:
    table, anonymity = class_counts.hide_rare_classes(classify.classes(view), anonymity_of(view)), anonymity_of(view)
    notable, distributions = table[table["notable"]], {}
    bandwidth_m = documents.usual_bandwidth_m(view)
    for label, rows in notable.groupby("label"):
        if surface := terms.surface_of(view, rows.index.to_numpy()):
            safe = on_safe_grid(view, surface).anonymised(anonymity, rows.index.to_numpy())
            distributions[label] = terms.Distribution(surface=safe, bandwidth_m=bandwidth_m)
    over_time = class_counts.counts_over_time(table, indexed(view).corpus.documents["time"], anonymity)
    return classify.ClassMap(len(table), notable["label"].value_counts(), over_time, distributions)
