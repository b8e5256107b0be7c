"""The Places page's themes on a map."""

import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.places.themes import Theme, ThemeShares
from geotext.service import themes
from geotext.service.analyses import places
from geotext.service.analyses.places import AreaQuery
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.places import area_picker
from geotext.ui.widgets import choices, downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import place_views, place_wording
from geotext.views.palette import BLUE

_NEW = "(a new theme)"
_EXAMPLE = Theme("Quiet", ("quiet", "calm", "peaceful"))


def show(results: Results, query: AreaQuery) -> None:
    """Show the tab."""
    stored = {theme.name: theme for theme in results.get(places.stored_themes)}
    if results.offers(places.suggestions):
        theme = _edit(results, stored)
    elif stored:
        theme = stored[choices.from_address("Theme", list(stored), "theme")]
        text.caption(f"Its words: {', '.join(theme.words)}.")
    else:
        raise UnsuitableCorpusError("The owner has not stored any theme yet.")
    query = query.areas_only
    found = wait_for("Counting the theme", results, places.theme_shares, query, theme)
    text.lead(place_wording.theme(found), subject=theme.name)
    shapes = results.get(places.shapes, query)
    if clicked := area_picker.clicked_area(results, shapes, "theme"):
        address.select(place=clicked)
    left, right = st.columns([1, 1], gap="large")
    with left:
        drawn = place_views.theme(shapes, found.areas)
        maps.show(results, drawn, key="theme", height=540, clicks=True)
        with st.container(horizontal=True):
            downloads.table(
                "theme", lambda: results.get(places.with_geometry, query, found.areas), downloads.LAYER_FORMATS
            )
            public = results.for_the_public()
            if theme in stored.values() and query.file is None and query.column is None:
                downloads.figure(
                    results,
                    "theme",
                    f"Where people write of “{theme.name}”",
                    lambda: place_views.theme(
                        public.get(places.shapes, query), public.get(places.theme_shares, query, theme).areas
                    ),
                )
    with right:
        _areas(results, query, theme, found)


def _edit(results: Results, stored: dict[str, Theme]) -> Theme:
    """Show the owner's controls, and return the theme as it stands. What is not saved yet is in the address."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _NEW
        if stored:
            chosen = choices.from_address("Theme", [*stored, _NEW], "theme", clears=["title", "words"], width=200)
        start = stored.get(chosen, Theme("", ()) if stored else _EXAMPLE)
        name = start.name if chosen in stored else _typed("Name", "title", start.name, width=180)
        words = _typed("Its words, with commas between", "words", ", ".join(start.words))
        buttons = st.container(horizontal=True, width="content")
    if not (name.strip() and words.strip()):
        text.caption("Name a theme and give a few words for it, such as: quiet, calm, peaceful.")
        st.stop()
    theme = Theme.of(name, words)
    is_taken = chosen not in stored and theme.name in stored

    def save() -> None:
        """Read the boxes again, since a click on the button is also what sends their last change."""
        latest = Theme.of(st.query_params.get("title", name) or name, st.query_params.get("words", words) or words)
        if chosen in stored or latest.name not in stored:
            themes.save(results, Theme(chosen, latest.words) if chosen in stored else latest)
            address.select(theme=chosen if chosen in stored else latest.name, title=None, words=None)

    def remove() -> None:
        """Its words stay in the boxes, so that it can be saved again."""
        themes.remove(results, chosen)
        address.select(theme=_NEW, title=chosen, words=words)

    buttons.button("Save the theme", type="primary", disabled=is_taken, on_click=save)
    if chosen in stored:
        buttons.button("Remove", on_click=remove)
    if is_taken:
        text.notice(f"There is already a theme named “{theme.name}”. Choose it above, or give this one another name.")
    _suggestions(results, theme)
    return theme


def _typed(label: str, parameter: str, default: str, *, width: int | None = None) -> str:
    key = f"typed {parameter}"
    st.session_state[key] = typed = st.query_params.get(parameter, default)
    st.text_input(
        label, key=key, on_change=lambda: address.select(**{parameter: st.session_state[key]}), width=width or "stretch"
    )
    return typed


def _suggestions(results: Results, theme: Theme) -> None:
    def add() -> None:
        if word := st.session_state["suggestion"]:
            address.select(words=", ".join([*theme.words, word]))
        st.session_state["suggestion"] = None

    # Each is a single token, so it holds nothing that Markdown would read.
    if more := wait_for("Finding similar words", results, places.suggestions, theme):
        st.pills("Used in the same way here. Click one to add it.", more, key="suggestion", on_change=add)


def _areas(results: Results, query: AreaQuery, theme: Theme, found: ThemeShares) -> None:
    table = found.areas[~found.areas["thin"]].dropna(subset="share").sort_values("share", ascending=False)
    if found.unused:
        text.caption(f"No text uses {place_wording.listed(found.unused)}.")
    if table.empty:
        return
    ranges = [f"{low:.0%} to {high:.0%}" for low, high in zip(table["share_low"], table["share_high"], strict=True)]
    columns = {
        "area": "Area",
        "share": tables.share_bar_column("Mention it", table["share"].max()),
        "range": "Likely range",
        "authors": "Who do",
        "area_authors": "Out of",
    }
    tables.pick(
        table.assign(range=ranges),
        columns,
        key="theme areas",
        on_pick=lambda row: address.select(place=row["area"]),
        height=283,
    )
    text.caption(
        "A small area's share is pulled towards the whole corpus's, since a few authors say little. Only authors who "
        "write in the theme's language are counted, and “not quiet” is not quiet."
    )
    if results.offers(places.theme_sentences):
        area = tables.row_in_address(table, "area", "place")["area"]
        with st.container(gap="xsmall"):
            text.caption(f"In their own words, in {area}. Click another area for its sentences.")
            with st.container(height=170):
                text.sentences(results.get(places.theme_sentences, query, theme, area), BLUE)
