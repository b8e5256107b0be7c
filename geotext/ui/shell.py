"""What surrounds every page: navigation, styles, and turning a user's mistake into a message."""

import streamlit as st

from geotext.errors import GeotextError
from geotext.resources import ROOT
from geotext.ui import text

_PAGES = {
    "overview": ("Overview", "map"),
    "terms": ("Terms", "search"),
    "names": ("Names", "location_city"),
    "review": ("Review", "fact_check"),
    "compare": ("Compare", "compare"),
    "time": ("Time", "schedule"),
    "locate": ("Locate", "my_location"),
    "classify": ("Classify", "label"),
    "load": ("Load", "upload_file"),
}


def page(name: str) -> st.Page:
    title, icon = _PAGES[name]
    return st.Page(
        ROOT / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", url_path=name, default=name == "overview"
    )


def main() -> None:
    # An emoji, because a Material icon in the browser's tab would be fetched from the web.
    st.set_page_config(page_title="geotext", page_icon="🗺️", layout="wide")
    st.html(text.STYLE)
    try:
        st.navigation([page(name) for name in _PAGES], position="top").run()
    except GeotextError as error:
        text.notice(str(error), problem=True)
