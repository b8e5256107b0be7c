"""The Compare page's tab of people's names against the official lines."""

import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.names.comparison.official_areas import OfficialComparison, official_layer
from geotext.service.analyses import documents, name_lists
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import name_maps, wording


def show(results: Results) -> None:
    """Show the tab."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.selectbox(
            "Official list", results.get(name_lists.polygon_lists), key="list", bind="query-params", width=280
        )
        grouping = st.segmented_control(
            "View",
            ["By official area", "By name"],
            default="By official area",
            required=True,
            key="by",
            bind="query-params",
            label_visibility="collapsed",
        )
    comparison = wait_for("Comparing", results, name_lists.against_official, title)
    by_name = grouping == "By name"
    if by_name:
        _by_name(results, comparison)
    else:
        _by_area(results, comparison)
    downloads.table("against-official", lambda: official_layer(comparison, by_name=by_name), downloads.LAYER_FORMATS)


def _by_area(results: Results, comparison: OfficialComparison) -> None:
    row = tables.row_in_address(comparison.areas, "area", "within")
    text.lead(wording.official_area(row))
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(
            results,
            name_maps.area_verdicts(results.get(documents.projection), comparison.areas, chosen=row["area"]),
            key="areas",
        )
    with right:
        columns = {
            "area": "Official area",
            "says_official": tables.percent_column("Say so"),
            "top_name": "People's name",
            "says_top": tables.percent_column("Say that"),
            "authors": "People there",
        }
        text.caption("Largest differences first. Click a row.")
        tables.pick(
            comparison.areas,
            columns,
            key="areas table",
            on_pick=lambda area: address.select(within=area["area"]),
            height=360,
        )
        text.caption(f"In {row['area']}, the share of authors who say that they are in:")
        used = comparison.shares[comparison.shares["area"] == row["area"]].head(5)
        text.shares(
            (name.term, name.claim_share, f"({wording.percent(name.mention_share)} mention it)")
            for name in used.itertuples()
        )


def _by_name(results: Results, comparison: OfficialComparison) -> None:
    table = comparison.names
    if table.empty:
        raise UnsuitableCorpusError("No name has a footprint to compare yet.")
    row = tables.row_in_address(table, "term", "name")
    if row["official"]:
        said = (
            f"spills over the official line with {wording.percent(row['spill_share'])} of its footprint, "
            f"and leaves {wording.percent(row['unclaimed_share'])} of the official area unclaimed."
        )
    else:
        said = "is not on this list at all."
    text.lead(said, subject=row["term"])
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(results, name_maps.official_name(results.get(documents.projection), row), key="lines")
    with right:
        columns = {
            "term": "Name",
            "overlap": tables.percent_column(
                "Overlap", "The ground that both cover, out of the ground that either does."
            ),
            "spill_share": tables.percent_column("Spills over"),
            "unclaimed_share": tables.percent_column("Unclaimed"),
            "official": "Official area",
            "footprint_authors": tables.number_column(
                "Claim it there", "%d", "Those within its footprint who say that they are in it."
            ),
        }
        text.caption("The surest differences first, then the names that the list lacks. Click a row.")
        tables.pick(
            table,
            columns,
            key="lines table",
            on_pick=lambda name: address.select(name=name["term"]),
            height=570,
        )
