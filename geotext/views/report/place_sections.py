"""The report's sections on what people say about each area."""

import pandas as pd

from geotext.places.association import HIGHER, LOWER, NO_LINK, Association
from geotext.places.pairs import AreaPair
from geotext.places.portraits import Portraits
from geotext.places.themes import Theme, ThemeShares
from geotext.service.report import AreasInWords
from geotext.views import place_views, place_wording
from geotext.views.place_wording import share
from geotext.views.report.section import Section

_MAX_AREAS, _ROWS = 150, 8


def of(places: AreasInWords) -> list[Section]:
    """Return the portraits, two areas side by side, and a section for each theme and each shared number."""
    found = [_portraits(places.portraits)] if len(places.portraits.words) else []
    if places.pair and (places.pair.terms["said_more_in"] != "").any():
        found.append(_pair(places.pair))
    found += [_theme(places.shapes, theme, shares) for theme, shares in places.themes.items()]
    return found + [_number(column, association) for column, association in places.numbers.items()]


def _portraits(portraits: Portraits) -> Section:
    def first(table: pd.DataFrame, cells: pd.Series, most: int) -> pd.Series:
        return cells.groupby(table["area"]).agg(lambda own: ", ".join(own.head(most)))

    words, areas = portraits.words, portraits.areas.set_index("area")
    figures = words["term"] + " (" + words["share"].map(share) + " / " + words["share_elsewhere"].map(share) + ")"
    columns = {
        "Authors": areas["authors"].map("{:,.0f}".format, na_action="ignore"),
        "Said more": first(words, figures, 5),
        "Said less": first(portraits.less, portraits.less["term"], 3),
        "Landmarks": first(portraits.landmarks, portraits.landmarks["term"], 3),
        "Most alike": first(portraits.alike, portraits.alike["other"], 2),
    }
    shown = areas[areas["findings"] > 0].nlargest(_MAX_AREAS, "authors").index
    table = pd.DataFrame({title: cells.reindex(shown).astype("str") for title, cells in columns.items()}).fillna("")
    lead = f"{place_wording.coverage(portraits)} Each word has its share of the authors there, and then elsewhere."
    return Section("What people say about each area", lead, table.reset_index(names="Area"), as_cards=True)


def _pair(pair: AreaPair) -> Section:
    rows = pd.concat([pair.terms[pair.terms["said_more_in"] == name].head(_ROWS // 2 + 1) for name in pair.names])
    table = {
        "Word": rows["term"],
        f"In {pair.names[0]}": rows["first_share"].map(share),
        f"In {pair.names[1]}": rows["second_share"].map(share),
    }
    return Section("Two areas side by side", place_wording.pair(pair), pd.DataFrame(table))


def _theme(shapes: pd.DataFrame, theme: Theme, found: ThemeShares) -> Section:
    rows = found.areas[~found.areas["thin"]].dropna(subset="share").nlargest(_ROWS, "share")
    table = {"Area": rows["area"], "Mention it": rows["share"].map(share), "Authors": rows["area_authors"]}
    lead = f"“{theme.name}” ({', '.join(theme.words)}) {place_wording.theme(found)}"
    return Section(f"Theme: {theme.name}", lead, pd.DataFrame(table), place_views.theme(shapes, found.areas))


def _number(column: str, found: Association) -> Section:
    words = [found.words[found.words["goes_with"] == side].head(_ROWS) for side in (HIGHER, LOWER)]
    themes = found.themes[found.themes["goes_with"] != NO_LINK]
    rows = pd.concat([*words, themes.assign(term="the theme " + themes["term"])])
    table = {
        "Word": rows["term"],
        f"Where {column} is up to {place_wording.amount(found.low)}": rows["share_at_low"].map(share),
        f"From {place_wording.amount(found.high)}": rows["share_at_high"].map(share),
    }
    lead = [place_wording.association(found, column), place_wording.edges(found, column), place_wording.NOT_CAUSE]
    return Section(f"What goes with {column}", " ".join(lead), pd.DataFrame(table))
