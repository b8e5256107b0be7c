"""The report's sections on results that the owner may or may not have worked out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.names.comparison import official_areas
from geotext.service import classifying, comparison, official_lines, signatures, temporal, transfer
from geotext.service.study import Study
from geotext.views import classify_views, locate_views, name_maps, term_maps, time_views, wording
from geotext.views.layers import Layer

_ROWS = 10
_FEW = "under five"


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    lead: str
    table: pd.DataFrame
    layers: Sequence[Layer] = ()
    plot: go.Figure | None = None


def that_exist(study: Study) -> list[Section]:
    found = []
    for build in (_official, _changes, _time, _locating, _classes, _transfer):
        with suppress(NotPreparedError, UnsuitableCorpusError):
            found.append(build(study))
    return found


def _official(study: Study) -> Section:
    areas = official_lines.against_lines(study).areas
    rows = areas[areas["verdict"].isin(official_areas.DIFFERING)].head(_ROWS)
    table = {
        "Official area": rows["area"],
        "Use that name": rows["says_official"].map("{:.0%}".format, na_action="ignore").astype("str").fillna(_FEW),
        "People's name": rows["top_name"],
        "Use this one": rows["says_top"].map("{:.0%}".format),
    }
    lead = wording.official_area(areas.iloc[0])
    return Section("Against the official lines", lead, pd.DataFrame(table), name_maps.area_verdicts(study.space, areas))


def _changes(study: Study) -> Section:
    changes = comparison.latest(study)
    rows = changes.table[changes.table["change"] != "none"].head(_ROWS)
    table = rows[["term", "change", "claimants_before", "claimants_after"]].astype("str").fillna(_FEW)
    return Section(
        "What has changed",
        " ".join([wording.changes(changes), *wording.what_was_compared(changes)]),
        table.set_axis(["Name", "Change", *(f"Authors in {label}" for label in changes.labels)], axis=1),
    )


def _time(study: Study) -> Section:
    words, rows = temporal.table(study), []
    for pattern, name in time_views.PATTERN_NAMES.items():
        own = words[words["pattern"] == pattern]
        if len(own) and pattern != "widespread":
            rows.append((name, f"{len(own):,}", ", ".join(own["term"].head(_ROWS))))
    word = temporal.striking(words)[0]
    lead = f"“{word}” {time_views.verdict(temporal.course(study, word), temporal.usual_m(study))}"
    table = pd.DataFrame(rows, columns=["Pattern", "Words", "The most local"])
    return Section("Words in time", lead, table)


def _locating(study: Study) -> Section:
    tables = signatures.experiment(study)
    summary, curves = (tables[name].query("place_names == 'kept'") for name in ("summary", "curves"))
    table = {
        "Method": summary["method"].map(locate_views.METHOD_NAMES),
        "Typical error": summary["median_m"].map(wording.length),
        "Within 1 km": summary["within_1km"].map("{:.0%}".format),
    }
    lead, plot = locate_views.experiment_verdict(summary), locate_views.error_curves(curves)
    return Section("Can a text be placed by its words?", lead, pd.DataFrame(table), plot=plot)


def _classes(study: Study) -> Section:
    classes = classifying.latest(study)
    notable = classes[classes["notable"]]
    colours = classify_views.colours(notable["label"])
    groups = [(label, colours[label], rows.index.to_numpy()) for label, rows in notable.groupby("label")]
    counts = classifying.timeline(study, classes).sort_values("posts", ascending=False, kind="stable").head(_ROWS)
    table = pd.DataFrame(
        {
            "Busiest periods, from": counts["date"].dt.strftime("%d %B %Y"),
            "Class": counts["label"],
            "Posts": counts["posts"],
        }
    )
    return Section("Incidents", classify_views.classes_verdict(classes), table, term_maps.of_documents(study, groups))


def _transfer(study: Study) -> Section:
    summary = transfer.latest(study)
    rows = summary[summary["scope"] == summary["scope"].iloc[0]]
    table = pd.DataFrame(
        {"Method": rows["method"], "Typical score": rows["median"].round(2), "Worst": rows["worst"].round(2)}
    )
    return Section("Does the classifier travel?", classify_views.transfer_verdict(summary), table)
