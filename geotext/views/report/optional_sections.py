"""The report's sections on results that the owner may or may not have worked out."""

import pandas as pd

from geotext.names.comparison import official_areas
from geotext.names.comparison.changes import Changes
from geotext.result_tables import Tables
from geotext.service.analyses.classify import ClassMap
from geotext.service.report import ReportContents, WordsInTime
from geotext.spatial.space import Space
from geotext.views import classify_views, locate_views, name_maps, term_maps, time_views, wording
from geotext.views.report import place_sections
from geotext.views.report.section import Section

_ROWS = 10
_FEW = "under five"


def of(contents: ReportContents) -> list[Section]:
    """Return a section for each result that the report has."""
    found = place_sections.of(contents.places) if contents.places else []
    if contents.official:
        found.append(_official(contents.space, contents.official.areas))
    if contents.changes:
        found.append(_changes(contents.changes))
    if contents.time:
        found.append(_time(contents.time))
    if contents.locating:
        found.append(_locating(contents.locating))
    if contents.classes:
        found.append(_classes(contents.space, contents.classes))
    if contents.transfer is not None:
        found.append(_transfer(contents.transfer))
    return found


def _official(space: Space, areas: pd.DataFrame) -> Section:
    rows = areas[areas["verdict"].isin(official_areas.DIFFERING)].head(_ROWS)
    table = {
        "Official area": rows["area"],
        "Use that name": rows["says_official"].map("{:.0%}".format, na_action="ignore").astype("str").fillna(_FEW),
        "People's name": rows["top_name"],
        "Use this one": rows["says_top"].map("{:.0%}".format),
    }
    lead = wording.official_area(areas.iloc[0])
    return Section("Against the official lines", lead, pd.DataFrame(table), name_maps.area_verdicts(space, areas))


def _changes(changes: Changes) -> Section:
    rows = changes.table[changes.table["change"] != "none"].head(_ROWS)
    table = rows[["term", "change", "claimants_before", "claimants_after"]].astype("str").fillna(_FEW)
    return Section(
        "What has changed",
        " ".join([wording.changes_summary(changes), *wording.what_was_compared(changes)]),
        table.set_axis(["Name", "Change", *(f"Claim it in {label}" for label in changes.labels)], axis=1),
    )


def _time(time: WordsInTime) -> Section:
    words, rows = time.table, []
    for pattern, name in time_views.PATTERN_NAMES.items():
        own = words[words["pattern"] == pattern]
        if len(own) and pattern != "widespread":
            rows.append((name, f"{len(own):,}", ", ".join(own["term"].head(_ROWS))))
    lead = f"“{time.word}” {time_views.verdict(time.series, time.usual_m)}"
    table = pd.DataFrame(rows, columns=["Pattern", "Words", "The most local"])
    return Section("Words in time", lead, table)


def _locating(tables: Tables) -> Section:
    summary, curves = (tables[name].query("place_names == 'kept'") for name in ("summary", "curves"))
    table = {
        "Method": summary["method"].map(locate_views.METHOD_NAMES),
        "Typical error": summary["median_m"].map(wording.distance),
        "Within 1 km": summary["within_1km"].map("{:.0%}".format),
    }
    lead, plot = locate_views.experiment_verdict(summary), locate_views.error_curves(curves)
    return Section("Can a text be placed by its words?", lead, pd.DataFrame(table), plot=plot)


def _classes(space: Space, classes: ClassMap) -> Section:
    colours = classify_views.colours(classes.distributions)
    groups = [(label, colours[label], distribution) for label, distribution in classes.distributions.items()]
    counts = classes.over_time.sort_values("posts", ascending=False, kind="stable").head(_ROWS)
    table = pd.DataFrame(
        {
            "Busiest periods, from": counts["date"].dt.strftime("%d %B %Y"),
            "Class": counts["label"],
            "Posts": counts["posts"],
        }
    )
    return Section("Incidents", classify_views.classes_verdict(classes), table, term_maps.distributions(space, groups))


def _transfer(summary: pd.DataFrame) -> Section:
    rows = summary[summary["scope"] == summary["scope"].iloc[0]]
    table = pd.DataFrame(
        {"Method": rows["method"], "Typical score": rows["median"].round(2), "Worst": rows["worst"].round(2)}
    )
    return Section("Does the classifier travel?", classify_views.transfer_verdict(summary), table)
